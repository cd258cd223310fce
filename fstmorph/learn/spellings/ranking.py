"""Learns how much each clue counts, from the candidates for words that the units were not learned from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from fstmorph.core.spellings import FEATURE_COUNT, SpellingModel
from fstmorph.learn.optimise import choice_loss, train

PENALTY = 5.0
ITERATIONS = 60


class Example(NamedTuple):
    """Each candidate's clues as floats and features as shorts, and the number of the right candidate."""

    candidates: Sequence[tuple[bytes, bytes]]
    right: int


def with_weights(model: SpellingModel, examples: Sequence[Example], names: Sequence[str]) -> SpellingModel:
    """The weights start from the model's own, and stay near them if there are few examples."""
    if not examples:
        return model
    sizes = np.array([len(example.candidates) for example in examples])
    starts = np.cumsum(sizes) - sizes
    clue_rows, feature_rows = zip(*(row for example in examples for row in example.candidates), strict=True)
    clues = np.frombuffer(b"".join(clue_rows), np.float32).reshape(-1, len(names)).astype(float)
    columns = np.frombuffer(b"".join(feature_rows), np.uint16).astype(np.int32)
    ends = np.cumsum([0, *map(len, feature_rows)]) // 2
    features = csr_array((np.ones(len(columns)), columns, ends), shape=(len(clues), FEATURE_COUNT))
    rows = csr_array(hstack([csr_array(clues), features]))
    # Only what sets the candidates apart matters, and that is far less.
    rows = rows - rows[np.repeat(starts, sizes)]
    used = np.unique(rows.indices)

    first = np.array([model.weights.get(name, 0) for name in names])
    first_costs = clues @ first
    loss = choice_loss(starts, starts + [example.right for example in examples])
    weights = np.zeros(rows.shape[1])
    weights[used] = -train(rows[:, used], lambda scores: loss(scores - first_costs), PENALTY, ITERATIONS)
    return model._replace(
        weights=dict(zip(names, (first + weights[: len(names)]).tolist(), strict=True)),
        feature_weights=weights[len(names) :].astype(np.float32).tobytes(),
    )
