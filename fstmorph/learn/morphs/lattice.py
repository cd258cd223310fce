"""The inner loop of the category model: weighs all ways to cut a word into categorised morphs, and draws one."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.string import memcpy, memset

from fstmorph.learn.morphs.substrings import LONGEST_WORD, Substrings

# The states of the model. An ending is the suffix that closes a word, and the edge lies before and after each word.
PREFIX_STATE, STEM_STATE, SUFFIX_STATE, ENDING_STATE, EDGE = range(5)
NO_END = -1
STATES = cython.declare(cython.int, EDGE)
STEM = cython.declare(cython.int, STEM_STATE)
STEM_DISCOUNT = 0.5


@cython.final
@cython.cclass
class Lattice:
    """`states` has, for each place, the state of the morph that ends there, or NO_END.

    `table` has a row for each slot: its probability in each affix state, and its count as a stem. The counts
    follow each draw, so that a word is judged by the stems of the other words alone.
    """

    states = cython.declare(object, visibility="readonly")
    table = cython.declare(object, visibility="readonly")
    _states: cython.schar[::1]
    _table: cython.float[:, ::1]
    starts: cython.int[::1]
    rows: cython.long[::1]
    slots: cython.int[::1]
    letters: cython.int[::1]
    letter_shares: cython.double[::1]

    prior: cython.float[::1]
    transitions: cython.double[:, ::1]
    new_morph: cython.double[:, ::1]
    old_stem: cython.double[::1]
    stem_cap: cython.double
    stem_discount: cython.double
    first: cython.double[::1]
    following: cython.double[:, ::1]
    last: cython.double[::1]
    classes: cython.int[::1]

    # By offset in the word and state: all paths that start a morph there, that end one there, and that go on from it.
    entering: cython.double[:, ::1]
    forward: cython.double[:, ::1]
    backward: cython.double[:, ::1]
    emissions: cython.double[:, :, ::1]
    # For each offset, the farthest end of a morph that starts there.
    reach: cython.int[::1]
    fetched: cython.float[:, ::1]

    def __init__(self, substrings: Substrings) -> None:
        self._states = self.states = np.full(len(substrings.letters), NO_END, np.int8)
        self._table = self.table = np.zeros((substrings.slots.max() + 1, STATES), np.float32)
        self.table[0, STEM] = -np.inf
        self.starts, self.rows, self.slots = substrings.starts, substrings.rows, substrings.slots
        self.letters, self.letter_shares = substrings.letters, substrings.letter_shares
        self.entering, self.forward, self.backward = np.zeros((3, LONGEST_WORD + 1, STATES))
        self.emissions = np.zeros((LONGEST_WORD + 1, LONGEST_WORD + 1, STATES))
        self.reach = np.zeros(LONGEST_WORD + 1, np.intc)
        self.fetched = np.zeros((LONGEST_WORD**2, STATES), np.float32)
        self.stem_discount = STEM_DISCOUNT

    def sweep(self, words: cython.int, weights: Any, prior: np.ndarray, dice: Any, chances: Any) -> None:
        """Draw the first so many words by `categories.Weights`. `prior` is the chance of a cut after each place.

        `dice` has two numbers from 0 to 1 for each place, or is None to take the likeliest morph at each step.
        Unless `chances` is None, the posterior of each cut is added to it.
        """
        self.prior = prior
        self.transitions, self.new_morph, self.old_stem, self.stem_cap, spelling = weights
        self.first, self.following, self.last, self.classes = spelling
        throws: cython.float[:, ::1] = dice
        sums: cython.float[::1] = chances
        i: cython.Py_ssize_t
        for i in range(words):
            start: cython.int = self.starts[i]
            length: cython.int = self.starts[i + 1] - start
            self._forget(start, length)
            self._weigh(start, length)
            if chances is not None:
                self._add_chances(start, length, cython.address(sums[start]))
            self._draw(start, length, cython.NULL if dice is None else cython.address(throws[start, 0]))

    @cython.cfunc
    @cython.exceptval(check=False)
    @cython.initializedcheck(False)
    def _forget(self, start: cython.int, length: cython.int) -> cython.void:
        first: cython.int = start
        place: cython.int
        for place in range(start, start + length):
            if self._states[place] == STEM:
                self._table[self.slots[self.rows[first] + place - first], STEM] -= 1
            if self._states[place] >= 0:
                self._states[place], first = -1, place + 1

    @cython.cfunc
    @cython.exceptval(check=False)
    @cython.initializedcheck(False)
    def _weigh(self, start: cython.int, length: cython.int) -> cython.void:
        """The forward pass."""
        i: cython.int
        j: cython.int
        state: cython.int
        earlier: cython.int
        # Fetched in a loop of their own, so that the waits for memory overlap.
        slots: cython.p_int = cython.address(self.slots[self.rows[start]])
        known: cython.p_float = cython.address(self.fetched[0, 0])
        for i in range(length * (length + 1) // 2):
            memcpy(known + 4 * i, cython.address(self._table[slots[i], 0]), 4 * cython.sizeof(cython.float))
        memset(cython.address(self.forward[0, 0]), 0, 4 * (length + 1) * cython.sizeof(cython.double))
        for i in range(length):
            self.reach[i] = i
            cut: cython.double = 2 * self.prior[start + i - 1] if i else 1
            if not cut:
                continue
            entering: cython.p_double = cython.address(self.entering[i, 0])
            for state in range(4):
                total: cython.double = 0 if i else self.transitions[STATES, state]
                for earlier in range(3):
                    total += self.forward[i, earlier] * self.transitions[earlier, state]
                entering[state] = cut * total

            known = cython.address(self.fetched[self.rows[start + i] - self.rows[start], 0])
            letter: cython.int = self.letters[start + i]
            uncut: cython.double = 1
            as_affix: cython.double = self.letter_shares[letter]
            as_stem: cython.double = self.first[letter]
            for j in range(i + 1, length + 1):
                new: cython.p_double = cython.address(self.new_morph[j - i, 0])
                emission: cython.p_double = cython.address(self.emissions[i, j, 0])
                forward: cython.p_double = cython.address(self.forward[j, 0])
                uses: cython.double = min(max(known[1] - self.stem_discount, 0.0), self.stem_cap)
                prefix: cython.double = uncut * (known[0] + as_affix * new[0])
                stem: cython.double = uncut * (uses * self.old_stem[j - i] + as_stem * self.last[letter] * new[1])
                suffix: cython.double = uncut * (known[2] + as_affix * new[2])
                ending: cython.double = uncut * (known[3] + as_affix * new[3])
                emission[0], emission[1], emission[2], emission[3] = prefix, stem, suffix, ending
                forward[0] += entering[0] * prefix
                forward[1] += entering[1] * stem
                forward[2] += entering[2] * suffix
                forward[3] += entering[3] * ending
                known += 4
                self.reach[i] = j
                uncut *= 2 - 2 * self.prior[start + j - 1]
                if j == length or not uncut:
                    break
                as_stem *= self.following[self.classes[letter], self.letters[start + j]]
                letter = self.letters[start + j]
                as_affix *= self.letter_shares[letter]

    @cython.cfunc
    @cython.exceptval(check=False)
    @cython.initializedcheck(False)
    def _add_chances(self, start: cython.int, length: cython.int, chances: cython.p_float) -> cython.void:
        """The backward pass."""
        i: cython.int
        j: cython.int
        state: cython.int
        later: cython.int
        total: cython.double = 0
        for state in range(4):
            self.backward[length, state] = self.transitions[state, STATES]
            total += self.forward[length, state] * self.backward[length, state]
        for i in range(length - 1 if total else 0, 0, -1):
            for state in range(4):
                self.backward[i, state] = 0
            for later in range(4):
                rest: cython.double = 0
                for j in range(i + 1, self.reach[i] + 1):
                    rest += self.emissions[i, j, later] * self.backward[j, later]
                for state in range(4):
                    self.backward[i, state] += 2 * self.prior[start + i - 1] * self.transitions[state, later] * rest
            for state in range(4):
                chances[i - 1] += self.forward[i, state] * self.backward[i, state] / total

    @cython.cfunc
    @cython.exceptval(check=False)
    @cython.initializedcheck(False)
    def _draw(self, start: cython.int, end: cython.int, dice: cython.p_float) -> cython.void:
        """From the last morph to the first: its state, then where it starts."""
        options: cython.p_double = cython.address(self.backward[0, 0])
        state: cython.int = STATES
        i: cython.int
        while end:
            for i in range(4):
                options[i] = self.forward[end, i] * self.transitions[i, state]
            state = _choice(options, 4, dice[2 * end - 1] if dice else -1)
            for i in range(end):
                options[i] = self.entering[i, state] * self.emissions[i, end, state] if self.reach[i] >= end else 0
            i = _choice(options, end, dice[2 * end - 2] if dice else -1)
            self._states[start + end - 1] = state
            if state == STEM:
                self._table[self.slots[self.rows[start + i] + end - i - 1], STEM] += 1
            end = i


@cython.cfunc
@cython.exceptval(check=False)
def _choice(options: cython.p_double, count: cython.int, die: cython.double) -> cython.int:
    """An index in proportion to the options, or the greatest option's if the die is negative."""
    i: cython.int
    best: cython.int = 0
    left: cython.double = 0
    for i in range(count):
        left += options[i] * die
        if options[i] > options[best]:
            best = i
    for i in range(count if die >= 0 else 0):
        left -= options[i]
        if left < 0:
            return i
    return best
