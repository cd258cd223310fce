"""Lets a lexicon read its first letter in another case, so that it can list each word in the case of its lemma.

A form that begins as its lemma does is copied and not rewritten, and that is what lets words share their states.
"""

from collections.abc import Callable

import numpy as np

from fstmorph.core.fst import Fst

OTHER_CASE_COST = 1.0


def with_capitals(lexicon: Fst, cost: float) -> Fst:
    """As at the start of a sentence."""
    return recased(lexicon, str.title, cost, also=True)


def in_either_case(lexicon: Fst) -> Fst:
    return recased(lexicon, _swapped, OTHER_CASE_COST, also=True)


def cased_like(model: str, word: str) -> str:
    """The word with its first letter in the case of the model's, if `in_either_case` can undo that."""
    return word if word[0].isupper() == model[0].isupper() else _swapped(word[0]) + word[1:]


def recased(lexicon: Fst, recase: Callable[[str], str], cost: float, also: bool = False) -> Fst:
    """The words whose first letter has another case, in that case, and `also` all as they are.

    No arc may enter the lexicon's start.
    """
    others = [recase(name) if len(name) == len(recase(name)) == 1 else name for name in lexicon.symbols]
    is_first = lexicon.arcs["source"] == 0
    arcs = lexicon.arcs[is_first & np.not_equal(others, lexicon.symbols)[lexicon.arcs["input"]]]
    letters = [others[number] for number in arcs["input"]]
    numbers = {symbol: number for number, symbol in enumerate(dict.fromkeys([*lexicon.symbols, *sorted(letters)]))}
    arcs["input"] = [numbers[letter] for letter in letters]
    arcs["weight"] += cost
    return Fst(tuple(numbers), np.concatenate([lexicon.arcs[also | ~is_first], arcs]), lexicon.finals)


def _swapped(letter: str) -> str:
    other = letter.swapcase()
    return other if len(other) == 1 and other.swapcase() == letter else letter
