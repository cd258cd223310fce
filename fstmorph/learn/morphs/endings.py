"""Divides common endings that the vote left whole, such as Czech `ovat` into `ova t`.

A list of affixes describes the words about as well with `ovat` as with its halves, so few chains cut it. It is cut if
some do, `t` is an ending in its own right, and each half has other partners. German `en` stays, since most final `n`
follow `e`, and so does `keit`, since nothing but `t` follows `kei`.
"""

from collections import Counter

import numpy as np

from fstmorph.learn.morphs.substrings import Substrings, spans

RAREST_ENDING, FEWEST_USES = 0.0002, 5
LEAST_VOTE = 0.1
# All as shares of the whole ending's uses.
LEAST_ALONE, LEAST_ELSEWHERE, LEAST_BRANCHING = 0.3, 1.5, 0.02


def with_divided_endings(substrings: Substrings, ends: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """`ends` says for each place whether a morph ends there."""
    firsts, lasts = spans(ends)
    closing = (substrings.after[lasts] == 0) & (substrings.before[firsts] > 0)
    firsts, lasts = firsts[closing], lasts[closing]
    numbers = substrings.between(firsts, lasts)
    order = np.argsort(numbers, kind="stable")
    _, bounds, counts = np.unique(numbers[order], return_index=True, return_counts=True)
    uses = {
        substrings.text[firsts[order[bound]] : lasts[order[bound]] + 1]: firsts[order[bound : bound + count]]
        for bound, count in zip(bounds.tolist(), counts.tolist(), strict=True)
    }
    as_end: Counter[str] = Counter()
    for ending, places in uses.items():
        as_end.update({ending[start:]: len(places) for start in range(len(ending))})

    ends = ends.copy()
    for ending, places in uses.items():
        if len(places) < max(FEWEST_USES, RAREST_ENDING * len(substrings.words)):
            continue
        for offset in range(1, len(ending)):
            right, cuts = ending[offset:], places + offset - 1
            if (
                len(uses.get(right, ())) > LEAST_ALONE * len(places)
                and as_end[right] > (1 + LEAST_ELSEWHERE) * len(places)
                and votes[cuts].mean() > LEAST_VOTE
                and (substrings.branches[cuts] > 1).mean() > LEAST_BRANCHING
            ):
                ends[cuts] = True
    return ends
