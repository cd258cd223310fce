"""How much a string looks like the language's words: letter n-grams with Witten-Bell smoothing.

Trained on German verbs, it prefers `brechen` to `brichten` as a lemma, and `Brüder` to `Bruderr` as a form.
"""

from collections import Counter
from collections.abc import Iterable
from math import log

EDGE = "\n"
UNSEEN_LETTER = 0.01
# How many sightings of the shorter history each distinct follower is worth.
SMOOTHING = 2


class Spelling:
    def __init__(self, words: Iterable[str], order: int = 4) -> None:
        self._order = order
        self._counts: Counter[str] = Counter()
        for gram, count in Counter(gram for word in words for gram in self._grams(word)).items():
            for start in range(order):
                self._counts[gram[start:]] += count
        self._totals: Counter[str] = Counter()
        self._followers: Counter[str] = Counter()
        for gram, count in self._counts.items():
            self._totals[gram[:-1]] += count
            self._followers[gram[:-1]] += SMOOTHING
        self._known: dict[str, float] = {}

    def log_probability(self, word: str) -> float:
        return sum(self._known.get(gram) or self._smoothed(gram) for gram in self._grams(word))

    def _grams(self, word: str) -> list[str]:
        padded = EDGE * (self._order - 1) + word + EDGE
        return [padded[start : start + self._order] for start in range(len(word) + 1)]

    def _smoothed(self, gram: str) -> float:
        probability = UNSEEN_LETTER
        for start in reversed(range(self._order)):
            if followers := self._followers[gram[start:-1]]:
                mass = self._counts[gram[start:]] + followers * probability
                probability = mass / (self._totals[gram[start:-1]] + followers)
        return self._known.setdefault(gram, log(probability))
