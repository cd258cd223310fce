"""The ways to take words apart: a prefix, a stem with perhaps a gap for its vowel, and a suffix."""

from typing import NamedTuple

import numpy as np

from fstmorph.learn.signatures.strings import Strings, running_sums, spread

SHORTEST_STEM = 2
LONGEST_GAP = 2
LAST_GAPS = 3


class Parts(NamedTuple):
    """Parallel arrays. The stem runs from the place `start` up to `end`, without what lies in the gap."""

    word: np.ndarray
    start: np.ndarray
    gap_start: np.ndarray
    gap_end: np.ndarray
    end: np.ndarray

    def only(self, chosen: np.ndarray) -> "Parts":
        return Parts(*(column[chosen] for column in self))

    def measure(self, sums: np.ndarray) -> np.ndarray:
        """Each stem's total of something, from its running sums over the letters."""
        return sums[self.gap_start] - sums[self.start] + sums[self.end] - sums[self.gap_end]


def with_suffixes(strings: Strings, longest: int) -> Parts:
    word, length = spread(np.clip(strings.lengths - SHORTEST_STEM, 0, longest) + 1)
    return _without_gaps(word, strings.starts[word], strings.ends[word] - length)


def with_prefixes(strings: Strings, longest: int) -> Parts:
    word, length = spread(np.clip(strings.lengths - SHORTEST_STEM, 0, longest) + 1)
    return _without_gaps(word, strings.starts[word] + length, strings.ends[word])


def with_both(prefixed: Parts, suffixed: Parts) -> Parts:
    """Each prefix of a word with each of its suffixes. Every word has some of both, if only the empty ones."""
    prefixes = np.bincount(prefixed.word)
    suffix, offset = spread(prefixes[suffixed.word])
    word = suffixed.word[suffix]
    both = _without_gaps(word, prefixed.start[running_sums(prefixes)[word] + offset], suffixed.end[suffix])
    return both.only(both.end - both.start >= SHORTEST_STEM)


def with_gaps(parts: Parts, consonants: np.ndarray) -> Parts:
    """A gap is all that lies between two consonants of the stem, which may be nothing."""
    first, beyond = np.searchsorted(consonants, parts.start), np.searchsorted(consonants, parts.end)
    part, offset = spread(np.clip(beyond - first - 1, 0, LAST_GAPS))
    after = beyond[part] - 1 - offset
    gapped = parts.only(part)._replace(gap_start=consonants[after - 1] + 1, gap_end=consonants[after])
    return gapped.only(gapped.gap_end - gapped.gap_start <= LONGEST_GAP)


def _without_gaps(word: np.ndarray, start: np.ndarray, end: np.ndarray) -> Parts:
    end = end.astype(np.int32)
    return Parts(word.astype(np.int32), start.astype(np.int32), end, end, end)
