"""Finds which letters of a word make which of its phones.

    s c h o  n      H e x   e      A letter makes any number of phones, and a group of letters that
    ʃ     oː n      h ɛ k s ə      makes one sound gives it to one of its members.

Letters and phones have no symbol in common, so edit distance can't pair them. EM over all alignments of
all words can. Time grows with the number of letters times the number of phones in each word.
"""

import cython
import numpy as np

ROUNDS = 6
# Pairs of a letter and its phones are counted by their hash. A rare collision only blurs two counts.
PAIR_BITS = cython.declare(cython.int, 20)
MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
# The odds against a letter making none or several phones, for each one that it is off.
UNEVEN = cython.declare(cython.double, 0.2)


def phone_counts(
    letters: np.ndarray, letter_starts: np.ndarray, phones: np.ndarray, phone_starts: np.ndarray
) -> np.ndarray:
    """How many phones each letter makes. The words lie end to end, and the starts include that after the last."""
    lattice: Lattice = Lattice(letters, letter_starts, phones, phone_starts)
    word: cython.Py_ssize_t
    for _ in range(ROUNDS):
        counts = np.full(1 << PAIR_BITS, 1e-6)
        lattice.counts = counts
        for word in range(len(letter_starts) - 1):
            lattice.count(word)
        lattice.odds = counts
    made = np.zeros(len(letters), np.intc)
    lattice.made = made
    for word in range(len(letter_starts) - 1):
        lattice.choose(word)
    return made


Edge = cython.struct(source=cython.int, target=cython.int, pair=cython.int, odds=cython.double)


@cython.final
@cython.cclass
class Lattice:
    """The alignments of one word at a time. A node stands for so many letters and so many phones."""

    letters: cython.int[::1]
    letter_starts: cython.int[::1]
    phones: cython.int[::1]
    phone_starts: cython.int[::1]
    odds: cython.double[::1]
    counts: cython.double[::1]
    made: cython.int[::1]
    edges: Edge[::1]
    before: cython.double[::1]
    after: cython.double[::1]
    last_node: cython.int

    def __init__(
        self, letters: np.ndarray, letter_starts: np.ndarray, phones: np.ndarray, phone_starts: np.ndarray
    ) -> None:
        self.letters, self.letter_starts, self.phones, self.phone_starts = letters, letter_starts, phones, phone_starts
        self.odds = np.ones(1 << PAIR_BITS)
        rows, columns = np.diff(letter_starts).astype(int), np.diff(phone_starts).astype(int)
        nodes = (rows + 1) * (columns + 1)
        self.before, self.after = np.zeros((2, nodes.max()))
        self.edges = np.zeros((nodes * (columns // rows + 3)).max(), np.dtype("i4,i4,i4,f8", align=True))

    @cython.cfunc
    def lay_out(self, word: cython.Py_ssize_t) -> cython.int:
        """Fill in the edges, letter by letter, and count them."""
        rows: cython.int = self.letter_starts[word + 1] - self.letter_starts[word]
        columns: cython.int = self.phone_starts[word + 1] - self.phone_starts[word]
        # Two phones to a letter, or more where the word has more phones than letters.
        most: cython.int = min(max(2, (2 * columns - 1) // rows), columns // rows + 2)
        count: cython.int = 0
        i: cython.int
        j: cython.int
        size: cython.int
        for i in range(rows):
            first: cython.int = count
            highest: cython.double = 0
            for j in range(max(0, columns - most * (rows - i)), min(columns, most * i) + 1):
                key: cython.ulonglong = (self.letters[self.letter_starts[word] + i] + 1) * MIXER
                prior: cython.double = UNEVEN
                for size in range(min(most, columns - j) + 1):
                    if size:
                        key = (key ^ key >> 29 ^ self.phones[self.phone_starts[word] + j + size - 1] + 1) * MIXER
                        prior = prior * UNEVEN if size > 1 else 1
                    edge: cython.pointer[Edge] = cython.address(self.edges[count])
                    edge.source = i * (columns + 1) + j
                    edge.target = edge.source + columns + 1 + size
                    edge.pair = key >> 64 - PAIR_BITS
                    edge.odds = self.odds[edge.pair] * prior
                    highest = max(highest, edge.odds)
                    count += 1
            # Every path takes one edge for each letter, so scaling them changes nothing but the range.
            for j in range(first, count):
                self.edges[j].odds /= highest
        self.last_node = (rows + 1) * (columns + 1) - 1
        for i in range(self.last_node + 1):
            self.before[i] = self.after[i] = 0
        self.before[0] = self.after[self.last_node] = 1
        return count

    @cython.cfunc
    def count(self, word: cython.Py_ssize_t) -> cython.void:
        edges: cython.pointer[Edge] = cython.address(self.edges[0])
        count: cython.int = self.lay_out(word)
        i: cython.int
        for i in range(count):
            self.before[edges[i].target] += self.before[edges[i].source] * edges[i].odds
        total: cython.double = self.before[self.last_node]
        for i in range(count - 1 if total > 1e-300 else -1, -1, -1):
            onward: cython.double = edges[i].odds * self.after[edges[i].target]
            self.after[edges[i].source] += onward
            self.counts[edges[i].pair] += self.before[edges[i].source] * onward / total

    @cython.cfunc
    def choose(self, word: cython.Py_ssize_t) -> cython.void:
        """Follow the likeliest path. Here `before` holds each node's best successor."""
        edges: cython.pointer[Edge] = cython.address(self.edges[0])
        count: cython.int = self.lay_out(word)
        i: cython.int
        for i in range(count - 1, -1, -1):
            if self.after[edges[i].target]:
                onward: cython.double = max(edges[i].odds * self.after[edges[i].target], 1e-300)
                if onward > self.after[edges[i].source] * (1 + 1e-9):
                    self.after[edges[i].source], self.before[edges[i].source] = onward, edges[i].target
        width: cython.int = self.phone_starts[word + 1] - self.phone_starts[word] + 1
        node: cython.int = 0
        for i in range(self.letter_starts[word], self.letter_starts[word + 1]):
            self.made[i] = cython.cast(cython.int, self.before[node]) - node - width
            node += width + self.made[i]
