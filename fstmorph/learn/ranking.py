"""Adjusts shared weights where they would rank a word's lemmas, or a cell's variants, wrongly.

A use is a lexeme with one of its forms. The likeliest use of a word keeps its weight, and the others move so that
their best readings are as far behind as their counts. Words that differ only in case are compared too, since they
meet at the start of a sentence.
"""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from fstmorph.learn.analogy import capitalised

STEP = 0.25

_PASSES = 8
_TOLERANCE = 1.0
# A rival this far behind stays behind whatever a capital letter costs, so its exact weight is not worth a state.
_OUT_OF_REACH = 5.0
_PREFERENCE_ODDS = 3.0

Claim = tuple[str, str]  # a form and a lemma


class Ranking:
    """`forms`, `lemmas` and `counts` have a value for each use. `preferred` maps a form to its first lemma."""

    def __init__(self, forms: list[str], lemmas: list[str], counts: np.ndarray, preferred: Mapping[str, str]) -> None:
        self._forms = forms
        self._lemmas = lemmas
        self._counts = counts.tolist()
        self._preferred = preferred
        self._word, _ = numbered([form.lower() for form in forms])

    def adjusted(self, weights: np.ndarray, use: np.ndarray, is_variant: np.ndarray) -> np.ndarray:
        """The arrays have a value for each reading, and a variant comes right after the form that it yields to."""
        contested = unsettled = np.bincount(self._word) > 1
        variants = np.flatnonzero(is_variant)
        # Keeping a variant behind its preferred form can upset the variant's own word, which is then ranked again.
        for _ in range(_PASSES):
            best = np.full(len(self._forms), np.inf)
            np.minimum.at(best, use, weights)
            weights = weights + self._departures(np.flatnonzero(unsettled[self._word]), best)[use]
            unsettled = np.zeros_like(contested)
            while len(early := variants[weights[variants] <= weights[variants - 1]]):
                weights[early] = weights[early - 1] + STEP
                unsettled[self._word[use[early]]] = True
            unsettled &= contested
            if not unsettled.any():
                break
        return weights

    def _departures(self, uses: np.ndarray, best: np.ndarray) -> np.ndarray:
        rivals: dict[int, dict[Claim, list[int]]] = defaultdict(dict)
        for use, word in zip(uses.tolist(), self._word[uses].tolist(), strict=True):
            rivals[word].setdefault((self._forms[use], self._lemmas[use]), []).append(use)
        best_of = best.tolist()
        departures = np.zeros(len(best))
        for claims in rivals.values():
            (winner, most), *losers = self._ranked(claims)
            first = previous = min([best_of[use] for use in claims[winner]])
            for claim, count in losers:
                weight = min([best_of[use] for use in claims[claim]])
                due = max(first + round(math.log(most / count) / STEP) * STEP, previous + STEP)
                if weight <= previous or (abs(weight - due) > _TOLERANCE and min(weight, due) < first + _OUT_OF_REACH):
                    departures[claims[claim]] = due - weight
                    weight = due
                previous = weight
        return departures

    def _ranked(self, claims: dict[Claim, list[int]]) -> list[tuple[Claim, float]]:
        counts = {claim: sum([self._counts[use] for use in uses]) for claim, uses in claims.items()}
        for form, lemma in sorted(counts, key=lambda claim: not claim[0].islower()):
            for wish in (form, capitalised(form)):
                if self._preferred.get(wish) == lemma:
                    _raise_above_rivals(counts, (form, lemma), wish)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def numbered(words: list[str]) -> tuple[np.ndarray, list[str]]:
    """A number for each word, and the distinct words in the order of their numbers."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(word, len(numbers)) for word in words]), list(numbers)


def _raise_above_rivals(counts: dict[Claim, float], claim: Claim, wish: str) -> None:
    """`Habe=haben` asks that `habe` win even after paying for the capital."""
    rivals = [count for rival, count in counts.items() if rival != claim and wish in (rival[0], capitalised(rival[0]))]
    odds = _PREFERENCE_ODDS if wish == claim[0] else math.exp(_OUT_OF_REACH)
    counts[claim] = max(counts[claim], odds * max(rivals, default=0))
