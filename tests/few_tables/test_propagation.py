"""Belief propagation against the sum over every whole table."""

from collections import defaultdict
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstmorph.learn.mrf.propagation import Tree, normalised

STRINGS = ["a", "ab", "ba"]
distributions = st.dictionaries(st.sampled_from(STRINGS), st.floats(0.01, 1), min_size=1).map(normalised)


@st.composite
def trees(draw):
    size = draw(st.integers(1, 5))
    factors = st.fixed_dictionaries(dict.fromkeys(STRINGS, distributions))
    links = {child: (draw(st.integers(0, child - 1)), draw(factors)) for child in range(1, size)}
    return draw(distributions), links, draw(st.dictionaries(st.integers(0, size - 1), st.sampled_from(STRINGS)))


@given(trees())
def test_marginals_are_those_of_brute_force(case):
    prior, links, observed = case
    tree = Tree(0, prior)
    for child, (parent, factor) in links.items():
        tree.link(parent, child, factor.__getitem__)
    for variable, value in observed.items():
        tree.observe(variable, value)

    sums = [defaultdict(float) for _ in range(len(links) + 1)]
    for values in product(STRINGS, repeat=len(sums)):
        if all(values[variable] == value for variable, value in observed.items()):
            weights = [factor[values[parent]].get(values[child], 0) for child, (parent, factor) in links.items()]
            for variable, value in enumerate(values):
                sums[variable][value] += prior.get(values[0], 0) * prod(weights)
    for variable, weights in enumerate(sums):
        assert tree.marginal(variable) == pytest.approx(normalised(weights))


def test_pruning_drops_unlikely_parents():
    tree = Tree("lemma", {"brechen": 0.995, "brichen": 0.005}, least=0.01)
    tree.link("lemma", "I", lambda lemma: {lemma[:-1]: 1.0})
    assert tree.marginal("I") == {"breche": 1.0}
