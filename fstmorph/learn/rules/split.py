"""Gathers a table's rules into a head and a tail, on either side of a stem that never changes.

    lemma       ab    s  ingen       The rule for `i` could join either edge. It goes where other tables
    abgesungen  abge  s  ungen       have it too: many share the head `ab` and some the tail `ingen`, but
    sang ab           s  ang  + ab   none has the head `absi`.

A particle that leaves the front for the end belongs to the head, so that all particles share their tails.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from fstmorph.core.align import shared_start
from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.rules.extract import Rule, apply_rules, extract_rules
from fstmorph.progress import counted

# In a head's replacement, a particle that is to follow the form comes first, and then this. No word contains it.
MOVED = "\t"
# A head that this share of the tables with the same cells have is tried on all of them.
USUAL_HEAD = 0.1


class Edge(NamedTuple):
    """The lemma's letters at one edge, and what stands there in each form."""

    letters: str
    replacements: tuple[str, ...]


class Split(NamedTuple):
    """`cells` has an item for each form, so a cell with variants is repeated, the preferred form first."""

    lemma: str
    pos: str
    cells: tuple[Tags, ...]
    head: Edge
    tail: Edge

    @property
    def stem(self) -> str:
        return self.lemma[len(self.head.letters) : len(self.lemma) - len(self.tail.letters)]

    def forms(self) -> list[str]:
        stem = self.stem
        return [
            join(head, stem + tail) for head, tail in zip(self.head.replacements, self.tail.replacements, strict=True)
        ]


def head_parts(head: str) -> tuple[str, str]:
    """What a head's replacement writes before the stem, and after the whole form."""
    after, _, before = head.rpartition(MOVED)
    return before, after


def join(head: str, rest: str) -> str:
    before, after = head_parts(head)
    return before + rest + after


def split_tables(tables: Sequence[Table]) -> list[Split]:
    """One split for each table that has a form. Equal cells and edges are one object, to save memory."""
    shared: dict = {}
    choices = []
    for table in counted(tables, "Extracting rules"):
        cells = tuple([tags for tags, variants in table.cells.items() for _ in variants])
        if cells:
            cells = shared.setdefault(cells, cells)
            forms = [form for variants in table.cells.values() for form in variants]
            choices.append(
                [
                    Split(table.lemma, table.pos, cells, shared.setdefault(head, head), shared.setdefault(tail, tail))
                    for head, tail in _ways_to_split(table.lemma, forms)
                ]
            )
    _add_usual_heads(choices)
    support: Counter = Counter()
    for ways in choices:
        support.update({key for way in ways for key in _evidence(way)})

    def shared_by_others(way: Split) -> float:
        # A change inside the stem belongs to the tail unless many tables vouch for it as a head. An affix needs one.
        head, tail = _evidence(way)
        vouching = len(choices) if support[head] > 1 and _only_affixes(way.head) else support[head]
        return 2 * log(vouching) + log(support[tail] - 0.9) + len(way.stem)

    return [max(ways, key=shared_by_others) if len(ways) > 1 else ways[0] for ways in choices]


def _add_usual_heads(choices: list[list[Split]]) -> None:
    """Aligned alone, `gedacht` keeps the `e` of `denken` and no stem is left. Other tables show that `ge` is a head."""
    alike = defaultdict(list)
    for ways in choices:
        alike[id(ways[0].cells)].append(ways)
    for tables in alike.values():
        counts = Counter(way.head for ways in tables for way in ways)
        usual = [head for head, count in counts.items() if count >= max(2, USUAL_HEAD * len(tables))]
        for ways in tables:
            had = [way.head for way in ways if way.stem]
            ways += [way for head in usual if head not in had and (way := _with_head(ways[0], head))]


def _with_head(split: Split, head: Edge) -> Split | None:
    """The same table with this head, if that leaves a stem."""
    if not split.lemma.startswith(head.letters):
        return None
    lemma = split.lemma[len(head.letters) :]
    rests = []
    for form, replacement in zip(split.forms(), head.replacements, strict=True):
        before, after = head_parts(replacement)
        if not form.startswith(before + lemma[:1]) or not form.endswith(after, len(before)):
            return None
        rests.append(form[len(before) : len(form) - len(after)])
    kept = min(shared_start(lemma, rest) for rest in rests)
    tail = Edge(lemma[kept:], tuple([rest[kept:] for rest in rests]))
    return split._replace(head=head, tail=tail) if kept else None


def _only_affixes(head: Edge) -> bool:
    """Whether the head adds nothing, or whole syllables such as the `ge` of `abgemacht`."""
    changed = set(head.replacements) - {head.letters}
    return all(MOVED in new or (new.startswith(head.letters) and len(new) > len(head.letters) + 1) for new in changed)


def _evidence(split: Split) -> tuple[tuple, tuple]:
    """The edges with no regard to cells, so that tables with different cells vouch for each other."""
    head, tail = split.head, split.tail
    return ("head", head.letters, frozenset(head.replacements)), ("tail", tail.letters, frozenset(tail.replacements))


def _ways_to_split(lemma: str, forms: list[str]) -> list[tuple[Edge, Edge]]:
    particles = [_particle(lemma, form) if " " in form else "" for form in forms]
    if not any(particles):
        return _around_each_stem(lemma, forms)
    # Put the particle back in front, so that the aligner can't mistake it for an ending.
    particle = max(particles, key=len)
    moved = [found == particle for found in particles]
    whole = [particle + form[: -len(particle) - 1] if move else form for form, move in zip(forms, moved, strict=True)]
    ways = []
    for head, tail in _around_each_stem(lemma, whole, len(particle)):
        if all(before.startswith(particle) for before, move in zip(head.replacements, moved, strict=True) if move):
            replacements = [
                f" {particle}{MOVED}{before[len(particle) :]}" if move else before
                for before, move in zip(head.replacements, moved, strict=True)
            ]
            ways.append((Edge(head.letters, tuple(replacements)), tail))
    return ways or _around_each_stem(lemma, forms)


def _particle(lemma: str, form: str) -> str:
    last = form.rpartition(" ")[2]
    return last if lemma.startswith(last) and len(last) + 2 < len(lemma) and " " not in lemma else ""


def _around_each_stem(lemma: str, forms: list[str], shortest_head: int = 0) -> list[tuple[Edge, Edge]]:
    count = len(forms)
    if not shortest_head and all(form.startswith(lemma) for form in forms):
        return [(Edge("", ("",) * count), Edge("", tuple([form[len(lemma) :] for form in forms])))]
    rules = extract_rules(lemma, forms)
    ways = []
    for cut in range(len(rules) + 1):
        head_end = max(rules[cut - 1].end if cut else 0, shortest_head)
        tail_start = rules[cut].start if cut < len(rules) else len(lemma)
        if head_end < tail_start:
            later = [Rule(start - tail_start, end - tail_start, new) for start, end, new in rules[cut:]]
            head = Edge(lemma[:head_end], tuple(apply_rules(lemma[:head_end], rules[:cut], count)))
            ways.append((head, Edge(lemma[tail_start:], tuple(apply_rules(lemma[tail_start:], later, count)))))
    if ways or shortest_head:
        return ways
    return [(Edge("", ("",) * count), Edge(lemma, tuple(forms)))]
