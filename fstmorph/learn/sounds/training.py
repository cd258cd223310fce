"""Trains the rows of the weighted phonetiser by AdaGrad, to give each letter its sound after the right earlier ones.

There are millions of contexts, too many for L-BFGS in the time. A context gets a row when it first meets an error.
"""

from collections import defaultdict
from itertools import pairwise

import cython
import numpy as np
from cython.cimports.fstmorph.core.sound_search import LANES, MAX_TEMPLATES, ORDER, SOUNDS, Contexts
from cython.cimports.fstmorph.runtime.buffer import prefetch
from cython.cimports.libc.math import expf, sqrtf

from fstmorph.learn.sounds.spelled import Spelled

RATE, SCREEN_RATE = 0.07, 0.3
# A small dictionary is gone through more often, until about so many letters have been seen.
LEAST_EPOCHS, MOST_EPOCHS, LETTERS_TO_SEE = 5, 12, 400_000
# How unlikely the right sound must be for the rows to change, and for new ones to be made.
LEAST_ERROR = cython.declare(cython.float, 0.003)
LEAST_NEW_ERROR = cython.declare(cython.float, 0.15)
MAX_SLOT_BITS = 22


def ngram_keys(contexts: Contexts, words: Spelled) -> np.ndarray:
    """For each order, the key of the n-gram at each letter and at each word's end, or 0 if there is none."""
    letters: cython.const[cython.int][::1] = words.letters
    sounds: cython.const[cython.uchar][::1] = words.sounds
    starts: cython.const[cython.int][::1] = words.starts
    ngrams: cython.ulonglong[:, ::1] = np.zeros((ORDER, len(letters)), np.ulonglong)
    word: cython.Py_ssize_t
    place: cython.Py_ssize_t
    order: cython.Py_ssize_t
    for word in range(len(starts) - 1):
        start: cython.Py_ssize_t = starts[word]
        contexts.set_word(cython.address(letters[start]), starts[word + 1] - start - 1, False)
        for place in range(contexts.length + 1):
            for order in range(contexts.key_ngrams(place, cython.address(sounds[start]))):
                ngrams[order, start + place] = contexts.ngram_keys[order]
    return np.asarray(ngrams)


