"""All words' letters in one array, so that millions of their parts can be compared at once."""

from collections.abc import Sequence

import numpy as np

# Odd, so that it has an inverse modulo 2**64.
_BASE = 0x9E3779B97F4A7C15


class Strings:
    """A place is an index into `letters`. Word number `n` runs from `starts[n]` up to `ends[n]`."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.text = "".join(words)
        self.letters = np.frombuffer(self.text.encode("utf-32-le"), np.uint32)
        self.lengths = np.fromiter(map(len, words), np.int64, len(words))
        self.ends = np.cumsum(self.lengths)
        self.starts = self.ends - self.lengths
        powers, self._inverses = (
            np.cumprod(np.full(len(self.letters) + 1, base, np.uint64)) for base in (_BASE, pow(_BASE, -1, 2**64))
        )
        self._sums = running_sums(self.letters * powers[:-1])
        shares = np.bincount(self.letters)[self.letters] / max(len(self.letters), 1)
        self._bits = running_sums(-np.log2(shares))

    def hashes(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """Equal for equal strings, and 0 for the empty one."""
        return (self._sums[end] - self._sums[start]) * self._inverses[start]

    def bits(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """What it costs to spell the strings, letter by letter."""
        return self._bits[end] - self._bits[start]


def running_sums(values: np.ndarray) -> np.ndarray:
    return np.concatenate([np.zeros(1, values.dtype), np.cumsum(values)])


def spread(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For sizes 2 and 3, the owners 0 0 1 1 1 and the offsets 0 1 0 1 2."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) - running_sums(sizes)[owners]


def mixed(*keys: np.ndarray) -> np.ndarray:
    """One hash for each row of several."""
    total = np.zeros(len(keys[0]), np.uint64)
    for key in keys:
        total = (total + key.astype(np.uint64) + np.uint64(1)) * np.uint64(_BASE)
        total ^= total >> np.uint64(29)
    return total


def sums_by(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each item, the sum over its group."""
    return np.bincount(groups, values)[groups]
