"""Creutz and Lagus's categories: a hidden Markov model over morphs, in which a word is (prefix* stem suffix*)+.

Affixes come from short lists. Stems come from an open one: an old stem by its count, a new one by a gamma prior on its
length and by letter bigrams. Each sweep draws every word's morphs anew, and the lists close a little more.
"""

from typing import NamedTuple

import numpy as np

from fstmorph.learn.morphs.lattice import (
    EDGE,
    ENDING_STATE,
    NO_END,
    PREFIX_STATE,
    STEM_DISCOUNT,
    STEM_STATE,
    SUFFIX_STATE,
    Lattice,
)
from fstmorph.learn.morphs.model import PREFIX, STEM, SUFFIX
from fstmorph.learn.morphs.substrings import LONGEST_WORD, Substrings, spans

CATEGORIES = {PREFIX_STATE: PREFIX, STEM_STATE: STEM, SUFFIX_STATE: SUFFIX, ENDING_STATE: SUFFIX}
AFFIX_STATES = [PREFIX_STATE, SUFFIX_STATE, ENDING_STATE]
# From the state of each row to that of each column. What is impossible here stays so.
FIRST_TRANSITIONS = np.array(
    [
        [0.2, 0.8, 0, 0, 0],
        [0.01, 0.01, 0.4, 0.4, 0.2],
        [0.01, 0.01, 0.3, 0.7, 0],
        [0, 0, 0, 0, 1],
        [0.5, 0.5, 0, 0, 0],
    ]
)
LENGTHS = np.arange(LONGEST_WORD + 1)
# Stems are measured in nats, so that four Latin letters and two Chinese characters are about as long.
USUAL_STEM_NATS, SHORTEST_STEM_NATS = 12.5, 9.0
STEM_LENGTH_SHAPE = 6
TOO_SHORT = 1e-4
STEM_CONCENTRATION = 1000
LETTER_SMOOTHING = 10
# Rarer letters share one context, which keeps the table of bigrams small for any script.
LETTER_CONTEXTS = 100
# The affixes are learned from so many of the commonest words. The rest add stems, and most of the misspellings.
CORE_WORDS = 40_000
TAGGING_SWEEPS = 5
AFFIX_AS_RAREST = 0.1


class Taste(NamedTuple):
    """What a chain prefers. No setting suits every language, so chains of several tastes vote."""

    rarest_affix: float = 0.0002  # As a share of the words.
    openness: float = 0.5  # The weight of unseen affixes at first. It falls to a five-hundredth.
    suffix_letter_cost: float = 0.0  # In nats. It favours `ova t` over `ovat`.
    stem_cap: float = 30  # A stem gains nothing by more uses, which keeps affixes out of the stems.
    new_stem_bonus: float = 1.0
    cut_bonus: float = 1.0
    short_stems: bool = False


class Spelling(NamedTuple):
    """Of new stems: the chance of a letter first, and after each class, and how much likelier it is at the end."""

    first: np.ndarray
    following: np.ndarray
    last: np.ndarray
    classes: np.ndarray


class Weights(NamedTuple):
    """`new_morph` is by length and state, and `old_stem` is the worth of one earlier use, by length."""

    transitions: np.ndarray
    new_morph: np.ndarray
    old_stem: np.ndarray
    stem_cap: float
    spelling: Spelling


def tagged(substrings: Substrings, ends: np.ndarray, random: np.random.Generator) -> list[str]:
    """The category of each morph, where `ends` is 1 at the places that end one and 0 elsewhere."""
    chain = Chain(substrings, Taste(short_stems=True), random)
    chain.start_from(ends)
    chain.learn(ends, TAGGING_SWEEPS)
    return [CATEGORIES[state] for state in chain.best_states(ends)[ends > 0].tolist()]


def core_size(substrings: Substrings) -> int:
    return min(len(substrings.words), CORE_WORDS)


def letter_nats(substrings: Substrings) -> float:
    """The entropy of a letter, taken as no less than in a small alphabet."""
    return max(float(-substrings.letter_shares @ np.log(substrings.letter_shares)), 3.0)


def stem_length_prior(substrings: Substrings) -> np.ndarray:
    scale = USUAL_STEM_NATS / letter_nats(substrings) / STEM_LENGTH_SHAPE
    density = LENGTHS ** (STEM_LENGTH_SHAPE - 1.0) * np.exp(-LENGTHS / scale)
    return density / density.sum() + 1e-9


