"""Puts a model's heads and tails together as edge tries that generate forms.

The head of `leaken` depends on the cell, which a transducer reads last. So there is a branch that writes `ge`
and whose endings know only the participle, and a branch that writes nothing and knows all the other cells.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from fstmorph.learn.rules.distil import NO_PATTERN, distil
from fstmorph.learn.rules.family_model import FamilyModel
from fstmorph.learn.rules.model import Model
from fstmorph.learn.rules.patterns import UNCHANGED, letters_of
from fstmorph.learn.rules.split import head_parts
from fstmorph.learn.rules.tries import Branch, EdgeTries, Endings, Line, Opening, longest_suffix, without_repeats

# The weight of a form whose group is not the likeliest of its part of speech: `Zeitung` as a masculine.
UNLIKELY_GROUP = 2.0
PROBES_A_TABLE = 150
MOST_COPIED = 40_000


@dataclass(frozen=True)
class InflectionSettings:
    """Both limits are shared out among the families."""

    samples: int = 500_000
    most_endings: int = 50_000


def inflection_tries(model: Model, settings: InflectionSettings) -> list[EdgeTries]:
    """One for each family. Together they give one form for any lemma in any cell."""
    total = sum(len(family.tails.words) for group in model.groups for family in group.families)
    parts = []
    for number, group in enumerate(model.groups):
        weights = _group_weights(model, number)
        for family in group.families:
            size = len(family.tails.words)
            samples = min(PROBES_A_TABLE * size + 300, max(settings.samples * size // total, 300))
            tries = _family_tries(family, weights, samples, settings.most_endings * size // total + 20)
            parts.append(replace(tries, phrasing=group.phrasing))
    return parts


def _group_weights(model: Model, number: int) -> dict[str, float]:
    """By ending, so that a lemma asked for with no gender gets its likeliest."""
    rivals = [rival for rival, group in enumerate(model.groups) if group.pos == model.groups[number].pos]
    weights = {"": 0.0}
    if len(rivals) == 1:
        return weights
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * len(rivals))
    for key, found in model.group_counts.items():
        if len(ending := key.lstrip(" ")) <= 4:
            counts[ending] = [count + found[rival] for count, rival in zip(counts[ending], rivals, strict=True)]
    for ending in sorted(counts, key=len):
        if not ending or max(counts[ending]) >= max(2, sum(counts[""]) // 1000):
            weight = 0.0 if rivals[counts[ending].index(max(counts[ending]))] == number else UNLIKELY_GROUP
            if weight != weights[longest_suffix(ending, weights)]:
                weights[ending] = weight
    return weights


def _family_tries(family: FamilyModel, weights: dict[str, float], samples: int, most_endings: int) -> EdgeTries:
    # Each different head of a word is a branch, with its own copy of the endings that follow.
    branching = max(len(set(pattern)) for pattern in family.heads.patterns[:5])
    heads = distil(family.heads, samples // 2, min(most_endings // 4, MOST_COPIED // 4 // branching) + 20)
    # The endings that a branch needs depend only on which cells it serves, for each class of ending.
    numbers: dict[tuple[tuple[int, ...], ...], int] = {}
    openings = {}
    for backwards in sorted({key for trie in heads for key in trie}):
        chosen = [trie[longest_suffix(backwards, trie)] for trie in heads]
        patterns = [family.heads.patterns[n] if n != NO_PATTERN else (None,) * len(family.cells) for n in chosen]
        letters = max(map(letters_of, patterns), key=len)
        served: dict[str, list[list[int]]] = defaultdict(lambda: [[] for _ in heads])
        for ending_class, pattern in enumerate(patterns):
            for cell, edit in enumerate(pattern):
                served[(edit or UNCHANGED).apply(letters)[::-1]][ending_class].append(cell)
        branches = []
        for written, cells in served.items():
            before, after = head_parts(written)
            branches.append(Branch(before, numbers.setdefault(tuple(map(tuple, cells)), len(numbers)), after))
        openings[backwards[::-1]] = Opening(len(letters), tuple(branches))
    tails = distil(family.tails, samples, min(most_endings, MOST_COPIED // len(numbers)))
    return EdgeTries(openings, list(_endings(family, tails, weights, list(numbers))), family.tracker)


def _endings(
    family: FamilyModel,
    tails: list[dict[str, int]],
    weights: dict[str, float],
    served: list[tuple[tuple[int, ...], ...]],
) -> Iterator[Endings]:
    classes = family.ending_classes
    decisions = [
        {
            suffix: (trie[longest_suffix(suffix, trie)], classes.of(suffix), weights[longest_suffix(suffix, weights)])
            for suffix in [*trie, *classes.endings, *weights]
        }
        for trie in tails
    ]
    for cells in served:
        lines = {}
        for decision in {decision for trie in decisions for decision in trie.values()}:
            number, ending_class, weight = decision
            pattern = family.plain_tail if number == NO_PATTERN else family.tails.patterns[number]
            edits = {cell: pattern[cell] or family.plain_tail[cell] for cell in cells[ending_class]}
            lines[decision] = tuple(
                Line(len(old), new, family.cells[cell], weight) for cell, (old, new) in edits.items()
            )
        yield tuple(
            without_repeats({suffix: lines[decision] for suffix, decision in trie.items()}) for trie in decisions
        )
