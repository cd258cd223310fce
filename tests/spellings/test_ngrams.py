"""The automata that the search walks, read here by their documented layout."""

from collections import Counter
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstmorph.learn.spellings.ngrams import ARC, END, STATE, smoothed, trie

WORDS = st.lists(st.lists(st.integers(1, 4), max_size=6).map(tuple), min_size=1, max_size=30).map(Counter)


def advance(automaton, state, symbol):
    states, arcs = np.frombuffer(automaton.states, STATE), np.frombuffer(automaton.arcs, ARC)
    for arc in arcs[states["first_arc"][state] : states["first_arc"][state + 1]]:
        if arc["symbol"] == symbol:
            return arc["target"], exp(-arc["cost"])
    target, chance = advance(automaton, states["shorter"][state], symbol)
    return target, chance * exp(-states["backoff"][state])


@given(WORDS, st.integers(2, 5))
def test_chances_add_up_after_every_context(words, order):
    model, symbols = smoothed(words, order), sorted({END}.union(*words))
    state = 1
    for symbol in [*max(words, key=len), *symbols[:0:-1], END]:
        assert sum(advance(model, state, other)[1] for other in symbols) == pytest.approx(1, 1e-4)
        state, _ = advance(model, state, symbol)


@given(WORDS)
def test_a_trie_gives_each_word_its_share(words):
    model = trie(words)
    for word, count in words.items():
        state, share = 1, 1
        for symbol in *word, END:
            state, chance = advance(model, state, symbol)
            share *= chance
        assert share == pytest.approx(count / words.total(), 1e-4)


def test_context_counts():
    model = smoothed({(1, 2, 3): 5, (4, 2, 1): 5}, 3)
    after_two = advance(model, advance(model, 1, 1)[0], 2)[0]
    assert advance(model, after_two, 3)[1] > 2 * advance(model, after_two, 1)[1]
