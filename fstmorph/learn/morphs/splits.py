"""Creutz and Lagus's recursive segmentation: greedy binary splits that shorten the description.

`unkindly` becomes `un` and `kindly`, and `kindly` becomes `kind` and `ly`, if lexicon and words together then take
fewer nats. A string is split in the same way wherever it occurs, so one choice can move many words at once. The
lexicon pays for each morph's letters, for its length by a gamma prior, and for its frequency by a Zipfian prior.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, log

from fstmorph.learn.morphs.substrings import Substrings

# The share of morphs expected to occur once, which fixes the prior on frequency.
HAPAX_SHARE = 0.5


def recursive_cuts(
    substrings: Substrings, total: int, length_prior: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """For each place, whether a morph ends there. The first `total` words are read in order, and each counts once.

    Whenever the number of words has doubled, and at the end, the learner dreams: it takes the words that it has read
    in random order and splits them again, since its early choices knew few morphs.
    """
    splitter = _Splitter(substrings, length_prior)
    read = 0
    while read < total:
        fresh = np.arange(read, min(2 * read + 64, total))
        splitter.resplit(fresh, 1)
        read += len(fresh)
        splitter.resplit(random.permutation(read), 0)
    return splitter.ends()


@cython.final
@cython.cclass
class _Splitter:
    starts: cython.int[::1]
    rows: cython.long[::1]
    numbers: cython.int[::1]
    # For each string, how often it is used, and the length of its left half. Morphs have no halves.
    uses: cython.int[::1]
    halves: cython.uchar[::1]
    letter_costs: cython.double[::1]
    length_costs: cython.double[::1]
    use_costs: cython.double[::1]
    tokens: cython.long
    morphs: cython.long

    def __init__(self, substrings: Substrings, length_prior: np.ndarray) -> None:
        self.starts, self.rows, self.numbers = substrings.starts, substrings.rows, substrings.numbers
        self.uses = np.zeros(substrings.count, np.intc)
        self.halves = np.zeros(substrings.count, np.uint8)
        self.letter_costs = np.append(0, np.cumsum(-np.log(substrings.letter_shares)[substrings.letters]))
        self.length_costs = -np.log(length_prior)
        uses, slope = np.arange(1.0, len(substrings.letters) + 1), np.log2(1 - HAPAX_SHARE)
        self.use_costs = np.append(0, -np.log(uses**slope - (uses + 1) ** slope) - uses * np.log(uses))

    def resplit(self, words: cython.long[::1], added: cython.int) -> None:
        i: cython.Py_ssize_t
        for i in range(len(words)):
            self._split(self.starts[words[i]], self.starts[words[i] + 1], added)

    def ends(self) -> np.ndarray:
        ends = np.zeros(len(self.rows), np.uint8)
        marks: cython.uchar[::1] = ends
        word: cython.Py_ssize_t
        for word in range(len(self.starts) - 1):
            self._mark(self.starts[word], self.starts[word + 1], cython.address(marks[0]))
        return ends.view(bool)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _split(self, start: cython.int, end: cython.int, added: cython.int) -> cython.void:
        """Take every use of the string out, and put them back, with `added` more, under the cheapest split."""
        string: cython.int = self.numbers[self.rows[start] + end - start - 1]
        uses: cython.int = self.uses[string]
        self._use(start, end, -uses)
        uses += added
        best: cython.double = INFINITY
        best_half: cython.int = 0
        token_cost: cython.double = log(self.tokens + uses) + 1
        # A lexicon is a set, so each new morph saves the cost of its place in the list.
        morph_cost: cython.double = -log(self.morphs + 1)
        half: cython.int
        for half in range(end - start):
            tokens, morphs = self.tokens, self.morphs
            self.halves[string] = half
            cost: cython.double = self._use(start, end, uses)
            cost += (self.tokens - tokens) * token_cost + (self.morphs - morphs) * morph_cost
            self._use(start, end, -uses)
            if cost < best:
                best, best_half = cost, half
        self.halves[string] = best_half
        self._use(start, end, uses)
        if best_half:
            self._split(start, start + best_half, 0)
            self._split(start + best_half, end, 0)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _use(self, start: cython.int, end: cython.int, change: cython.int) -> cython.double:
        """Change the uses of a string and its parts. After an increase, return what the morphs cost more."""
        string: cython.int = self.numbers[self.rows[start] + end - start - 1]
        before: cython.int = self.uses[string]
        self.uses[string] += change
        middle: cython.int = start + self.halves[string]
        if middle > start:
            if not self.uses[string]:
                self.halves[string] = 0
            return self._use(start, middle, change) + self._use(middle, end, change)
        self.tokens += change
        self.morphs += (before + change > 0) - (before > 0)
        cost: cython.double = self.use_costs[before + change] - self.use_costs[before]
        if not before:
            cost += self.letter_costs[end] - self.letter_costs[start] + self.length_costs[end - start]
        return cost

    @cython.cfunc
    @cython.exceptval(check=False)
    def _mark(self, start: cython.int, end: cython.int, marks: cython.p_uchar) -> cython.void:
        middle: cython.int = start + self.halves[self.numbers[self.rows[start] + end - start - 1]]
        marks[end - 1] = 1
        if middle > start:
            self._mark(start, middle, marks)
            self._mark(middle, end, marks)