class Chain:
    """One run of the sampler, which starts knowing only the letters."""

    def __init__(self, substrings: Substrings, taste: Taste, random: np.random.Generator) -> None:
        self.substrings, self.taste, self.random = substrings, taste, random
        self.lattice = Lattice(substrings)
        self._listed = np.zeros(0, np.intc)
        self._lengths = np.repeat(0.5 ** LENGTHS[:, None], EDGE, axis=1)
        self._lengths[:, STEM_STATE] = stem_length_prior(substrings)
        costs = [0, 0, taste.suffix_letter_cost, taste.suffix_letter_cost]
        self._liking = np.exp(-np.outer(LENGTHS - 1, costs))
        self._liking[: round(SHORTEST_STEM_NATS / letter_nats(substrings)) - taste.short_stems, STEM_STATE] = TOO_SHORT

        shares = substrings.letter_shares
        classes = np.minimum(np.argsort(np.argsort(-shares, kind="stable")), LETTER_CONTEXTS).astype(np.intc)
        self._spelling = Spelling(shares, np.tile(shares, (classes.max() + 1, 1)), np.ones(len(shares)), classes)
        self._transitions = FIRST_TRANSITIONS
        self._stem_uses = self._stems = 0.0
        self._openness = 1.0

    def start_from(self, ends: np.ndarray) -> None:
        """Take these morphs of the core. One that is hardly ever the rarest of its word starts as an affix."""
        substrings, words = self.substrings, core_size(self.substrings)
        firsts, lasts = spans(ends[: substrings.starts[words]])
        _, kinds, counts = np.unique(substrings.between(firsts, lasts), return_inverse=True, return_counts=True)
        opening = substrings.before[firsts] == 0
        order = np.arange(len(kinds))
        # For each morph, the index of the rarest in its word.
        ranks = np.minimum.reduceat(counts[kinds] * len(kinds) + order, order[opening])
        rarest = (ranks % len(kinds))[np.cumsum(opening) - 1]
        is_affix = (np.bincount(kinds, rarest == order) < AFFIX_AS_RAREST * counts)[kinds] & (rarest != order)
        suffixes = np.where(substrings.after[lasts], SUFFIX_STATE, ENDING_STATE)
        self.lattice.states[lasts] = np.where(is_affix, np.where(order < rarest, PREFIX_STATE, suffixes), STEM_STATE)
        np.add.at(self.lattice.table[:, STEM_STATE], substrings.slots_between(firsts, lasts)[~is_affix], 1)
        self._estimate(words, 0)

    def learn(self, prior: np.ndarray, sweeps: int) -> None:
        """From the core. `prior` is the chance of a cut after each place, with 0.5 for no opinion."""
        words = core_size(self.substrings)
        for done in range(1, sweeps + 1):
            self._sweep(words, prior, None)
            self._estimate(words, min(1, 1.2 * done / sweeps))

    def cut_chances(self, prior: np.ndarray) -> np.ndarray:
        """For all words, the posterior of a cut after each place."""
        chances = np.zeros(len(prior), np.float32)
        self._sweep(len(self.substrings.words), prior, chances)
        self._estimate(len(self.substrings.words), 1)
        self._sweep(len(self.substrings.words), prior, chances)
        return chances / 2

    def best_states(self, prior: np.ndarray) -> np.ndarray:
        """For all words, the state of the morph that ends at each place, or NO_END."""
        self.lattice.sweep(len(self.substrings.words), self._weights(), prior, None, None)
        return self.lattice.states

    def _sweep(self, words: int, prior: np.ndarray, chances: np.ndarray | None) -> None:
        dice = self.random.random((self.substrings.starts[words], 2), np.float32)
        self.lattice.sweep(words, self._weights(), prior, dice, chances)

    def _weights(self) -> Weights:
        total = self._stem_uses + STEM_CONCENTRATION
        unseen = np.full(EDGE, self._openness)
        unseen[STEM_STATE] = self.taste.new_stem_bonus * (STEM_CONCENTRATION + STEM_DISCOUNT * self._stems) / total
        return Weights(
            self._transitions * self.taste.cut_bonus,
            self._lengths * self._liking * unseen,
            self._liking[:, STEM_STATE] / total,
            self.taste.stem_cap,
            self._spelling,
        )

    def _estimate(self, words: int, closure: float) -> None:
        """Fit all but the stems' counts to the present morphs. The lists of affixes close as `closure` nears 1."""
        table, substrings = self.lattice.table, self.substrings
        firsts, lasts = spans(self.lattice.states[: substrings.starts[words]] != NO_END)
        states, numbers = self.lattice.states[lasts], substrings.between(firsts, lasts)

        earlier = np.where(substrings.before[firsts], np.roll(states, 1), EDGE)
        steps = np.bincount(earlier * (EDGE + 1) + states, minlength=(EDGE + 1) ** 2).reshape(EDGE + 1, -1)
        steps[:, EDGE] = np.bincount(states[substrings.after[lasts] == 0], minlength=EDGE + 1)
        smoothed = (steps + 1 + len(states) / 1000) * (FIRST_TRANSITIONS > 0)
        self._transitions = smoothed / smoothed.sum(axis=1, keepdims=True)

        self._openness = self.taste.openness / 500**closure
        table[self._listed[:, None], AFFIX_STATES] = 0
        listed = []
        for state in AFFIX_STATES:
            chosen = np.flatnonzero(states == state)
            _, example, counts = np.unique(numbers[chosen], return_index=True, return_counts=True)
            kept = np.maximum(counts - 1 - self.taste.rarest_affix * words * min(1, 1.5 * closure), 0)
            first, last = firsts[chosen[example]], lasts[chosen[example]]
            slots = substrings.slots_between(first, last)
            table[slots, state] = kept / max(kept.sum(), 1) * self._liking[last - first + 1, state]
            listed.append(slots)
        self._listed = np.concatenate(listed)

        stems = np.flatnonzero(states == STEM_STATE)
        _, example, counts = np.unique(numbers[stems], return_index=True, return_counts=True)
        self._stem_uses, self._stems = np.minimum(counts, self.taste.stem_cap).sum(), len(counts)
        self._spelling = self._spelling_of(firsts[stems[example]], lasts[stems[example]])

    def _spelling_of(self, firsts: np.ndarray, lasts: np.ndarray) -> Spelling:
        letters, shares, classes = self.substrings.letters, self.substrings.letter_shares, self._spelling.classes

        def distribution(outcomes: np.ndarray, rows: int = 1) -> np.ndarray:
            counts = np.bincount(outcomes, minlength=rows * len(shares)).reshape(rows, -1) + LETTER_SMOOTHING * shares
            return counts / counts.sum(axis=1, keepdims=True)

        steps = lasts - firsts
        later = np.arange(steps.sum()) + np.repeat(firsts + 1 - (np.cumsum(steps) - steps), steps)
        following = distribution(classes[letters[later - 1]] * len(shares) + letters[later], classes.max() + 1)
        last = distribution(letters[lasts]) / distribution(letters[later])
        return Spelling(distribution(letters[firsts])[0], following, last[0], classes)
