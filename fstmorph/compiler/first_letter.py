"""Lets a lexicon read its first letter in another case, so that it can list each word in the case of its lemma.

A form that begins as its lemma does is copied and not rewritten, and that is what lets words share their states.
"""

from collections.abc import Callable

import numpy as np

from fstmorph.core.fst import Fst

OTHER_CASE_COST = 1.0


def with_capitals(lexicon: Fst, cost: float) -> Fst:
    """As at the start of a sentence."""
    return _also_beginning(lexicon, _capital, cost)


def in_either_case(lexicon: Fst) -> Fst:
    return _also_beginning(lexicon, _swapped, OTHER_CASE_COST)


def cased_like(model: str, word: str) -> str:
    """The word with its first letter in the case of the model's, if `in_either_case` can undo that."""
    return word if word[0].isupper() == model[0].isupper() else _swapped(word[0]) + word[1:]


def _also_beginning(lexicon: Fst, other: Callable[[str], str], cost: float) -> Fst:
    """No arc may enter the lexicon's start."""
    arcs = lexicon.arcs[lexicon.arcs["source"] == 0]
    changes = np.array([other(symbol) != symbol for symbol in lexicon.symbols])
    arcs = arcs[changes[arcs["input"]]]
    letters = [other(lexicon.symbols[number]) for number in arcs["input"]]
    numbers = {symbol: number for number, symbol in enumerate(dict.fromkeys([*lexicon.symbols, *sorted(letters)]))}
    arcs["input"] = [numbers[letter] for letter in letters]
    arcs["weight"] += cost
    return Fst(tuple(numbers), np.concatenate([lexicon.arcs, arcs]), lexicon.finals)


def _capital(letter: str) -> str:
    return letter.title() if len(letter.title()) == 1 else letter


def _swapped(letter: str) -> str:
    other = letter.swapcase()
    return other if len(other) == 1 and other.swapcase() == letter else letter
