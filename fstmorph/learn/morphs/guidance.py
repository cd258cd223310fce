"""What the user knows. Headwords make a prior on cuts, and given segmentations correct the learners' result."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import numpy as np
from scipy.special import logit

from fstmorph.learn.morphs.contexts import fitted_odds
from fstmorph.learn.morphs.substrings import Substrings

NO_OPINION = 0.5
AFTER_HEADWORD = 0.95
SHORTEST_HEADWORD = 3
RAREST_ENDING, FEWEST_HEADWORDS = 0.005, 2
SUREST, LEAST_ODDS = 0.03, 0.3
PENALTY, ITERATIONS = 1.0, 50


def cut_prior(substrings: Substrings, headwords: Collection[str]) -> np.ndarray:
    """For each place, the chance of a cut after it. It is 1 at the end of a word, and 0 before an accent."""
    prior = np.full(len(substrings.letters), NO_OPINION, np.float32)
    if headwords:
        prior[substrings.marked(_headword_cuts(substrings.words, headwords))] = AFTER_HEADWORD
    accents = np.array([unicodedata.combining(letter) > 0 for letter in substrings.alphabet])
    prior[:-1][accents[substrings.letters[1:]]] = 0
    prior[substrings.after == 0] = 1
    return prior


def within(prior: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """These ends as a prior that leaves no choice. What was certain stays so."""
    return np.where((prior == 0) | (prior == 1), prior, ends).astype(np.float32)


def taught_ends(
    substrings: Substrings, given: Mapping[str, list[int]], prior: np.ndarray, ends: np.ndarray, votes: np.ndarray
) -> np.ndarray:
    """The given cuts for the first words. For the others, `ends` corrected where they err in the given words."""
    right = substrings.marked(given)
    known = slice(substrings.starts[len(given)])
    base = logit(np.clip((ends + 2 * votes) / 3, SUREST, 1 - SUREST))
    base = np.where(ends > 0, np.maximum(base, LEAST_ODDS), np.minimum(base, -LEAST_ODDS))
    grades = (4 * votes).astype(np.intc) + 5 * (ends > 0)
    clues = [np.zeros_like(grades), grades, 10 * np.roll(grades, 1) + grades, 10 * np.roll(grades, -1) + grades]
    examples = np.flatnonzero(substrings.after[known])
    ends = within(prior, fitted_odds(substrings, examples, right, base, clues, PENALTY, ITERATIONS) > 0)
    ends[known] = right[known]
    return ends


def _headword_cuts(words: Iterable[str], headwords: Collection[str]) -> dict[str, list[int]]:
    """A word that is no headword is likely to be one with an ending, if many headwords take that ending."""
    options = {
        word: [end for end in range(SHORTEST_HEADWORD, len(word)) if word[:end] in headwords]
        for word in words
        if word not in headwords
    }
    endings = Counter(word[end:] for word, ends in options.items() for end in ends)
    least = max(FEWEST_HEADWORDS, RAREST_ENDING * sum(map(bool, options.values())))
    return {word: [end for end in ends if endings[word[end:]] >= least][-1:] for word, ends in options.items()}
