"""A text's words with their case folded, and how each is usually written."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from fstmorph.learn.signatures import commonest_first


class Vocabulary:
    """`words` are in lower case, the commonest first. `frequencies` and `capitalised`, a share, follow their order."""

    def __init__(self, written: Mapping[str, int]) -> None:
        self.counts: Counter[str] = Counter()
        self._capitals: Counter[str] = Counter()
        self._spellings: dict[str, str] = {}
        for spelling in commonest_first(written):
            word, count = spelling.lower(), max(written[spelling], 1)
            self.counts[word] += count
            if word != spelling:
                self._capitals[word] += count
                self._spellings.setdefault(word, spelling)
        self.words = commonest_first(self.counts)
        self.frequencies = np.array([self.counts[word] for word in self.words], float)
        self.capitalised = np.array([self._capitals[word] for word in self.words], float) / self.frequencies

    def spelling(self, word: str) -> str:
        """Any word may begin a sentence, so it takes nearly all its uses to make a capital its own."""
        return self._spellings[word] if self._capitals[word] > 0.75 * self.counts[word] else word
