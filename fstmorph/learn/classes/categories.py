"""Collapses the signatures of one category, and aligns their patterns.

    Ø    -s    -ed   -ing        Words with `-es` here fall into the same classes as those with `-s` above,
    -e   -es   -ed   -ing        and so on for each column. So both signatures are of one category.

A signature with fewer patterns joins a category if each of its patterns fits a different column.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from fstmorph.core.patterns import Pattern
from fstmorph.learn.signatures import Signature, Signatures

MOST_SIGNATURES = 150
FEWEST_STEMS = 5
# The Bhattacharyya coefficient of two spreads over the word classes, which is 1 where they are equal.
LIKE_ENOUGH = 0.75
SAME_PATTERN_BONUS = 0.1

# A row for each signature, which has None in the columns that it lacks.
Category = list[tuple[Pattern | None, ...]]


def collapse(signatures: Signatures, listed: Sequence[Signature], class_of: Mapping[str, int]) -> list[Category]:
    """The categories that have more than one signature."""
    robust = [found for found in listed[:MOST_SIGNATURES] if len(found.stems) >= FEWEST_STEMS]
    spreads = _spreads(signatures, robust, class_of)
    categories: dict[int, Category] = {}
    for number in sorted(range(len(robust)), key=lambda number: -len(robust[number].patterns)):
        patterns = robust[number].patterns
        fits = []
        for founder, rows in categories.items():
            is_same = np.array([[pattern in column for column in zip(*rows, strict=True)] for pattern in patterns])
            likeness = spreads[number] @ spreads[founder].T + SAME_PATTERN_BONUS * is_same
            own, columns = linear_sum_assignment(likeness, maximize=True)
            if likeness[own, columns].min() >= LIKE_ENOUGH:
                fits.append((likeness[own, columns].mean(), founder, columns.tolist()))
        if fits:
            _, founder, columns = max(fits)
            placed = dict(zip(columns, patterns, strict=True))
            categories[founder].append(tuple(map(placed.get, range(len(spreads[founder])))))
        else:
            categories[number] = [patterns]
    return sorted((rows for rows in categories.values() if len(rows) > 1), key=len, reverse=True)


def _spreads(signatures: Signatures, robust: Sequence[Signature], class_of: Mapping[str, int]) -> list[np.ndarray]:
    """For each pattern of each signature, the square roots of its words' shares of the classes."""
    owners = {stem: number for number, found in enumerate(robust) for stem in found.stems}
    classes = max(class_of.values()) + 1
    tallies: dict[tuple[int, Pattern], np.ndarray] = defaultdict(lambda: np.zeros(classes))
    for word, (stem, pattern) in signatures.parts.items():
        if stem in owners and word in class_of:
            # The class of a rare word is less sure.
            tallies[owners[stem], pattern][class_of[word]] += np.log1p(signatures.counts[word])
    rows = (np.array([tallies[number, pattern] for pattern in found.patterns]) for number, found in enumerate(robust))
    return [np.sqrt(tally / np.maximum(tally.sum(axis=1, keepdims=True), 1e-9)) for tally in rows]
