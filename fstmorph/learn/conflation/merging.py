"""Merges words into classes by their links. In each round, the classes that are each other's best choice are joined."""

import numpy as np
from scipy.sparse import coo_array

# Two classes are as close as the sum of their links, divided by these powers of the smaller and the larger size. With
# 1 and 1 that would be the mean link, which is too strict: in a large paradigm most pairs have no rule of their own.
SMALLER_POWER, LARGER_POWER = 0.85, 0.6
CLOSE_ENOUGH = 0.35


def merged(
    classes: np.ndarray, one: np.ndarray, other: np.ndarray, weights: np.ndarray, has_head: np.ndarray
) -> np.ndarray:
    """Each word's class, starting from `classes`, which are numbers of words. Two that have a head stay apart."""
    count = len(classes)
    has_head = np.bincount(classes, has_head, count) > 0
    one, other, weights = _strongest(np.minimum(one, other), np.maximum(one, other), weights, count)
    renamed = classes
    while True:
        one, other = renamed[one], renamed[other]
        is_open = (one != other) & ~(has_head[one] & has_head[other])
        ends = np.minimum(one, other)[is_open], np.maximum(one, other)[is_open]
        summed = coo_array((weights[is_open], ends), (count, count)).tocsr().tocoo()
        one, other, weights = summed.row, summed.col, summed.data
        sizes = np.bincount(classes, minlength=count)
        smaller, larger = np.minimum(sizes[one], sizes[other]), np.maximum(sizes[one], sizes[other])
        chosen = _mutual_best(one, other, weights / (smaller**SMALLER_POWER * larger**LARGER_POWER), count)
        if not len(chosen):
            return classes
        renamed = np.arange(count)
        renamed[other[chosen]] = one[chosen]
        has_head[one[chosen]] |= has_head[other[chosen]]
        classes = renamed[classes]


def _strongest(one: np.ndarray, other: np.ndarray, weights: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """A pair that several rules link counts once."""
    order = np.argsort(-weights, kind="stable")
    order = order[np.unique((one.astype(np.int64) * count + other)[order], return_index=True)[1]]
    return one[order], other[order], weights[order]


def _mutual_best(one: np.ndarray, other: np.ndarray, closeness: np.ndarray, count: int) -> np.ndarray:
    close = np.flatnonzero(closeness > CLOSE_ENOUGH)
    # Positive floats order as their bits do. The position breaks ties, so that no class is in two chosen pairs.
    closeness = closeness[close].astype(np.float32).view(np.int32).astype(np.int64) << 32 | len(one) - close
    best = np.zeros(count, np.int64)
    np.maximum.at(best, one[close], closeness)
    np.maximum.at(best, other[close], closeness)
    return close[(best[one[close]] == closeness) & (best[other[close]] == closeness)]
