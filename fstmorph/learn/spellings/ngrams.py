"""N-gram models and tries, laid out for the runtime to walk.

A state is a context. Its arcs are the symbols that were seen after it, and for any other symbol it backs off to the
context without its first symbol. State 0 has no context, state 1 is a word's beginning, and symbol 0 its end.
"""

from collections.abc import Mapping
from itertools import chain

import numpy as np

from fstmorph.core.spellings import Automaton
from fstmorph.learn.discounts import estimated_discounts

STATE = np.dtype([("first_arc", "<u4"), ("shorter", "<u4"), ("backoff", "<f4")])
ARC = np.dtype([("symbol", "<u4"), ("target", "<u4"), ("cost", "<f4")])
BEGINNING, END = -1, 0

# How often each string of symbols occurs.
Words = Mapping[tuple[int, ...], int]


def smoothed(words: Words, order: int) -> Automaton:
    """Interpolated Kneser-Ney, with Chen and Goodman's three discounts."""
    grams = _Grams(words, order)
    # Below the highest order, what counts is how many different symbols come before.
    counts = np.bincount(grams.shorter[1:], minlength=len(grams.counts))
    counts = np.where(counts > 0, counts, grams.counts)
    counts[:2] = 0
    chances, spare = np.ones(len(counts)) / (grams.ends[0] - 2), np.ones(len(counts))
    for start, end in zip([2, *grams.ends], grams.ends, strict=False):
        here, contexts = counts[start:end], grams.contexts[start:end]
        discounts = _discounts(here)[np.minimum(here, 3) - 1]
        totals = np.bincount(contexts, here)[contexts]
        spare[contexts] = np.bincount(contexts, discounts)[contexts] / totals
        chances[start:end] = (here - discounts) / totals + spare[contexts] * chances[grams.shorter[start:end]]
    return grams.automaton(chances, spare)


def trie(words: Words) -> Automaton:
    """Along a word's path, the costs add up to -ln of its share of the words."""
    grams = _Grams(words, max(map(len, words), default=0) + 2, anchored=True)
    return grams.automaton(grams.counts / grams.counts[grams.contexts], np.ones(len(grams.counts)))


def _discounts(counts: np.ndarray) -> np.ndarray:
    # The estimates are made for a language's whole text. A list of spellings is less like the next word.
    return np.clip(1.1 * estimated_discounts(counts), 0.5, [0.97, 1.9, 2.8])


class _Grams:
    """The n-grams, numbered by length, context and last symbol. `ends` has the number after each length's last."""

    def __init__(self, words: Words, order: int, anchored: bool = False) -> None:
        lengths = np.array([len(word) + 2 for word in words] or [2])
        firsts = np.cumsum(lengths) - lengths
        text = np.full(lengths.sum(), END)
        inner = np.ones(len(text), bool)
        inner[firsts] = inner[firsts + lengths - 1] = False
        text[inner], text[firsts] = np.fromiter(chain.from_iterable(words), np.int64), BEGINNING
        times = np.repeat(list(words.values()) or [1], lengths)
        width = text.max() + 2

        columns = [np.array([[0], [0], [END], [1]])]
        self.ends: list[int] = []
        # For each place where an n-gram of this length ends, the numbers of its context and of its tail.
        places = firsts if anchored else np.arange(len(text))
        contexts = numbers = np.zeros(len(text), np.int64)
        contexts = contexts[places]
        count = 1
        for _ in range(order):
            keys, found = np.unique(contexts * width + text[places] + 1, return_inverse=True)
            counts = np.bincount(found, times[places]).astype(np.int64)
            shorter = np.empty(len(keys), np.int64)
            shorter[found] = numbers[places]
            columns.append(np.array([keys // width, shorter, keys % width - 1, counts]))
            numbers[places] = count + found
            count += len(keys)
            self.ends.append(count)
            places = places[text[places] != END] + 1
            contexts = numbers[places - 1]
        self.contexts, self.shorter, self.symbols, self.counts = np.concatenate(columns, axis=1)

    def automaton(self, chances: np.ndarray, spare: np.ndarray) -> Automaton:
        is_state = np.zeros(len(chances), bool)
        is_state[self.contexts] = True
        numbers = np.cumsum(is_state) - 1
        reached = np.arange(len(chances))
        while not is_state[reached].all():
            reached = np.where(is_state[reached], reached, self.shorter[reached])
        arcs = np.empty(len(chances) - 2, ARC)
        arcs["symbol"], arcs["target"], arcs["cost"] = self.symbols[2:], numbers[reached[2:]], -np.log(chances[2:])
        states = np.zeros(is_state.sum() + 1, STATE)
        states["first_arc"] = np.searchsorted(numbers[self.contexts[2:]], np.arange(len(states)))
        states["shorter"][:-1], states["backoff"][:-1] = numbers[self.shorter[is_state]], -np.log(spare[is_state])
        return Automaton(states.tobytes(), arcs.tobytes())
