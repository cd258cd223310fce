"""A joint n-gram model of letters and their sounds, with modified Kneser-Ney smoothing, as rows that add up.

It remembers how a stem was pronounced where the trained rows only lean, and it weighs a sound by the letters that
follow. An n-gram's weight is what it adds to the log probability under the next shorter one, together with the cost
of backing off from it, which every next letter pays. So a word's log probability is the sum over all its n-grams.
"""

import numpy as np

from fstmorph.core.sound_search import MAX_SOUNDS
from fstmorph.learn.discounts import estimated_discounts
from fstmorph.learn.sounds.spelled import Spelled

# Discounts a little above the estimates suit the choice among sounds better than they do the prediction of letters.
DISCOUNT_FACTOR = 1.15


def ngram_rows(words: Spelled, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Keys and their rows. `keys[n]` has for each place that of its letter after n letters with their sounds."""
    pairs = words.letters.astype(np.int64) * MAX_SOUNDS + words.sounds
    span = int(pairs.max()) + 1
    # N-gram 0 is the empty one. The edge between two words ends the n-grams of one and starts those of the next.
    ending_at = np.zeros(len(pairs), np.int64)
    levels, count = [], 1
    for order, order_keys in enumerate(keys):
        places = np.flatnonzero(order_keys)
        histories = ending_at[places - 1]
        _, firsts, numbers, counts = np.unique(histories * span + pairs[places], True, True, True)
        at = places[firsts]
        is_longest = keys[order + 1, at] == 0 if order + 1 < len(keys) else np.ones(len(at), bool)
        levels.append((np.arange(len(at)) + count, histories[firsts], ending_at[at], counts, is_longest, at))
        ending_at[places] = numbers + count
        ending_at[0] = ending_at[-1]
        count += len(at)

    continuations = np.bincount(np.concatenate([level[2] for level in levels]), minlength=count)
    probabilities, weights = np.full(count, 1 / len(levels[0][0])), np.zeros(count)
    for ngrams, histories, shorter, counts, is_longest, _ in levels:
        counts = np.where(is_longest, counts, continuations[ngrams]).clip(1)
        discounts = _discounts(counts)
        totals = np.bincount(histories, counts)[histories]
        backoffs = np.bincount(histories, discounts)[histories] / totals
        probabilities[ngrams] = (counts - discounts) / totals + backoffs * probabilities[shorter]
        weights[ngrams] = np.log(probabilities[ngrams] / (backoffs * probabilities[shorter]))
        weights[histories] += np.log(backoffs)

    row_keys, rows = np.unique(np.concatenate([keys[n, level[5]] for n, level in enumerate(levels)]), False, True)
    table = np.zeros((len(row_keys), MAX_SOUNDS), np.float32)
    table[rows, words.sounds[np.concatenate([level[5] for level in levels])]] = weights[1:]
    return row_keys, table


def _discounts(counts: np.ndarray) -> np.ndarray:
    estimates = DISCOUNT_FACTOR * estimated_discounts(counts)
    return estimates.clip(0.3, 0.98 * np.arange(1, 4))[counts.clip(1, 3) - 1]
