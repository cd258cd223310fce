"""Whether the letters that a form adds to its lemma are those that its tags call for.

A transducer that has seen little may stop at `videók` for N;DAT;PL. But datives add `nak` and plurals add `k`,
whatever else the cell is, so `videóknak` fits better. Both views of that are learned from the n-grams that a form
gains: a regression from the tags to the n-grams, and a logistic one from the n-grams to each tag.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.transducer import Example
from fstmorph.learn.optimise import train

LONGEST_GRAM = 3
MOST_GRAMS = 1500
MOST_TAGS = 150
# The feature that every form has, and its value.
ALWAYS, BIAS = "", 3


class Markers:
    def __init__(self, examples: Sequence[Example]) -> None:
        gains = [_gained(lemma, form) for lemma, _, form in examples]
        self._grams = _columns(gains, MOST_GRAMS, fewest=2)
        gained = _matrix(gains, self._grams)

        tags = [dict.fromkeys(example.tags, 1) for example in examples]
        self._tags = _columns(tags, MOST_TAGS)
        self._tag_weights = _logistic(gained, _matrix(tags, self._tags).toarray())

        clues = [_clues(lemma, tags) for lemma, tags, _ in examples]
        self._clues = _columns(clues, MOST_GRAMS)
        given = _matrix(clues, self._clues)
        wanted = np.column_stack([gained.toarray(), [len(form) - len(lemma) for lemma, _, form in examples]])
        self._effects = np.linalg.solve((given.T @ given).toarray() + np.eye(len(self._clues)), given.T @ wanted)
        self._variances = ((wanted - given @ self._effects) ** 2).mean(axis=0)

    def measures(self, lemma: str, tags: Tags, forms: Sequence[str]) -> list[np.ndarray]:
        """For each form: the log probability of the tags, and its misfit in n-grams and in length."""
        # The last column takes the unknown n-grams at first, and then the length.
        width, column = len(self._grams) + 1, self._grams.get
        places = [
            row * width + column(gram, width - 1) for row, word in enumerate([lemma, *forms]) for gram in _grams(word)
        ]
        counts = np.bincount(places, minlength=(len(forms) + 1) * width).reshape(-1, width)
        gained = np.maximum(counts[1:] - counts[0], 0)
        gained[:, self._grams[ALWAYS]] = BIAS
        gained[:, -1] = [len(form) - len(lemma) for form in forms]
        used = np.flatnonzero(gained[:, :-1].any(axis=0))
        signs = np.full(len(self._tags), -1)
        signs[[self._tags[tag] for tag in tags if tag in self._tags]] = 1
        expressed = -np.logaddexp(0, -signs * (gained[:, used] @ self._tag_weights[used])).sum(axis=1)
        clues = _clues(lemma, tags).items()
        misfit = (gained - sum(self._effects[self._clues[c]] * value for c, value in clues if c in self._clues)) ** 2
        grams, length = misfit[:, :-1], np.sqrt(misfit[:, -1]) / (np.sqrt(self._variances[-1]) + 0.3)
        return [expressed, grams @ (0.05 / (self._variances[:-1] + 0.03)), length]


def _grams(word: str) -> list[str]:
    word = f"\n{word}\n"
    return [word[i : i + n] for n in range(1, LONGEST_GRAM + 1) for i in range(len(word) - n + 1)]


def _gained(lemma: str, form: str) -> dict[Hashable, float]:
    had, has = Counter(_grams(lemma)).get, Counter(_grams(form))
    return {ALWAYS: BIAS} | {gram: more for gram, count in has.items() if (more := count - had(gram, 0)) > 0}


def _clues(lemma: str, tags: Tags) -> dict[Hashable, float]:
    return {ALWAYS: 1, **dict.fromkeys(tags, 1), frozenset(tags): 0.7, (1, lemma[-1:]): 0.5, (2, lemma[-2:]): 0.5}


def _columns(rows: Iterable[Mapping], most: int, fewest: int = 1) -> dict[Hashable, int]:
    counts = Counter(key for row in rows for key in row).most_common(most)
    return {key: column for column, (key, count) in enumerate(counts) if count >= fewest or not column}


def _matrix(rows: Sequence[Mapping], columns: Mapping[Hashable, int]) -> csr_array:
    entries = [(n, columns[key], value) for n, row in enumerate(rows) for key, value in row.items() if key in columns]
    numbers, keys, values = np.array(entries, float).reshape(-1, 3).T
    return csr_array((values, (numbers.astype(int), keys.astype(int))), shape=(len(rows), len(columns)))


def _logistic(features: csr_array, truths: np.ndarray) -> np.ndarray:
    def fitted(truth: np.ndarray) -> np.ndarray:
        def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
            return float((np.logaddexp(0, scores) - truth * scores).sum()), expit(scores) - truth

        return train(features, loss, penalty=2.0, iterations=15)

    return np.column_stack([fitted(truth) for truth in truths.T])
