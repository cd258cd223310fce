"""How strange the letters look where a pattern's endings join a word.

The weak pattern would make `ordnte` of `ordnen`, and no known form has `dnt`. That speaks against the pattern, even
if no known verb ends in `dnen`.
"""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from fstmorph.learn.rules.patterns import Pattern
from fstmorph.learn.rules.tries import longest_suffix

# Three letters that so many tables have are not strange at all.
FAMILIAR = 8
EDGE = "\n"


class Seams:
    def __init__(self, words: Sequence[str], answers: Sequence[int], patterns: Sequence[Pattern]) -> None:
        # A joint is the letters that an edit takes off, and the first two that it puts on.
        self._joints = [
            {(edit.old, (edit.new + EDGE)[:2]) for edit in pattern if edit and (edit.old or edit.new)}
            for pattern in patterns
        ]
        self._patterns_with: dict[str, dict[str, list[int]]] = {"": {}}
        for number, joints in enumerate(self._joints):
            for old, new in joints:
                self._patterns_with.setdefault(old, {}).setdefault(new, []).append(number)
        self._counts = Counter(gram for table in zip(words, answers, strict=True) for gram in self._grams_of(*table))
        self._by_ending: dict[str, np.ndarray] = {}

    def strangeness(self, word: str, own: int | None) -> np.ndarray:
        """For each pattern, 1 / (1 + n) if n other tables have its rarest seam. `own` is a training word's pattern."""
        ending = word[-len(longest_suffix(word, self._patterns_with)) - 2 :]
        if own is not None:
            return self._strangeness(ending, self._grams_of(word, own))
        if ending not in self._by_ending:
            self._by_ending[ending] = self._strangeness(ending, ())
        return self._by_ending[ending]

    def _strangeness(self, ending: str, own_grams: Collection[str]) -> np.ndarray:
        counts = [FAMILIAR] * len(self._joints)
        for cut in range(len(ending) + 1):
            for new, numbers in self._patterns_with.get(ending[cut:], {}).items():
                count = min([self._counts[gram] - (gram in own_grams) for gram in _across(ending[:cut], new)])
                for number in numbers if count < FAMILIAR else ():
                    counts[number] = min(counts[number], count)
        return 1 / (1 + np.array(counts, np.float32)) - 1 / (1 + FAMILIAR)

    def _grams_of(self, word: str, answer: int) -> set[str]:
        grams = set(_trigrams(2 * EDGE + word.lower() + EDGE))
        for old, new in self._joints[answer]:
            grams.update(_across(word[: len(word) - len(old)], new))
        return grams


def _across(kept: str, new: str) -> list[str]:
    return _trigrams((2 * EDGE + kept[-2:].lower())[-2:] + new)


def _trigrams(text: str) -> list[str]:
    return [text[start : start + 3] for start in range(len(text) - 2)]
