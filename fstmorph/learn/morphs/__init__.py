"""Morphs from bare words: `unkindly` is the prefix `un`, the stem `kind` and the suffix `ly`."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import Literal

import numpy as np

from fstmorph.core.letters import folded
from fstmorph.learn.morphs.categories import tagged
from fstmorph.learn.morphs.guidance import cut_prior, taught_ends, within
from fstmorph.learn.morphs.model import JOINER, JOINERS, PREFIX, STEM, SUFFIX, Morph, MorphModel, pieces
from fstmorph.learn.morphs.substrings import LONGEST_WORD, Substrings, spans
from fstmorph.learn.morphs.vote import combined_votes, elected, recursive_votes

__all__ = ["JOINER", "PREFIX", "STEM", "SUFFIX", "Method", "Morph", "MorphModel", "learn_morphs"]

Method = Literal["vote", "recursive", "hints"]


def learn_morphs(
    counts: Mapping[str, int],
    given: Mapping[str, tuple[str, ...]] | None = None,
    headwords: Iterable[str] = (),
    hints: Mapping[str, tuple[int, ...]] | None = None,
    method: Method = "vote",
) -> MorphModel:
    """Segment the counted words, the `given` ones and the `headwords`. The same input gives the same model.

    `hints` are another learner's cuts, as offsets into lower-case words. The method "recursive" is Creutz and Lagus's
    alone, and "hints" takes the hinted cuts alone. Given segmentations always stay as they are.
    """
    given = given or {}
    random = np.random.default_rng(0)
    # Where `Wachstube` and `wachstube` differ, the one in lower case comes last and stands for all spellings.
    taught = {
        folded(word): list(accumulate(map(len, given[word])))
        for word in sorted(given, key=lambda word: (word == folded(word), word))
        if 0 < len(word) <= LONGEST_WORD
    }
    lemmas = {folded(word) for word in headwords}
    totals = _totals(counts, lemmas)
    words = [*taught, *(word for word in _commonest_first(totals, random) if word not in taught)]
    model = MorphModel({})
    if words:
        substrings = Substrings(words)
        prior, hinted = cut_prior(substrings, lemmas), substrings.marked(hints or {})
        if method == "vote":
            votes = combined_votes(substrings, prior, hinted, random)
            ends = elected(substrings, prior, votes, np.array([totals.get(word, 1) for word in words], float))
        else:
            votes = recursive_votes(substrings, prior, random) if method == "recursive" else np.maximum(hinted, prior)
            ends = within(prior, votes > 0.5)
        if taught:
            ends = taught_ends(substrings, taught, prior, ends, votes)
        model = _model(substrings, ends, random)
    for word, morphs in given.items():
        if tuple(morph.text for morph in model.segment(word)) != morphs:
            model.words[word] = tuple(Morph(morph, STEM) for morph in morphs)
    return model


def _totals(counts: Mapping[str, int], lemmas: Iterable[str]) -> dict[str, int]:
    """The counts of the words' pieces, in lower case."""
    totals: dict[str, int] = {}
    for word, count in chain(counts.items(), ((lemma, 1) for lemma in lemmas)):
        for piece in pieces(folded(word)):
            totals[piece] = totals.get(piece, 0) + count
    return totals


def _commonest_first(totals: Mapping[str, int], random: np.random.Generator) -> list[str]:
    """Ties are shuffled, so that the start of a sorted list is no more than a sample."""
    words = sorted(word for word in totals if len(word) <= LONGEST_WORD and word not in JOINERS)
    return sorted((words[i] for i in random.permutation(len(words)).tolist()), key=totals.__getitem__, reverse=True)


def _model(substrings: Substrings, ends: np.ndarray, random: np.random.Generator) -> MorphModel:
    firsts, lasts = spans(ends)

    @cache
    def shared(text: str, category: str) -> Morph:
        return Morph(text, JOINER if text in JOINERS else category)

    morphs = [
        shared(substrings.text[first : last + 1], category)
        for first, last, category in zip(firsts.tolist(), lasts.tolist(), tagged(substrings, ends, random), strict=True)
    ]
    bounds = pairwise(np.searchsorted(firsts, substrings.starts).tolist())
    return MorphModel({word: tuple(morphs[a:b]) for word, (a, b) in zip(substrings.words, bounds, strict=True)})
