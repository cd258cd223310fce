"""The learners' vote on each cut.

Each learner ends in a local optimum of its own, with its own mistakes. They agree far more on true cuts than on false.
"""

import numpy as np
from scipy.special import expit

from fstmorph.learn.morphs.categories import Chain, Taste, core_size, stem_length_prior
from fstmorph.learn.morphs.contexts import fitted_odds
from fstmorph.learn.morphs.endings import with_settled_endings
from fstmorph.learn.morphs.guidance import NO_OPINION, within
from fstmorph.learn.morphs.splits import recursive_cuts
from fstmorph.learn.morphs.substrings import Substrings, spans
from fstmorph.progress import counted

TASTES = (
    Taste(short_stems=True),
    Taste(rarest_affix=0.001, openness=0.05, suffix_letter_cost=1.5, stem_cap=np.inf),
    Taste(new_stem_bonus=50, cut_bonus=2, suffix_letter_cost=0.3),
    Taste(new_stem_bonus=10, cut_bonus=1.5),
)
SWEEPS = 10
# Each taste runs until it has seen about so many words, which steadies a small vocabulary at little cost.
WORDS_PER_TASTE, MOST_ROUNDS = 40_000, 4
HINT_SHARE = 0.13
PRIOR_SHARE = 0.6
ENOUGH_VOTES = 0.4
OWN_MORPH_ODDS, FEWEST_TOKENS, RAREST_WORD = 3, 3, 1e-5
SMOOTHING_EXAMPLES, SMOOTHING_PENALTY, SMOOTHING_ITERATIONS = 100_000, 3.0, 15


def recursive_votes(substrings: Substrings, prior: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Creutz and Lagus alone: recursive splits, which get categories, and are then mended by them."""
    ends = recursive_cuts(substrings, core_size(substrings), stem_length_prior(substrings), random)
    chain = Chain(substrings, Taste(), random)
    chain.start_from(within(prior, ends))
    chain.learn(prior, SWEEPS)
    return chain.cut_chances(prior)


def combined_votes(
    substrings: Substrings, prior: np.ndarray, hinted: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """For each place, the support for a cut after it, from 0 to 1."""
    tastes = TASTES * min(max(WORDS_PER_TASTE // len(substrings.words), 1), MOST_ROUNDS)
    votes = np.zeros(len(prior), np.float32)
    for taste in counted(tastes, "Sampling morphs"):
        chain = Chain(substrings, taste, random)
        chain.learn(prior, SWEEPS)
        votes += chain.cut_chances(prior) / len(tastes)
    votes += (recursive_votes(substrings, prior, random) - votes) / (len(TASTES) + 1)
    if hinted.any():
        votes += HINT_SHARE * (hinted - votes)
    votes = np.clip(votes + PRIOR_SHARE * (prior - NO_OPINION), 0, 1)

    examples = np.flatnonzero(substrings.after)[:SMOOTHING_EXAMPLES]
    odds = fitted_odds(substrings, examples, votes, np.zeros(len(votes)), [], SMOOTHING_PENALTY, SMOOTHING_ITERATIONS)
    return (votes + expit(odds)) / 2


def elected(substrings: Substrings, prior: np.ndarray, votes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each place, 1 if a morph ends there. `counts` are those of the words in the text."""
    ends = with_settled_endings(substrings, within(prior, votes > ENOUGH_VOTES), votes)
    return within(prior, ends * np.repeat(~_have_own_morph(substrings, ends, counts), np.diff(substrings.starts)))


def _have_own_morph(substrings: Substrings, ends: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Which words are far commoner than all others with one of their morphs. `this` is not built from a `thi`."""
    firsts, lasts = spans(ends)
    openings = np.searchsorted(firsts, substrings.starts)
    morphs = substrings.between(firsts, lasts)
    tokens = np.bincount(morphs, np.repeat(counts, np.diff(openings)))[morphs]
    others = np.minimum.reduceat(tokens, openings[:-1]) - counts
    return counts > OWN_MORPH_ODDS * (others + FEWEST_TOKENS + RAREST_WORD * counts.sum())
