"""Morphs from bare words: `unkindly` is the prefix `un`, the stem `kind` and the suffix `ly`.

Each learner ends in its own local optimum, with its own mistakes. They agree far more on true cuts than on false
ones, so they vote.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy.special import expit, logit

from fstmorph.learn.morphs.categories import Chain, Taste, stem_length_prior
from fstmorph.learn.morphs.contexts import fitted_odds
from fstmorph.learn.morphs.endings import with_divided_endings
from fstmorph.learn.morphs.guidance import AFTER_HEADWORD, cut_prior
from fstmorph.learn.morphs.model import JOINER, JOINERS, PREFIX, STEM, SUFFIX, Morph, MorphModel, folded, pieces
from fstmorph.learn.morphs.splits import recursive_cuts
from fstmorph.learn.morphs.substrings import LONGEST_WORD, Substrings, spans
from fstmorph.progress import counted

__all__ = ["JOINER", "PREFIX", "STEM", "SUFFIX", "Morph", "MorphModel", "learn_morphs"]

Method = Literal["vote", "recursive", "hints"]

# The affixes are learned from so many of the commonest words. The rest add stems, and most of the misspellings.
CORE_WORDS = 40_000
SWEEPS, TAGGING_SWEEPS = 10, 5
TASTES = (
    Taste(short_stems=True),
    Taste(suffix_letter_cost=0.5),
    Taste(rarest_affix=0.001, openness=0.05, prefix_letter_cost=0.5, suffix_letter_cost=1, stem_cap=np.inf),
    Taste(new_stem_bonus=10, cut_bonus=1.5),
)
# A small vocabulary gets each taste up to so many times.
MOST_ROUNDS = 4
HINT_SHARE, HEADWORD_VOTE = 0.13, 0.3
ENOUGH_VOTES = 0.4
SMOOTHING_EXAMPLES = 100_000
CATEGORIES = (PREFIX, STEM, SUFFIX, SUFFIX)


def learn_morphs(
    counts: Mapping[str, int],
    given: Mapping[str, tuple[str, ...]] | None = None,
    headwords: Iterable[str] = (),
    hints: Mapping[str, tuple[int, ...]] | None = None,
    method: Method = "vote",
) -> MorphModel:
    """Segment the counted words, the `given` ones and the `headwords`. The same input gives the same model.

    `hints` are another learner's cuts, as offsets into lower-case words. The method "recursive" is Creutz and Lagus's
    alone, and "hints" only finds categories for the hinted cuts. Given segmentations always stay as they are.
    """
    given, hints = given or {}, hints or {}
    random = np.random.default_rng(0)
    taught = {
        folded(word): morphs
        for word, morphs in sorted(given.items(), key=lambda item: item[0] == folded(item[0]))
        if 0 < len(word) <= LONGEST_WORD
    }
    lemmas = {folded(word) for word in headwords}
    words = [*taught, *(word for word in _commonest_first(counts, lemmas, random) if word not in taught)]
    model = MorphModel({})
    if words:
        substrings = Substrings(words)
        prior = cut_prior(substrings, taught, lemmas)
        core = min(len(words), CORE_WORDS)
        if method == "hints":
            ends = substrings.marked(hints)
        elif method == "recursive":
            ends = _recursive_chances(substrings, core, prior, random) > 0.5
        else:
            ends = _voted_ends(substrings, core, prior, substrings.marked(hints), len(taught), random)
        model = _categorised(substrings, core, _within(prior, ends), random)
    for word, morphs in given.items():
        if tuple(morph.text for morph in model.segment(word)) != morphs:
            model.words[word] = tuple(Morph(morph, STEM) for morph in morphs)
    return model


def _commonest_first(counts: Mapping[str, int], lemmas: Iterable[str], random: np.random.Generator) -> list[str]:
    """The pieces of the words, in lower case. Ties are shuffled, so that a sorted list is learned from all letters."""
    totals: Counter[str] = Counter()
    for word, count in [*counts.items(), *((lemma, 1) for lemma in lemmas)]:
        for piece in pieces(folded(word)):
            totals[piece] = totals.get(piece, 0) + count
    words = sorted(word for word in totals if len(word) <= LONGEST_WORD and word not in tuple(JOINERS))
    return sorted((words[i] for i in random.permutation(len(words)).tolist()), key=totals.__getitem__, reverse=True)


def _within(prior: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """These ends as a prior that leaves no choice, but for what is already certain."""
    return np.where((prior == 0) | (prior == 1), prior, ends).astype(np.float32)


def _recursive_chances(substrings: Substrings, core: int, prior: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Recursive splits, which then get categories, and are mended by them."""
    ends = recursive_cuts(substrings, core, stem_length_prior(substrings), random)
    chain = Chain(substrings, Taste(), random)
    chain.learn(core, _within(prior, ends), TAGGING_SWEEPS)
    chain.learn(core, prior, TAGGING_SWEEPS)
    return chain.cut_chances(prior)


def _voted_ends(
    substrings: Substrings, core: int, prior: np.ndarray, hinted: np.ndarray, taught: int, random: np.random.Generator
) -> np.ndarray:
    tastes = TASTES * min(MOST_ROUNDS, CORE_WORDS // core)
    votes = _recursive_chances(substrings, core, prior, random)
    for taste in counted(tastes, "Sampling morphs"):
        chain = Chain(substrings, taste, random)
        chain.learn(core, prior, SWEEPS)
        votes += chain.cut_chances(prior)
    votes /= len(tastes) + 1
    if hinted.any():
        votes += HINT_SHARE * (hinted - votes)
    votes = np.minimum(votes + HEADWORD_VOTE * (prior == np.float32(AFTER_HEADWORD)), 1)

    inner = np.flatnonzero(substrings.after)
    if len(inner):
        examples = inner[:SMOOTHING_EXAMPLES]
        votes = (votes + expit(fitted_odds(substrings, examples, votes, np.zeros(len(votes)), [], 3, 15))) / 2
    ends = with_divided_endings(substrings, _within(prior, votes > ENOUGH_VOTES) > 0, votes)
    return ends


def _categorised(substrings: Substrings, core: int, ends: np.ndarray, random: np.random.Generator) -> MorphModel:
    chain = Chain(substrings, Taste(short_stems=True), random)
    chain.learn(core, ends, TAGGING_SWEEPS)
    firsts, lasts = spans(ends)
    states = chain.best_states(ends)[lasts]
    shared = cache(Morph)
    morphs = [
        shared(substrings.text[first : last + 1], CATEGORIES[state])
        for first, last, state in zip(firsts.tolist(), lasts.tolist(), states.tolist(), strict=True)
    ]
    bounds = pairwise(np.searchsorted(firsts, substrings.starts).tolist())
    return MorphModel({word: tuple(morphs[a:b]) for word, (a, b) in zip(substrings.words, bounds, strict=True)})
