"""What the user knows, as a prior on cuts: given segmentations, and headwords."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate

import numpy as np

from fstmorph.learn.morphs.substrings import Substrings

NO_OPINION = 0.5
AFTER_HEADWORD = 0.95
SHORTEST_HEADWORD = 3
RAREST_ENDING, FEWEST_HEADWORDS = 0.005, 2


def cut_prior(substrings: Substrings, given: Mapping[str, tuple[str, ...]], headwords: Collection[str]) -> np.ndarray:
    """For each place, the chance of a cut after it. The given words come first, and their chances are 0 or 1."""
    prior = np.full(len(substrings.letters), NO_OPINION, np.float32)
    if headwords:
        prior[substrings.marked(_headword_cuts(substrings.words, headwords))] = AFTER_HEADWORD
    accents = np.array([unicodedata.combining(letter) > 0 for letter in substrings.alphabet])
    prior[:-1][accents[substrings.letters[1:]]] = 0
    if given:
        known = slice(substrings.starts[len(given)])
        prior[known] = substrings.marked({word: accumulate(map(len, given[word])) for word in given})[known]
    prior[substrings.after == 0] = 1
    return prior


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
