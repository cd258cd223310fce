"""Families of tables that share their cells, and the patterns in which a family's words inflect.

German masculine nouns are a family, since their cells say MASC and no feminine table has those cells. One of
its patterns is `aum` to `aum, aums, äume, äumen`. A table that lacks `äumen` gets it from the pattern that agrees
best with the cells it has. Where tables are too sparse to show whole patterns, each cell is a family.

A head is the mirror image of a tail, so it is handled here spelled backwards.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fstmorph.core.align import shared_start
from fstmorph.core.tags import Tags
from fstmorph.learn.rules.split import Edge, Split

MOST_DONORS = 400


class Edit(NamedTuple):
    """Take `old` off the end of the word and put `new` there. They don't begin with the same letter."""

    old: str
    new: str

    def apply(self, word: str) -> str:
        return word[: len(word) - len(self.old)] + self.new


UNCHANGED = Edit("", "")
# An edit for each of the family's cells, or None where the tables don't tell.
Pattern = tuple[Edit | None, ...]


class Example(NamedTuple):
    lemma: str
    head: Pattern
    tail: Pattern


class Family(NamedTuple):
    cells: tuple[Tags, ...]
    examples: list[Example]


def edit_between(old: str, new: str) -> Edit:
    kept = shared_start(old, new)
    return Edit(old[kept:], new[kept:])


def letters_of(pattern: Pattern) -> str:
    """What a word must end in for the pattern to fit it."""
    return max((edit.old for edit in pattern if edit), key=len, default="")


def find_families(members: Sequence[Split]) -> tuple[Counter[Tags], list[Family]]:
    """How many of the tables have each cell, and one family for them all or one for each cell."""
    shapes = Counter(split.cells for split in members)
    counts: Counter[Tags] = Counter()
    for shape in sorted(shapes, key=len, reverse=True):
        counts.update(dict.fromkeys(shape, shapes[shape]))
    most = max(counts.values())
    usual = {tags for tags, count in counts.items() if count >= most / 20}
    full = sum(count for shape, count in shapes.items() if len(usual.intersection(shape)) >= 0.8 * len(usual))
    mean_size = counts.total() / len(members)
    if full >= len(members) / 8 or mean_size >= max(3, len(usual) / 5):
        return counts, [_completed(Family(tuple(counts), _examples(members, tuple(counts))))]
    having: dict[Tags, list[Split]] = defaultdict(list)
    for split in members:
        for tags in dict.fromkeys(split.cells):
            having[tags].append(split)
    return counts, [Family((tags,), _examples(found, (tags,))) for tags, found in having.items()]


def sharing_cells(splits: Sequence[Split]) -> list[list[Split]]:
    """The tables, in groups that have no cell in common, the largest first."""
    groups: dict[Tags, list[Tags]] = {}
    for shape in dict.fromkeys(split.cells for split in splits):
        group = groups.setdefault(shape[0], [shape[0]])
        for tags in shape:
            if (other := groups.setdefault(tags, [tags])) is not group:
                group += other
                groups.update(dict.fromkeys(other, group))
    members: dict[Tags | str, list[Split]] = defaultdict(list)
    for split in splits:
        # Single forms have no cells to share, so their part of speech holds them together.
        group = groups[split.cells[0]]
        members[group[0] if len(group) > 1 else split.pos].append(split)
    return sorted(members.values(), key=len, reverse=True)


def _examples(splits: Sequence[Split], cells: tuple[Tags, ...]) -> list[Example]:
    known: dict[tuple[int, int, bool], Pattern] = {}
    shared: dict[Pattern, Pattern] = {}

    def pattern(split: Split, edge: Edge, backwards: bool) -> Pattern:
        key = id(split.cells), id(edge), backwards
        if key not in known:
            found = edge_pattern(split.cells, edge, cells, backwards)
            known[key] = shared.setdefault(found, found)
        return known[key]

    return [
        Example(split.lemma, pattern(split, split.head, True), pattern(split, split.tail, False)) for split in splits
    ]


def edge_pattern(filled: Sequence[Tags], edge: Edge, cells: Sequence[Tags], backwards: bool) -> Pattern:
    step = -1 if backwards else 1
    preferred = dict(zip(reversed(filled), reversed(edge.replacements), strict=True))
    return tuple(
        edit_between(edge.letters[::step], preferred[tags][::step]) if tags in preferred else None for tags in cells
    )


def _completed(family: Family) -> Family:
    lemmas, heads, tails = zip(*family.examples, strict=True)
    completed = _filled(heads, [lemma[::-1] for lemma in lemmas]), _filled(tails, lemmas)
    return Family(family.cells, list(map(Example, lemmas, *completed)))


def _filled(patterns: Sequence[Pattern], words: Sequence[str]) -> Iterator[Pattern]:
    """Each pattern with its gaps filled from those that contradict it least, and of those the commonest."""
    identities = Counter(map(id, patterns))
    by_identity = {id(pattern): pattern for pattern in patterns}
    donors = [by_identity[key] for key, _ in identities.most_common(MOST_DONORS)]
    # A rare cell must have a donor too.
    for cell in range(len(donors[0])):
        if not any(donor[cell] for donor in donors):
            donors.append(next(pattern for pattern in patterns if pattern[cell]))
    numbers: dict[Edit | None, int] = {None: 0}
    table = np.array([[numbers.setdefault(edit, len(numbers)) for edit in donor] for donor in donors])
    edits = list(numbers)
    olds = {"", *(edit.old for edit in edits if edit)}
    done: dict[tuple[int, str], Pattern] = {}
    shared: dict[Pattern, Pattern] = {donor: donor for donor in donors}
    for pattern, word in zip(patterns, words, strict=True):
        ending = next(word[start:] for start in range(len(word) + 1) if word[start:] in olds)
        if (id(pattern), ending) not in done:
            filled = pattern
            if None in pattern:
                own = np.array([numbers.get(edit, -1) for edit in pattern])
                clashes = ((table != own) & (table != 0) & (own != 0)).sum(axis=1)
                agreements = ((table == own) & (own != 0)).sum(axis=1)
                ranked = table[np.argsort(3 * clashes - agreements, kind="stable")]
                fitting = np.array([edit is not None and ending.endswith(edit.old) for edit in edits])[ranked]
                offers = np.where(fitting.any(axis=0), ranked[fitting.argmax(axis=0), range(len(own))], 0)
                filled = tuple(edit or edits[offer] for edit, offer in zip(pattern, offers.tolist(), strict=True))
            done[id(pattern), ending] = shared.setdefault(filled, filled)
        yield done[id(pattern), ending]
