"""A log-linear choice among the patterns that fit a word.

A weight joins a clue in the word, such as `ends in -ling`, to a trait of a pattern. Each pattern is a trait of
its own, and shares other traits with its relatives: `Tag` and `Wind` inflect differently, yet both add `-e` in
the plural, so what is learned from one helps the other.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import block_diag, csr_array, eye_array, hstack

from fstmorph.learn.optimise import choice_loss, train
from fstmorph.learn.rules.patterns import Pattern, letters_of
from fstmorph.learn.rules.tries import longest_suffix

# Of the patterns that change the same letters, only the commonest compete.
MOST_RIVALS = 40
PENALTY = 0.6
MARGIN = 3.0
HEAD_START = 5.0
# Where more words than this share have a pattern all their own, they are all there is to learn from.
MOST_ALONE = 0.2
ITERATIONS = 60
SHARED_TRAIT = 0.6
WEAKEST_TRAIT = 0.15


class View(NamedTuple):
    """What is seen of a word: its letters, its clues with their strengths, and votes for patterns by number."""

    letters: str
    clues: Sequence[tuple[Hashable, float]]
    votes: Sequence[tuple[Hashable, int, float]] = ()


def inventory(patterns: Iterable[Pattern]) -> list[Pattern]:
    """The patterns that compete, the commonest first."""
    taken: Counter[str] = Counter()
    chosen = []
    for pattern, _ in Counter(patterns).most_common():
        letters = letters_of(pattern)
        taken[letters] += 1
        if taken[letters] <= MOST_RIVALS:
            chosen.append(pattern)
    return chosen


class Classifier:
    def __init__(
        self, patterns: Sequence[Pattern], views: Sequence[View], answers: Sequence[int], agreement: np.ndarray
    ) -> None:
        """Learns that each view has the pattern of that number. `agreement` is the share of cells alike in any two."""
        self.patterns = patterns
        by_letters: dict[str, list[int]] = defaultdict(list, {"": []})
        for number, pattern in enumerate(patterns):
            by_letters[letters_of(pattern)].append(number)
        self._fitting = {
            letters: np.array(
                [n for start in range(len(letters) + 1) for n in by_letters.get(letters[start:], ())], int
            )
            for letters in by_letters
        }
        clues = dict.fromkeys(clue for view in views for clue, _ in view.clues)
        self._clue_numbers = {clue: number for number, clue in enumerate(clues)}
        voters = dict.fromkeys(voter for view in views for voter, _, _ in view.votes)
        self._voter_numbers = {voter: number for number, voter in enumerate(voters)}
        self._train(views, np.array(answers), agreement)

    def _train(self, views: Sequence[View], answers: np.ndarray, agreement: np.ndarray) -> None:
        clues, traits = self._clues(views), _traits(self.patterns)
        # Only a clue and a trait that were seen together get a weight.
        pairs = csr_array(clues.T @ traits[answers])
        pairs.sort_indices()
        words, rivals = np.nonzero(self._fits(views))
        choose = choice_loss(np.flatnonzero(np.diff(words, prepend=-1)), np.flatnonzero(rivals == answers[words]))

        # A word's traits are scored once each, and a rival's score is the sum of those it has, and of its votes.
        had = traits[rivals].tocoo()
        needed = np.zeros((len(views), traits.shape[1]), bool)
        needed[words[had.row], had.col] = True
        slots = np.cumsum(needed, dtype=np.int32).reshape(needed.shape) - 1
        summing = csr_array((had.data, (had.row, slots[words[had.row], had.col])), (len(rivals), needed.sum()))
        summing = hstack([summing, self._votes(views)[words * len(self.patterns) + rivals]], format="csr")

        seen = clues.tocoo()
        pairs.data = np.arange(pairs.nnz)
        met = pairs[seen.col].tocoo()
        useful = needed[seen.row[met.row], met.col]
        sightings = met.row[useful]
        where = slots[seen.row[sightings], met.col[useful]], met.data[useful].astype(np.int32)
        features = csr_array((seen.data[sightings], where), (needed.sum(), pairs.nnz))
        features = block_diag([features, eye_array(len(self._voter_numbers))], format="csr")

        # A rival must lose by more, the more cells it would get wrong.
        margins = MARGIN * (1 - agreement[answers[words], rivals])
        # A word with a pattern all its own would teach that rare patterns are usually right wherever they fit.
        alone = np.bincount(answers)[answers] == 1
        if alone.mean() < MOST_ALONE:
            margins += HEAD_START * (alone[words] & (rivals == answers[words]))

        def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
            value, slopes = choose(summing @ scores + margins)
            return value, summing.T @ slopes

        weights = train(features, loss, PENALTY, ITERATIONS)
        pairs.data = weights[: pairs.nnz]
        self._weights, self._traits = pairs, traits
        self._voter_weights = weights[pairs.nnz :]

    def probabilities(self, views: Sequence[View]) -> np.ndarray:
        """A row for each view and a column for each pattern. A row is all zero if no pattern fits."""
        scores = (self._traits @ (self._clues(views) @ self._weights).toarray().T).T
        scores += (self._votes(views) @ self._voter_weights).reshape(scores.shape)
        fits = self._fits(views)
        scores[~fits] = -1e9
        masses = np.exp(scores - scores.max(axis=1, keepdims=True)) * fits
        return masses / np.maximum(masses.sum(axis=1, keepdims=True), 1)

    def _fits(self, views: Sequence[View]) -> np.ndarray:
        fits = np.zeros((len(views), len(self.patterns)), bool)
        for row, view in zip(fits, views, strict=True):
            row[self._fitting[longest_suffix(view.letters, self._fitting)]] = True
        return fits

    def _votes(self, views: Sequence[View]) -> csr_array:
        """A row for each view and pattern, and a column for each voter."""
        rows, columns, strengths = [], [], []
        for word, view in enumerate(views):
            for voter, pattern, strength in view.votes:
                if voter in self._voter_numbers:
                    rows.append(word * len(self.patterns) + pattern)
                    columns.append(self._voter_numbers[voter])
                    strengths.append(strength)
        return csr_array((strengths, (rows, columns)), (len(views) * len(self.patterns), len(self._voter_numbers)))

    def _clues(self, views: Sequence[View]) -> csr_array:
        numbers = self._clue_numbers
        columns, strengths, starts = [], [], [0]
        for view in views:
            for clue, strength in view.clues:
                if (number := numbers.get(clue)) is not None:
                    columns.append(number)
                    strengths.append(strength)
            starts.append(len(columns))
        return csr_array((np.array(strengths, float), np.array(columns, int), starts), (len(views), len(numbers)))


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
