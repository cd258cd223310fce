"""The company that words keep, as counts that add up over texts.

A word's row counts what stood just before it, just after it, and within a few words of it. Those neighbours are
hashed into a fixed number of columns, so the size is bounded by the vocabulary however long the text is.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

BUCKETS = 4096
# The first column of each block.
BEFORE, AFTER, NEARBY = 0, BUCKETS, 2 * BUCKETS
WIDTH = 3 * BUCKETS


def bucket(neighbour: str) -> int:
    return crc32(neighbour.encode(errors="replace")) % BUCKETS


@dataclass(frozen=True, eq=False)
class Contexts:
    """`counts` has a row for each of `words`, which are in lower case."""

    words: tuple[str, ...] = ()
    counts: csr_array = field(default_factory=lambda: csr_array((0, WIDTH), dtype=np.float32))

    def __add__(self, other: "Contexts") -> "Contexts":
        words = tuple(dict.fromkeys(self.words + other.words))
        return Contexts(words, self.rows(words) + other.rows(words))

    def rows(self, words: Sequence[str]) -> csr_array:
        """The counts of these words. A word that was not seen has an empty row."""
        numbers = {word: number for number, word in enumerate(self.words)}
        unseen = len(numbers)
        starts = np.append(self.counts.indptr, self.counts.indptr[-1])
        padded = csr_array((self.counts.data, self.counts.indices, starts), shape=(unseen + 1, WIDTH))
        return padded[np.array([numbers.get(word, unseen) for word in words], np.intp)]

    def to_arrays(self) -> dict[str, np.ndarray]:
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        return {"words": words, "counts": self.counts.data, "columns": self.counts.indices, "rows": self.counts.indptr}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Contexts":
        """Raises KeyError or ValueError unless the arrays are as `to_arrays` gives them."""
        words = tuple(arrays["words"].tobytes().decode().split())
        counts = csr_array((arrays["counts"], arrays["columns"], arrays["rows"]), shape=(len(words), WIDTH))
        counts.check_format()
        return cls(words, counts)
