"""Learns how far the two words before a contested spelling move the odds of its rivals."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from fstmorph.core.antecedents import SLOTS, feature_slots, is_antecedent, word_hashes
from fstmorph.learn.optimise import Loss, choice_loss, train
from fstmorph.learn.spellings.answers import Votes
from fstmorph.learn.spellings.units import Pair

PENALTY = 1.0
ITERATIONS = 20
MOST_EXAMPLES = 300_000
# An occurrence must not be judged by its own vote.
OWN_VOTE = 0.7
# One example in so many is held out.
FOLDS = 8


def antecedent_weights(text: Sequence[Pair], capitals: Sequence[bool], rivals: tuple[Votes, Votes]) -> bytes:
    """`rivals` are those in lower case and those after a capital.

    Empty unless the weights do good on held-out examples, which they do not if the rows were shuffled.
    """
    moderns = {modern for _, modern in text} | {rival for case in rivals for votes in case.values() for rival in votes}
    numbers = {modern: number for number, modern in enumerate({""} | moderns)}
    antecedents = set(filter(is_antecedent, moderns))
    contexts, rights = [], []
    examples: list[dict[str, float]] = []
    earlier = last = ""
    for (old, modern), capital in zip(text, capitals, strict=True):
        if modern in (found := rivals[capital].get(old, {})) and len(examples) < MOST_EXAMPLES:
            contexts.append((numbers[earlier], numbers[last]))
            rights.append(list(found).index(modern))
            examples.append(found)
        if modern in antecedents:
            earlier, last = last, modern
    if len(examples) < FOLDS:
        return b""

    sizes = list(map(len, examples))
    candidates = [numbers[rival] for found in examples for rival in found]
    votes = np.array([count for found in examples for count in found.values()])
    hashes = np.array([word_hashes(modern) for modern in numbers])
    before = hashes[np.repeat(contexts, sizes, axis=0)]
    slots = np.stack(feature_slots(before[:, 0, 0], *before[:, 1].T, *hashes[candidates].T), axis=1)
    row_starts = np.arange(len(slots) + 1) * slots.shape[1]
    features = csr_array((np.ones(slots.size), slots.ravel(), row_starts), (len(slots), SLOTS))
    starts = np.cumsum(sizes) - sizes
    is_right = np.bincount(starts + rights, minlength=len(votes)) > 0
    priors = np.log(np.maximum(votes - OWN_VOTE * is_right, 1e-3))
    is_first = np.bincount(starts, minlength=len(votes)) > 0

    def loss_on(rows: np.ndarray) -> Loss:
        loss, own = choice_loss(np.flatnonzero(is_first[rows]), np.flatnonzero(is_right[rows])), priors[rows]
        return lambda scores: loss(scores + own)

    held = np.repeat(np.arange(len(sizes)) % FOLDS == 0, sizes)
    tried = train(features[~held], loss_on(~held), PENALTY, ITERATIONS // 2)
    if loss_on(held)(features[held] @ tried)[0] >= loss_on(held)(np.zeros(held.sum()))[0]:
        return b""
    return train(features, loss_on(np.ones_like(held)), PENALTY, ITERATIONS).astype(np.float32).tobytes()
