from itertools import combinations, pairwise

import numpy as np
import pytest
from made_up_languages import circumfixing, tables_of, verbs
from scipy.sparse import csr_array

from fstmorph.learn.optimise import choice_loss, objective, train
from fstmorph.learn.rules.crf import KEEP, Lattices, RuleKind, SemiMarkovCrf


def assert_gradient_is_right(evaluate, size):
    chance = np.random.default_rng(0)
    weights = chance.normal(size=size) / 4
    for direction in chance.normal(size=(10, size)):
        slope = (evaluate(weights + 1e-6 * direction)[0] - evaluate(weights - 1e-6 * direction)[0]) / 2e-6
        assert evaluate(weights)[1] @ direction == pytest.approx(slope, rel=1e-5)


def test_the_gradient_of_a_choice():
    features = csr_array(np.random.default_rng(1).normal(size=(9, 5)))
    assert_gradient_is_right(objective(features, choice_loss(np.array([0, 2, 3]), np.array([1, 2, 7])), 0.3), 5)


def test_training_finds_the_observed_odds():
    features = csr_array(np.tile([[1.0], [0.0]], (4, 1)))
    weights = train(features, choice_loss(np.array([0, 2, 4, 6]), np.array([0, 2, 4, 7])), 1e-6)
    assert weights[0] == pytest.approx(np.log(3), abs=0.01)


def test_the_gradient_of_the_crf():
    crf = SemiMarkovCrf(verbs())
    assert_gradient_is_right(objective(crf.features, crf.loss, 0.1), crf.features.shape[1])


def test_the_lattice_sums_and_searches_all_paths_of_rules_that_do_not_touch():
    shapes = [("", True, False), ("a", True, False), ("a", False, False), ("", False, False), ("ba", False, True)]
    lattices = Lattices(["aaba"], [RuleKind(letters, ("x",), *edges) for letters, *edges in shapes])
    scores = np.random.default_rng(2).normal(size=len(lattices.arcs))
    rules = sorted((*arc[1:], score) for arc, score in zip(lattices.arcs, scores, strict=True) if arc[3] != KEEP)
    keeping = scores[lattices.kinds == KEEP]
    paths = {
        tuple(rule[:3] for rule in path): keeping.sum() + sum(s - keeping[start:end].sum() for start, end, _, s in path)
        for count in range(len(rules) + 1)
        for path in combinations(rules, count)
        if all(one[1] < other[0] for one, other in pairwise(path))
    }
    total, _ = lattices.loss(np.zeros(len(scores), bool))(scores)
    assert total == pytest.approx(np.logaddexp.reduce(list(paths.values())))
    assert tuple(next(lattices.best_rules(scores))) == max(paths, key=paths.get)


def test_the_crf_predicts_whole_tables():
    tables = tables_of(circumfixing, 120)
    unseen = [table for table in tables[100:] if len(table.lemma) <= 5 or "ier" not in table.lemma]
    predicted = SemiMarkovCrf(tables[:100]).predict([table.lemma for table in unseen])
    assert [table.cells["V", "PST"] for table in predicted] == [table.cells["V", "PST"] for table in unseen]
    assert SemiMarkovCrf(verbs()).predict(["ringen"])[0].cells["V", "PTCP"] == ("gerungen",)
