"""Predicts the forms of a family's cells: a head, and then a tail for what the head leaves of the lemma.

For `abblinken` the head makes `ab` into `abge` in the participle, and the tail makes `en` into `t`.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from fstmorph.core.tags import Tags
from fstmorph.learn.rules.edge_model import BATCH, EdgeModel
from fstmorph.learn.rules.patterns import UNCHANGED, Edit, Family, Pattern, edit_between, letters_of
from fstmorph.learn.rules.split import head_parts, join
from fstmorph.learn.rules.tracking import learn_ending_classes, learn_harmony
from fstmorph.learn.rules.tries import Phrasing, inflecting_part

MOST_HEADS = 6
# The probability of leaving an edge alone because no pattern fits it.
LAST_RESORT = 1e-6


class Beliefs(NamedTuple):
    """The probability of each head and each tail of a lemma's inflecting part, and what follows that part."""

    lemma: str
    kept: str
    heads: np.ndarray
    tails: np.ndarray


class Forms(NamedTuple):
    """A form for each of the family's cells. The weight is -ln of their probability."""

    weight: float
    forms: tuple[str, ...]


class FamilyModel:
    def __init__(self, family: Family, vowels: frozenset[str], phrasing: Phrasing, most_examples: int) -> None:
        self.phrasing = phrasing
        self.cells = family.cells
        lemmas, heads, tails = zip(*family.examples, strict=True)
        self.ending_classes = learn_ending_classes(lemmas, heads)
        self.heads = EdgeModel([lemma[::-1] for lemma in lemmas], heads, self.ending_classes, vowels, most_examples)
        rests = [lemma[len(letters_of(head)) :] for lemma, head in zip(lemmas, heads, strict=True)]
        self.tracker = learn_harmony(rests, tails, vowels)
        self.tails = EdgeModel(rests, tails, self.tracker, vowels, most_examples)
        # Where no tail fits: add what the commonest one adds, and take nothing off.
        by_cell = zip(*self.tails.patterns, strict=True)
        self.plain_tail = tuple(Edit("", next((edit.new for edit in edits if edit), "")) for edits in by_cell)

    def beliefs(self, lemmas: Sequence[str]) -> Iterator[Beliefs]:
        for start in range(0, len(lemmas), BATCH):
            batch, kept = zip(
                *(inflecting_part(lemma, self.phrasing) for lemma in lemmas[start : start + BATCH]), strict=True
            )
            heads = self.heads.probabilities([lemma[::-1] for lemma in batch])
            cuts = [len(letters_of(self.heads.ranked(row, 1)[0][0])) if row.any() else 0 for row in heads]
            tails = self.tails.probabilities([lemma[cut:] for lemma, cut in zip(batch, cuts, strict=True)])
            yield from map(Beliefs, batch, kept, heads, tails)

    def ranked(self, beliefs: Beliefs, count: int) -> list[Forms]:
        """Up to `count` tables: the one with most cells expected to be right, and then the likeliest."""
        found: dict[tuple[str, ...], float] = {}
        tails = self.tails.ranked(beliefs.tails, count) or [(self.plain_tail, LAST_RESORT)]
        for head, head_chance in self._heads(beliefs, count):
            for tail, tail_chance in tails:
                if len(letters_of(head)) + len(letters_of(tail)) <= len(beliefs.lemma):
                    found.setdefault(self._forms(beliefs, head, tail), -log(head_chance) - log(tail_chance))
        safest, *others = (Forms(weight, forms) for forms, weight in found.items())
        return [safest, *sorted(others)[: count - 1]]

    def agreeing(self, beliefs: Beliefs, given: Mapping[Tags, Sequence[str]]) -> Forms:
        """Of the tables that have most of the given forms, the likeliest."""
        lemma, best = beliefs.lemma, (0, self.ranked(beliefs, 1)[0])
        for head, head_chance in self._heads(beliefs, MOST_HEADS):
            cut = len(letters_of(head))
            matches = np.zeros(len(beliefs.tails), int)
            for cell, tags in enumerate(self.cells):
                if tags in given:
                    before, after = head_parts(_written(lemma[:cut], head[cell]))
                    form, after = given[tags][0], beliefs.kept + after
                    if form.startswith(before) and form.endswith(after):
                        edit = edit_between(lemma[cut:], form[len(before) : len(form) - len(after)])
                        matches += self.tails.making(cell, edit)
            matches[(beliefs.tails == 0) | (self.tails.lengths > len(lemma) - cut)] = 0
            if (most := int(matches.max())) and most >= best[0]:
                number = int(np.argmax(beliefs.tails * (matches == most)))
                weight = -log(head_chance) - log(beliefs.tails[number])
                if most > best[0] or weight < best[1].weight:
                    best = most, Forms(weight, self._forms(beliefs, head, self.tails.patterns[number]))
        return best[1]

    def _heads(self, beliefs: Beliefs, count: int) -> list[tuple[Pattern, float]]:
        return self.heads.ranked(beliefs.heads, min(count, MOST_HEADS)) or [((None,) * len(self.cells), LAST_RESORT)]

    def _forms(self, beliefs: Beliefs, head: Pattern, tail: Pattern) -> tuple[str, ...]:
        lemma, cut = beliefs.lemma, len(letters_of(head))
        return tuple(
            join(_written(lemma[:cut], before), (after or plain).apply(lemma[cut:]) + beliefs.kept)
            for before, after, plain in zip(head, tail, self.plain_tail, strict=True)
        )


def _written(letters: str, edit: Edit | None) -> str:
    return (edit or UNCHANGED).apply(letters[::-1])[::-1]
