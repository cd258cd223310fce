"""Adjusts shared weights where they would rank a word's lemmas, or a cell's variants, wrongly.

The likeliest use of a word keeps its weight, and the others move so that their best readings are as far behind as
their counts. Words that differ only in case are compared too, since they meet at the start of a sentence.
"""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from fstmorph.core.letters import capitalised
from fstmorph.learn.numbering import numbered
from fstmorph.learn.uses import Claim, Uses

STEP = 0.25

_PASSES = 8
_TOLERANCE = 1.0
# A rival this far behind stays behind whatever a capital letter costs, so its exact weight is not worth a state.
_OUT_OF_REACH = 5.0
_PREFERENCE_ODDS = 3.0


class Ranking:
    """`counts` has a value for each use. `preferred` maps a form to its first lemma."""

    def __init__(self, uses: Uses, counts: np.ndarray, preferred: Mapping[str, str], capital_cost: float) -> None:
        self._uses = uses
        self._counts = counts.tolist()
        self._preferred = preferred
        self._capital_cost = capital_cost
        self._word, _ = numbered(form.lower() for form in uses.forms)

    def adjusted(self, weights: np.ndarray) -> np.ndarray:
        """There is a weight for each reading, and a variant comes right after the form that it yields to."""
        use = self._uses.use
        contested = unsettled = np.bincount(self._word) > 1
        variants = np.flatnonzero(np.array([rank for _, rank in self._uses.slots])[self._uses.slot])
        # Keeping a variant behind its preferred form can upset the variant's own word, which is then ranked again.
        for _ in range(_PASSES):
            best = np.full(len(self._counts), np.inf)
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
            rivals[word].setdefault(self._uses.claim(use), []).append(use)
        best_of = best.tolist()
        departures = np.zeros(len(best))
        for claims in rivals.values():
            (winner, most), *losers = self._ranked(claims)
            first = previous = min([best_of[use] for use in claims[winner]])
            for claim, count in losers:
                weight = min([best_of[use] for use in claims[claim]])
                due = max(first + round(math.log(most / count) / STEP) * STEP, previous + STEP)
                astray = abs(weight - due) > _TOLERANCE and min(weight, due) < first + _OUT_OF_REACH
                if claim.form == capitalised(winner.form) != winner.form:
                    # With a capital, the two must not tie, nor swap places within the tolerance.
                    level = first + self._capital_cost
                    due += STEP * (due == level)
                    astray |= (weight - level) * (due - level) <= 0
                if weight <= previous or astray:
                    departures[claims[claim]] = due - weight
                    weight = due
                previous = weight
        return departures

    def _ranked(self, claims: dict[Claim, list[int]]) -> list[tuple[Claim, float]]:
        counts = {claim: sum([self._counts[use] for use in uses]) for claim, uses in claims.items()}
        for claim in sorted(counts, key=lambda claim: not claim.form.islower()):
            for wish in (claim.form, capitalised(claim.form)):
                if self._preferred.get(wish) == claim.lemma:
                    self._raise_above_rivals(counts, claim, wish)
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    def _raise_above_rivals(self, counts: dict[Claim, float], claim: Claim, wish: str) -> None:
        """`Habe=haben` asks that `habe` win even after paying for the capital."""

        def rate(form: str) -> float:
            return 1.0 if form == wish else math.exp(-self._capital_cost) * (capitalised(form) == wish)

        rivals = [count * rate(rival.form) for rival, count in counts.items() if rival != claim]
        counts[claim] = max(counts[claim], _PREFERENCE_ODDS * max(rivals, default=0) / rate(claim.form))
