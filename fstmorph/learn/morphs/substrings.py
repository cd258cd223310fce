"""Numbers every substring of every word, so that the learners count in arrays and never hash a string.

The words lie end to end, and a place is the index of a letter. A cut is named by the place before it.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

# A word has a substring for each pair of its places. Longer words are left to the transducer.
LONGEST_WORD = 48


class Substrings:
    """`numbers[rows[place] + n]` is the number of the n + 1 letters from that place. Equal strings share a number."""

    def __init__(self, words: Sequence[str]) -> None:
        lengths = np.array([len(word) for word in words], np.intc)
        self.words, self.text = words, "".join(words)
        self.starts = np.append(0, np.cumsum(lengths)).astype(np.intc)
        codes = np.frombuffer(self.text.encode("utf-32-le"), np.uint32)
        used = np.bincount(codes) > 0
        self.alphabet = [chr(code) for code in np.flatnonzero(used)]
        self.letters = (np.cumsum(used) - 1).astype(np.intc)[codes]
        self.letter_shares = np.bincount(self.letters) / len(codes)
        places = np.arange(len(codes), dtype=np.intc)
        # The letters of its word that come before a place, and after it.
        self.before = places - np.repeat(self.starts[:-1], lengths)
        self.after = np.repeat(self.starts[1:], lengths) - places - 1
        self.rows = np.cumsum(self.after + 1) - self.after - 1
        self.numbers = np.empty(self.rows[-1] + 1, np.intc)
        self.count = 0

        # Each round sorts by one more letter, and finds the places nearly in order.
        ranks = np.zeros(len(places), np.int64)
        for extra in range(lengths.max()):
            longer = self.after[places] >= extra
            places = places[longer]
            keys = ranks[longer] * len(self.alphabet) + self.letters[places + extra]
            order = np.argsort(keys, kind="stable")
            places, keys = places[order], keys[order]
            ranks = np.cumsum(np.diff(keys, prepend=keys[0]) > 0)
            self.numbers[self.rows[places] + extra] = ranks + self.count
            self.count += int(ranks[-1]) + 1

    def between(self, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        """The numbers of the substrings from each first place to each last one."""
        return self.numbers[self.rows[firsts] + lasts - firsts]

    def slots_between(self, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        return self.slots[self.rows[firsts] + lasts - firsts]

    def marked(self, cuts: Mapping[str, Iterable[int]]) -> np.ndarray:
        """For each place, whether one of these cuts follows it. They are given as offsets into words."""
        marks = np.zeros(len(self.letters), bool)
        starts = zip(self.words, self.starts.tolist(), strict=False)
        marks[[start + cut - 1 for word, start in starts for cut in cuts.get(word, ())]] = True
        return marks

    @cached_property
    def slots(self) -> np.ndarray:
        """`numbers` for a smaller table: the strings that occur just once, which are most, all have 0."""
        repeated = np.bincount(self.numbers) > 1
        return (np.cumsum(repeated, dtype=np.intc) * repeated)[self.numbers]

    @cached_property
    def beginnings(self) -> np.ndarray:
        """For each place, the number of its word up to and with that letter."""
        return self.numbers[self.rows[np.arange(len(self.letters)) - self.before] + self.before]

    @cached_property
    def branches(self) -> np.ndarray:
        """For each place, in how many ways words go on after the same beginning. To end there is one way."""
        longer = np.zeros(self.count, np.intc)
        inner = np.flatnonzero(self.after)
        longer[self.beginnings[inner + 1]] = self.beginnings[inner] + 1
        return (np.bincount(longer, minlength=self.count + 1)[1:] + self.is_word)[self.beginnings]

    @cached_property
    def is_word(self) -> np.ndarray:
        """For each number, whether that string is one of the words."""
        return np.bincount(self.beginnings[self.after == 0], minlength=self.count) > 0


def spans(ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last place of each morph, from whether a morph ends at each place."""
    lasts = np.flatnonzero(ends)
    return np.append(0, lasts[:-1] + 1), lasts
