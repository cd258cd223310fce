"""Cuts pairs of spellings into units, a grapheme with the letters that it became, and models their sequences.

v  ñ        th  ei  l       `vñ` is `und` by two units. An n-gram model of units knows what a grapheme
u  nd       t   ei  l       becomes in its context, and which modern words are likely, all at once.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from math import log

import numpy as np

from fstmorph.core.spellings import LONGEST_UNIT, LONGEST_WORD, Automata, Automaton, SpellingModel, Unit, graphemes
from fstmorph.learn.sounds.alignment import phone_counts
from fstmorph.learn.spellings.ngrams import ARC, Words, smoothed, trie

Pair = tuple[str, str]
ORDER = 5


def aligned(pairs: Iterable[Pair]) -> dict[Pair, list[Pair]]:
    """Each pair's units. Pairs that are too long or too uneven for the search are left out."""
    pairs = [pair for pair in pairs if all(0 < len(word) <= LONGEST_WORD and "\n" not in word for word in pair)]
    if not pairs:
        return {}
    olds = [graphemes(old) for old, _ in pairs]
    numbers = {grapheme: number for number, grapheme in enumerate(dict.fromkeys(chain.from_iterable(olds)))}
    sizes = iter(
        phone_counts(
            *_end_to_end([[numbers[grapheme] for grapheme in old] for old in olds]),
            *_end_to_end([_codes(modern) for _, modern in pairs]),
        ).tolist()
    )
    alignments = {}
    for pair, old in zip(pairs, olds, strict=True):
        units, start = [], 0
        for grapheme, size in zip(old, sizes, strict=False):
            units.append((grapheme, pair[1][start : start + size]))
            start += size
        if all(len(modern) <= LONGEST_UNIT for _, modern in units):
            alignments[pair] = units
    return alignments


def with_units(model: SpellingModel, alignments: Mapping[Pair, list[Pair]]) -> SpellingModel:
    """Each pair counts once, since the words that are left to the search are rare ones."""
    if not alignments:
        return model
    counts = Counter(chain.from_iterable(alignments.values()))
    numbers = {unit: number for number, unit in enumerate(sorted(counts), 1)}
    words = Counter(tuple([numbers[unit] for unit in units]) for units in alignments.values())
    forward = smoothed(words, ORDER)
    automata = Automata(
        forward=forward,
        backward=smoothed({word[::-1]: count for word, count in words.items()}, ORDER),
        foresight=_foresight(words, numbers),
        targets=trie(Counter(_codes(modern) for _, modern in alignments)),
    )
    olds, moderns = Counter[str](), Counter[str]()
    for (old, modern), count in counts.items():
        olds[old] += count
        moderns[modern] += count
    costs = np.frombuffer(forward.arcs, ARC)["cost"][: len(numbers) + 1].tolist()
    units = [
        Unit(*unit, log((moderns[unit[1]] + 1) / counts[unit]), log((olds[unit[0]] + 1) / counts[unit]), costs[number])
        for unit, number in numbers.items()
    ]
    return model._replace(units=units, novelty=max(costs) - 1, automata=automata)


def _foresight(words: Words, numbers: Mapping[Pair, int]) -> Automaton:
    """A model of each unit after the two graphemes that follow it and its own, in that order."""
    firsts: dict[str, int] = {}
    own = {number: firsts.setdefault(old, number) for (old, _), number in numbers.items()}
    size = len(numbers) + 2
    windows = Counter[tuple[int, ...]]()
    for word in words:
        olds = [*map(own.__getitem__, word), size - 1, size - 1]
        windows.update(zip(olds[2:], olds[1:], olds, word, strict=False))
    return smoothed({(3 * size + c, 2 * size + b, size + a, unit): n for (c, b, a, unit), n in windows.items()}, 4)


def _codes(word: str) -> tuple[int, ...]:
    return tuple(map(ord, word))


def _end_to_end(words: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    return np.fromiter(chain.from_iterable(words), np.intc), np.array([0, *accumulate(map(len, words))], np.intc)
