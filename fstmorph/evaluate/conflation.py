"""Scores classes of related words against true ones. Words that are in no true class are left out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations
from math import comb

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from fstmorph.evaluate.overlap import Overlap

Classes = Sequence[Collection[str]]


def pair_scores(found: Classes, gold: Classes) -> Overlap:
    """Over the pairs of words that share a class. A word may be in several true classes, and in one that is found."""
    homes = _homes(gold)
    class_of = {word: number for number, words in enumerate(found) for word in words if word in homes}
    true = {pair for words in gold for pair in combinations(sorted(set(words)), 2)}
    right = sum(one in class_of and class_of[one] == class_of.get(other) for one, other in true)
    return Overlap(right, sum(comb(size, 2) for size in Counter(class_of.values()).values()), len(true))


def best_match(found: Classes, gold: Classes) -> Overlap:
    """Over words, once each class is matched with at most one true class so that most words agree."""
    homes = _homes(gold)
    kept = [words for words in (homes.keys() & set(words) for words in found) if words]
    shared = Counter((row, home) for row, words in enumerate(kept) for word in words for home in homes[word])
    right = 0
    if shared:
        # Every class must get a partner, so each has a spare one that shares nothing with it.
        gains = csr_array((np.array(list(shared.values())) + 1.0, np.array(list(shared)).T), (len(kept), len(gold)))
        matches = min_weight_full_bipartite_matching(hstack([gains, eye_array(len(kept))], "csr"), maximize=True)
        right = sum(shared[match] for match in zip(*(side.tolist() for side in matches), strict=True))
    return Overlap(right, sum(map(len, kept)), sum(map(len, homes.values())))


def _homes(gold: Iterable[Collection[str]]) -> dict[str, list[int]]:
    homes = defaultdict(list)
    for number, words in enumerate(gold):
        for word in set(words):
            homes[word].append(number)
    return homes
