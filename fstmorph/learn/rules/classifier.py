"""A log-linear choice among the patterns that fit a word.

A weight joins a clue in the word, such as `ends in -ling`, to a trait of a pattern. Each pattern is a trait of
its own, and shares other traits with its relatives: `Tag` and `Wind` inflect differently, yet both add `-e` in
the plural, so what is learned from one helps the other. Each kind of vote has a weight too, and so have strange seams.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import block_diag, csr_array, eye_array, hstack

from fstmorph.learn.optimise import choice_loss, train
from fstmorph.learn.rules.patterns import Pattern, letters_of
from fstmorph.learn.rules.tries import longest_suffix
from fstmorph.learn.rules.votes import Vote

PENALTY = 1.0
MARGIN = 3.0
# Tables have slips and exceptions. A word counts as its probability to this power, so one can't bend the weights.
DOUBT = 0.1
HEAD_START = 5.0
# Where more words than this share have a pattern all their own, they are all there is to learn from.
MOST_ALONE = 0.2
ITERATIONS = 60
SHARED_TRAIT = 0.6
WEAKEST_TRAIT = 0.15
SEAM_STRENGTH = 2.0


class Views(NamedTuple):
    """What is seen of some words. `strengths` goes with the columns of `clues`, and all else has a row for a word."""

    words: Sequence[str]
    clues: np.ndarray
    strengths: np.ndarray
    votes: Sequence[Sequence[Vote]]
    strangeness: np.ndarray


class Classifier:
    def __init__(self, patterns: Sequence[Pattern], agreement: np.ndarray, views: Views, answers: np.ndarray) -> None:
        """Learns that each word has the pattern of that number. `agreement` is the share of cells alike in any two."""
        self._agreement = agreement
        self._traits = _traits(patterns)
        needs = [letters_of(pattern) for pattern in patterns]
        self._fitting = {letters: np.array(list(map(letters.endswith, needs))) for letters in {"", *needs}}
        self._known_clues = np.unique(views.clues)
        voters = dict.fromkeys(voter for votes in views.votes for voter, _, _ in votes)
        self._voter_numbers = {voter: number for number, voter in enumerate(voters)}
        self._train(views, answers)

    def probabilities(self, views: Views) -> np.ndarray:
        """A row for each word and a column for each pattern. A row is all zero if no pattern fits."""
        scores = (self._traits @ (self._clues(views) @ self._weights).toarray().T).T
        words, voters, chosen, strengths = self._votes(views)
        exact, spread = (csr_array((strengths * w[voters], (words, chosen)), scores.shape) for w in self._vote_weights)
        scores += exact.toarray() + spread @ self._agreement + self._seam_weight * views.strangeness
        fits = self._fits(views)
        scores[~fits] = -1e9
        masses = np.exp(scores - scores.max(axis=1, keepdims=True), where=fits, out=np.zeros(scores.shape))
        return masses / np.maximum(masses.sum(axis=1, keepdims=True), 1)

    def _train(self, views: Views, answers: np.ndarray) -> None:
        # A row for each word and each pattern that fits it, which is called a rival.
        fits = self._fits(views)
        # Where gaps were filled, a head may have taken letters that the word's own tail needs.
        fits[np.arange(len(answers)), answers] = True
        words, rivals = np.nonzero(fits)
        right = np.flatnonzero(rivals == answers[words])
        choose = choice_loss(np.flatnonzero(np.diff(words, prepend=-1)), right)

        clues = self._clues(views)
        # Only a clue and a trait that were seen together get a weight.
        pairs = csr_array(clues.T @ self._traits[answers])
        pairs.sort_indices()
        features, summing = self._trait_features(clues, pairs, words, rivals)
        others = self._other_features(views, words, rivals)
        features = block_diag([features, eye_array(others.shape[1])], format="csr")
        summing = hstack([summing, others], format="csr")

        # A rival must lose by more, the more cells it would get wrong.
        margins = MARGIN * (1 - self._agreement[answers[words], rivals])
        # A word with a pattern all its own would teach that rare patterns are usually right wherever they fit.
        alone = np.bincount(answers)[answers] == 1
        if alone.mean() < MOST_ALONE:
            margins[right] += HEAD_START * alone

        def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
            _, slopes = choose(summing @ scores + margins)
            trust = np.maximum(slopes[right] + 1, 1e-12) ** DOUBT
            return float((1 - trust).sum()) / DOUBT, summing.T @ (slopes * trust[words])

        weights = train(features, loss, PENALTY, ITERATIONS)
        self._weights = csr_array((weights[: pairs.nnz], pairs.indices, pairs.indptr), pairs.shape)
        self._vote_weights = weights[pairs.nnz : -1].reshape(2, -1)
        self._seam_weight = SEAM_STRENGTH * weights[-1]

    def _trait_features(
        self, clues: csr_array, pairs: csr_array, words: np.ndarray, rivals: np.ndarray
    ) -> tuple[csr_array, csr_array]:
        """Two factors, far smaller than their product: one scores a word's traits, and one sums them for its rivals."""
        had = self._traits[rivals].tocoo()
        needed = np.zeros((clues.shape[0], self._traits.shape[1]), bool)
        needed[words[had.row], had.col] = True
        slots = np.cumsum(needed, dtype=np.int32).reshape(needed.shape) - 1
        summing = csr_array((had.data, (had.row, slots[words[had.row], had.col])), (len(rivals), needed.sum()))

        seen = clues.tocoo()
        numbered = csr_array((np.arange(pairs.nnz, dtype=np.int32), pairs.indices, pairs.indptr), pairs.shape)
        met = numbered[seen.col].tocoo()
        useful = needed[seen.row[met.row], met.col]
        sightings = met.row[useful]
        where = slots[seen.row[sightings], met.col[useful]], met.data[useful]
        return csr_array((seen.data[sightings], where), (needed.sum(), pairs.nnz)), summing

    def _other_features(self, views: Views, words: np.ndarray, rivals: np.ndarray) -> csr_array:
        """Each voter's vote for the rival, its votes for any pattern as far as the two agree, and the rival's seams."""
        voting, voters, chosen, strengths = self._votes(views)
        rivals_of = csr_array((np.ones(len(words), bool), (words, np.arange(len(words)))))
        votes, rows = rivals_of[voting].nonzero()
        blocks = [
            csr_array((strengths[votes] * share, (rows, voters[votes])), (len(rivals), len(self._voter_numbers)))
            for share in (chosen[votes] == rivals[rows], self._agreement[chosen[votes], rivals[rows]])
        ]
        features = hstack([*blocks, csr_array(SEAM_STRENGTH * views.strangeness[words, rivals, None])], format="csr")
        features.eliminate_zeros()
        return features

    def _fits(self, views: Views) -> np.ndarray:
        return np.array([self._fitting[longest_suffix(word, self._fitting)] for word in views.words])

    def _votes(self, views: Views) -> tuple[np.ndarray, ...]:
        """Of each vote: the word's row, the voter's number, the pattern and the strength."""
        found = [
            (row, self._voter_numbers[voter], pattern, strength)
            for row, votes in enumerate(views.votes)
            for voter, pattern, strength in votes
            if voter in self._voter_numbers
        ]
        columns = np.array(found).reshape(-1, 4).T
        return *columns[:3].astype(int), columns[3]

    def _clues(self, views: Views) -> csr_array:
        """A row for each word, and a column for each clue that training has seen."""
        places = np.searchsorted(self._known_clues[:-1], views.clues)
        rows, kinds = np.nonzero(self._known_clues[places] == views.clues)
        shape = len(views.words), len(self._known_clues)
        return csr_array((views.strengths[kinds], (rows, places[rows, kinds])), shape)


def _traits(patterns: Sequence[Pattern]) -> csr_array:
    """A row for each pattern, and a column for each trait.

    In each cell, the whole edit is a trait, and so are its change to the stem and its last letters. Traits that
    always go together become one, which is the stronger the more there are of them.
    """
    holders = defaultdict(list)
    for number, pattern in enumerate(patterns):
        for cell, edit in enumerate(pattern):
            if edit:
                for trait in ("edit", edit), ("stem", edit.old, edit.old and edit.new[:1]), ("end", edit.new[-3:]):
                    holders[cell, trait].append(number)
    squares: dict[tuple[int, ...], float] = defaultdict(float, {(number,): 1.0 for number in range(len(patterns))})
    for found in holders.values():
        if 1 < len(found) < len(patterns):
            squares[tuple(found)] += SHARED_TRAIT**2 / len(patterns[0])
    kept = [(rows, square**0.5) for rows, square in squares.items() if square**0.5 >= WEAKEST_TRAIT]
    entries = [(strength, row, column) for column, (rows, strength) in enumerate(kept) for row in rows]
    values, rows, columns = zip(*entries, strict=True)
    return csr_array((values, (rows, columns)))
