"""Lets a lexicon read its first letter in either case, so that it can list each word in the case of its lemma.

A form that begins as its lemma does is copied and not rewritten, and that is what lets words share their states.
"""

import numpy as np

from fstmorph.core.fst import Fst

OTHER_CASE_COST = 1.0


def in_either_case(lexicon: Fst) -> Fst:
    """No arc may enter the lexicon's start."""
    arcs = lexicon.arcs[lexicon.arcs["source"] == 0]
    has_case = np.array([_swapped(symbol) != symbol for symbol in lexicon.symbols])
    arcs = arcs[has_case[arcs["input"]]]
    letters = [_swapped(lexicon.symbols[number]) for number in arcs["input"]]
    numbers = {symbol: number for number, symbol in enumerate(dict.fromkeys([*lexicon.symbols, *letters]))}
    arcs["input"] = [numbers[letter] for letter in letters]
    arcs["weight"] += OTHER_CASE_COST
    return Fst(tuple(numbers), np.concatenate([lexicon.arcs, arcs]), lexicon.finals)


def cased_like(model: str, word: str) -> str:
    """The word with its first letter in the case of the model's, if `in_either_case` can undo that."""
    return word if word[0].isupper() == model[0].isupper() else _swapped(word[0]) + word[1:]


def _swapped(letter: str) -> str:
    other = letter.swapcase()
    return other if len(other) == 1 and other.swapcase() == letter else letter
