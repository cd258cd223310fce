"""Counts each word's neighbours in running text. No context reaches past the end of a line."""

from array import array
from collections.abc import Callable, Iterable

import numpy as np
from scipy.sparse import csr_array

from fstmorph.core.contexts import AFTER, BEFORE, NEARBY, WIDTH, Contexts, bucket

# No text has this character, and no word could.
LINE_END = "\0"
WINDOW = 5
BATCH = 400_000
_PUNCTUATION, _BOUNDARY = -1, -2


class NeighbourCounter(dict[str, int]):
    """Takes the stretches between spaces, and numbers each distinct one. Punctuation counts only as a neighbour."""

    def __init__(self, words_in: Callable[[str], list[str]]) -> None:
        self._words_in = words_in
        self._words: dict[str, int] = {}
        # For each token of each distinct stretch, its word's number and its column.
        self._tokens, self._starts = array("i"), array("q", [0])
        self._waiting = array("i")
        self._counts = Contexts().counts
        self.add([LINE_END])

    def __missing__(self, stretch: str) -> int:
        words = [word.lower() for word in self._words_in(stretch)]
        for word in words:
            self._tokens.extend((self._words.setdefault(word, len(self._words)), bucket(word)))
        if not words or not stretch.lower().endswith(words[-1]):
            self._tokens.extend((_BOUNDARY if stretch == LINE_END else _PUNCTUATION, bucket(stretch[-1:])))
        self._starts.append(len(self._tokens) // 2)
        return self.setdefault(stretch, len(self))

    def add(self, stretches: Iterable[str]) -> None:
        self._waiting.extend(map(self.__getitem__, stretches))
        if len(self._waiting) > BATCH:
            self._count_waiting()

    def contexts(self) -> Contexts:
        self._count_waiting()
        return Contexts(tuple(self._words), self._counts)

    def _count_waiting(self) -> None:
        stretches, starts = np.append(self._waiting, self[LINE_END]), np.array(self._starts)
        self._waiting = array("i", [self[LINE_END]])
        sizes = np.diff(starts)[stretches]
        places = np.repeat(starts[stretches] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        words, buckets = np.array(self._tokens).reshape(-1, 2)[places].T
        at = np.flatnonzero(words >= 0)
        rows, columns = [words[at], words[at]], [BEFORE + buckets[at - 1], AFTER + buckets[at + 1]]
        lines = np.cumsum(words == _BOUNDARY)[at]
        for distance in range(1, WINDOW + 1):
            same_line = lines[distance:] == lines[:-distance]
            earlier, later = at[:-distance][same_line], at[distance:][same_line]
            rows += [words[earlier], words[later]]
            columns += [NEARBY + buckets[later], NEARBY + buckets[earlier]]
        cells = np.concatenate(rows, dtype=np.int32), np.concatenate(columns, dtype=np.int32)
        self._counts.resize((len(self._words), WIDTH))
        self._counts += csr_array((np.ones(len(cells[0]), np.float32), cells), shape=self._counts.shape)