def trained_rows(
    contexts: Contexts, words: Spelled, sound_counts: list[int], margin: cython.float
) -> tuple[np.ndarray, np.ndarray]:
    """Keys and their rows. The screen learns from all letters, and the other contexts from those it leaves in doubt."""
    trainer: Trainer = Trainer(contexts, len(words.letters))
    letters: cython.const[cython.int][::1] = words.letters
    sounds: cython.const[cython.uchar][::1] = words.sounds
    starts: cython.const[cython.int][::1] = words.starts
    capitals: cython.const[cython.int][::1] = words.capitals
    counts: cython.int[::1] = np.array(sound_counts, np.intc)
    allowed: cython.int[::1] = _right_sounds(words)
    epochs = min(max(LEAST_EPOCHS, LETTERS_TO_SEE // len(letters)), MOST_EPOCHS)
    random = np.random.default_rng(0)
    word: cython.Py_ssize_t
    place: cython.Py_ssize_t
    for epoch in range(epochs):
        rate: cython.float = RATE * (epochs - epoch) / epochs
        screen_rate: cython.float = rate * SCREEN_RATE / RATE
        for word in random.permutation(len(capitals)).tolist():
            start: cython.Py_ssize_t = starts[word]
            contexts.set_word(cython.address(letters[start]), starts[word + 1] - start - 1, capitals[word])
            for place in range(contexts.length):
                right: cython.int = allowed[start + place]
                if not right:
                    continue
                count: cython.int = counts[letters[start + place]]
                contexts.key_screen(place)
                if trainer.learn(0, contexts.screen_end, right, count, screen_rate) < margin:
                    contexts.key_letters(place)
                    contexts.key_history(place, cython.address(sounds[start]))
                    trainer.learn(contexts.screen_end, contexts.count, right, count, rate)
    slots = np.asarray(trainer.slots)
    taken = slots[slots["row"] > 0]
    keys = np.zeros(trainer.row_count, np.uint64)
    keys[taken["row"]] = taken["key"]
    return keys[1:], np.asarray(trainer.rows)[1 : trainer.row_count, :SOUNDS]


def _right_sounds(words: Spelled) -> np.ndarray:
    """For each letter, as bits, the sounds that a variant of its word has after the same earlier ones.

    Any of them will do, so a word with both `n̩` and `ə n` teaches neither. What variants share is taught only once.
    """
    right = np.intc(1) << words.sounds
    letters, sounds = words.letters.tobytes(), words.sounds.tobytes()
    variants = defaultdict(list)
    for (start, end), capital in zip(pairwise(words.starts.tolist()), words.capitals.tolist(), strict=True):
        variants[letters[4 * start : 4 * end], capital].append(range(start, end - 1))
    for of_word in variants.values():
        firsts: dict[bytes, int] = {}
        for places in of_word if len(of_word) > 1 else ():
            for place in places:
                right[place] = 0
                right[firsts.setdefault(sounds[places.start : place], place)] |= 1 << sounds[place]
    return right


Slot = cython.struct(key=cython.ulonglong, row=cython.longlong)


@cython.final
@cython.cclass
class Trainer:
    """Row 0 stays empty. The last lane of a row has the sum of the squared errors that it has met."""

    contexts: Contexts
    slots: Slot[::1]
    shift: cython.int
    rows: cython.float[:, ::1]
    row_count: cython.Py_ssize_t

    def __init__(self, contexts: Contexts, examples: int) -> None:
        self.contexts = contexts
        bits = min((examples * contexts.count + 1).bit_length(), MAX_SLOT_BITS)
        self.shift = 64 - bits
        self.slots = np.zeros(1 << bits, [("key", np.ulonglong), ("row", np.longlong)])
        self.rows = np.zeros((len(self.slots) * 3 // 4 + 1, LANES), np.float32)
        self.row_count = 1

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def slot(self, key: cython.ulonglong) -> cython.pointer[Slot]:
        place: cython.size_t = key >> self.shift
        while self.slots[place].row and self.slots[place].key != key:
            place = (place + 1) & (self.slots.shape[0] - 1)
        return cython.address(self.slots[place])

    @cython.cfunc
    @cython.exceptval(check=False)
    def learn(
        self, first: cython.int, end: cython.int, right: cython.int, sound_count: cython.int, rate: cython.float
    ) -> cython.float:
        """Move the rows of these templates toward the right sounds, and say by how much one led the rest before."""
        keys: cython.p_ulonglong = self.contexts.keys + first
        count: cython.Py_ssize_t = end - first
        rows = cython.declare(cython.p_float[MAX_TEMPLATES])
        slopes = cython.declare(cython.float[LANES])
        empty: cython.p_float = cython.address(self.rows[0, 0])
        row: cython.p_float
        i: cython.Py_ssize_t
        lane: cython.int
        for i in range(count):
            prefetch(cython.address(self.slots[keys[i] >> self.shift]))
        for i in range(count):
            rows[i] = empty + LANES * self.slot(keys[i]).row
            prefetch(rows[i])
        for lane in range(LANES):
            slopes[lane] = 0
        for i in range(count):
            row = rows[i]
            for lane in range(LANES):
                slopes[lane] += row[lane]

        rival: cython.float = -1000
        best: cython.float = -1000
        for lane in range(sound_count):
            if right >> lane & 1:
                best = max(best, slopes[lane])
            else:
                rival = max(rival, slopes[lane])
        lead: cython.float = best - rival
        total: cython.float = 0
        of_right: cython.float = 1e-30
        for lane in range(LANES):
            slopes[lane] = expf(slopes[lane] - max(best, rival)) if lane < sound_count else 0
            total += slopes[lane]
            of_right += slopes[lane] * (right >> lane & 1)
        for lane in range(LANES):
            slopes[lane] *= (right >> lane & 1) / of_right - 1 / total
        error: cython.float = 1 - of_right / total
        for i in range(count if error >= LEAST_ERROR else 0):
            row = rows[i]
            if row == empty:
                if error < LEAST_NEW_ERROR or self.row_count == self.rows.shape[0]:
                    continue
                self.slot(keys[i])[0] = Slot(key=keys[i], row=self.row_count)
                row = empty + LANES * self.row_count
                self.row_count += 1
            squares: cython.float = row[LANES - 1] + error * error
            step: cython.float = rate / sqrtf(1 + squares)
            for lane in range(LANES):
                row[lane] += step * slopes[lane]
            row[LANES - 1] = squares
        return lead
