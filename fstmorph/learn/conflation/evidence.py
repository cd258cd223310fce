"""How likely the two words of each link are to be forms of one word. The clues add up as log odds."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fstmorph.learn.conflation.links import Links
from fstmorph.learn.signatures.strings import sums_by

PRIOR = 4.9
# What a unit of each clue is worth. One set serves every language.
WEIGHTS = {
    "rule is common": 0.5,
    "rule is reliable": 0.35,
    "stem is short": -4.0,
    "change is inside": 0.5,
    "change is on the lesser side": -1.7,
    "counts go together": 3.0,
    "counts go together on the lesser side": 8.0,
    "capitals differ": -3.5,
    "meanings are alike": 3.0,
    "rule keeps meaning": 4.0,
    "uses are alike": 1.0,
    "uses fit the rule": 4.5,
    "signatures agree": 0.3,
    "morphs agree": 0.2,
    "given morphs agree": 4.0,
}
# Rows of vectors are compared in batches, to bound memory.
BATCH = 100_000


class Vectors(NamedTuple):
    """A row for each word: from the words near it, and from those just beside it."""

    meaning: np.ndarray
    use: np.ndarray


def form_clues(
    links: Links, counts: np.ndarray, capitalised: np.ndarray, prefixes_are_main: bool
) -> dict[str, np.ndarray]:
    on_lesser_side = links.changes_prefix & (not prefixes_are_main)
    together = _correlation(links, np.log(counts))
    return {
        "rule is common": np.log(links.support / links.support.max()),
        "rule is reliable": np.log(links.reliability),
        "stem is short": 1 / links.stem_length,
        "change is inside": links.changes_inside,
        "change is on the lesser side": on_lesser_side,
        "counts go together": together,
        "counts go together on the lesser side": together * on_lesser_side,
        "capitals differ": np.abs(capitalised[links.one] - capitalised[links.other]),
    }


def context_clues(links: Links, counts: np.ndarray, vectors: Vectors) -> dict[str, np.ndarray]:
    # Rare words look less alike, so a pair is compared with others that are as rare.
    band = np.minimum(1.5 * np.log(np.minimum(counts[links.one], counts[links.other])), 7).astype(np.intp)
    trust = links.genuine * links.support
    likeness = (_dots(rows, links.one, rows, links.other) for rows in vectors)
    meaning, use = (values - sums_by(band, values * trust) / sums_by(band, trust) for values in likeness)
    fit = _fit(links, links.one, vectors.use) + _fit(links, links.other, vectors.use)
    return {
        "meanings are alike": meaning,
        "rule keeps meaning": _rule_mean(links, meaning, doubt=5),
        "uses are alike": use,
        "uses fit the rule": fit - _rule_mean(links, fit),
    }


def agreement(links: Links, stems: Sequence[Hashable | None]) -> np.ndarray:
    """1 where both words have the same stem, -1 where they have different ones, and 0 where one has None."""
    numbers = {stem: number for number, stem in enumerate(dict.fromkeys([None, *stems]))}
    numbered = np.array([numbers[stem] for stem in stems])
    one, other = numbered[links.one], numbered[links.other]
    return np.where(one == other, 1, -1) * (one * other > 0)


def worth(clues: dict[str, np.ndarray]) -> np.ndarray:
    return sum((WEIGHTS[name] * values for name, values in clues.items()), np.array(0.0))


def _correlation(links: Links, log_counts: np.ndarray) -> np.ndarray:
    """Of the two counts over each rule's pairs, beyond what is usual. A common word is common in all its forms."""
    one, other = (values - _rule_mean(links, values) for values in (log_counts[links.one], log_counts[links.other]))
    joint = sums_by(links.rule, links.genuine * one * other)
    spreads = np.sqrt(sums_by(links.rule, links.genuine * one**2) * sums_by(links.rule, links.genuine * other**2))
    usual = np.average(joint / (spreads + 8), weights=links.genuine * links.support)
    return (joint + 4 * usual) / (spreads + 8) - usual


def _fit(links: Links, words: np.ndarray, use: np.ndarray) -> np.ndarray:
    """How like each word is to the others on its side of the rule: `car` is unlike the verbs that take `-ed`."""
    totals = csr_array((links.genuine.astype(np.float32), (links.rule, words)), (links.rule.max() + 1, len(use))) @ use
    own = links.genuine * (np.count_nonzero(use, axis=1) > 0)[words]
    return (_dots(totals, links.rule, use, words) - own) / (links.support + 2)


def _rule_mean(links: Links, values: np.ndarray, doubt: float = 0) -> np.ndarray:
    return sums_by(links.rule, links.genuine * values) / (links.support + doubt)


def _dots(left: np.ndarray, left_rows: np.ndarray, right: np.ndarray, right_rows: np.ndarray) -> np.ndarray:
    batches = (slice(start, start + BATCH) for start in range(0, len(left_rows), BATCH))
    return np.concatenate([np.einsum("ij,ij->i", left[left_rows[rows]], right[right_rows[rows]]) for rows in batches])
