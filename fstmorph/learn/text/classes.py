"""Ties the zones of a table together: a lexeme that changes its vowel in one tends to do so in certain others.

`sang` makes `gesungen` and `sänge` likely. And `sach` is no past of `suchen` so long as `gesucht` and `suchten` stand.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from fstmorph.learn.mrf.links import Links
from fstmorph.learn.mrf.zones import Zone

# The chance of a new vowel in one zone of a lexeme that otherwise has none.
STRAY = 1e-5
SMOOTHING = 0.3


class StemClass(NamedTuple):
    """`odds[zone][whether its vowel changes]` is the log of how much likelier that is in this class than overall."""

    log_probability: float
    odds: Sequence[Sequence[float]]


def find_classes(zones: Sequence[Zone], links: Links) -> list[StemClass]:
    """The class that keeps its vowel, and the one that changes it somewhere."""
    changing = np.array([links.changing(zone.head) for zone in zones])
    members = changing.any(axis=0)
    share = (members.sum() + 1) / (members.size + 2)
    within = (changing.sum(axis=1) + SMOOTHING) / (members.sum() + 2 * SMOOTHING)
    overall = share * within + (1 - share) * STRAY
    return [
        StemClass(log(prior), np.log(np.column_stack([(1 - chances) / (1 - overall), chances / overall])).tolist())
        for prior, chances in ((1 - share, np.full(len(zones), STRAY)), (share, within))
    ]
