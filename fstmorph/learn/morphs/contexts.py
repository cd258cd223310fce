"""A log-linear model of cuts by the letters around them. It evens out the votes, and learns from given cuts."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from fstmorph.learn.morphs.substrings import Substrings
from fstmorph.learn.optimise import train

# How many letters before and after the cut make up each feature.
WINDOWS = [(1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (0, 3), (0, 5), (1, 1), (2, 1), (1, 2), (2, 2), (1, 3)]
FAR = 6


def fitted_odds(
    substrings: Substrings,
    examples: np.ndarray,
    chances: np.ndarray,
    base: np.ndarray,
    clues: Sequence[np.ndarray],
    penalty: float,
    iterations: int,
) -> np.ndarray:
    """Log odds of a cut after each place: `base`, corrected to fit the `chances` at the places in `examples`.

    Each of the `clues` is one more feature, with a small whole number for each place.
    """
    odds = base.astype(np.float32)
    if not len(examples):
        return odds
    values, columns, width = [], [], 0
    for feature in _features(substrings, examples, clues):
        seen, column = np.unique(feature, return_inverse=True)
        values.append(seen)
        columns.append(column + width)
        width += len(seen)
    cells = np.stack(columns, axis=1).ravel()
    matrix = csr_array((np.ones(len(cells)), cells, np.arange(len(examples) + 1) * len(columns)))
    start, targets = base[examples], chances[examples]

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        sums = start + scores
        return float((np.logaddexp(0, sums) - targets * sums).sum()), expit(sums) - targets

    weights = np.split(train(matrix, loss, penalty, iterations), np.cumsum([len(seen) for seen in values]))
    inner = np.flatnonzero(substrings.after)
    correction = np.zeros(len(inner), np.float32)
    for feature, seen, weight in zip(_features(substrings, inner, clues), values, weights, strict=False):
        by_value = np.zeros(feature.max() + 1, np.float32)
        by_value[seen] = weight
        correction += by_value[feature]
    odds[inner] += correction
    return odds


def _features(substrings: Substrings, places: np.ndarray, clues: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
    before, after = substrings.before[places] + 1, substrings.after[places]
    for left, right in WINDOWS:
        letters = substrings.between(places + 1 - np.minimum(left, before), places + np.minimum(right, after))
        yield 4 * letters + 2 * (before < left) + (after < right)
    position = np.minimum(before, FAR) * (FAR + 1) + np.minimum(after, FAR)
    left_is_word = substrings.is_word[substrings.beginnings[places]]
    right_is_word = substrings.is_word[substrings.between(places + 1, places + after)]
    yield position
    yield 4 * position + 2 * left_is_word + right_is_word
    yield np.minimum(substrings.branches[places], FAR) * (FAR + 1) + np.minimum(before, FAR)
    for clue in clues:
        yield clue[places]
