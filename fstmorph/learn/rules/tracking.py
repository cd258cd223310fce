"""Learns what to remember of the rest of a word when looking at one edge of it.

The head of `studieren` depends on its end: verbs in `ieren` take no `ge`. The tail of `valkuainen` depends on
its beginning: after `a`, `o` or `u` it is `valkuaista`, and after `ä`, `ö` or `y` it is `syyllistä`.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from fstmorph.learn.numbering import numbered
from fstmorph.learn.rules.patterns import Pattern
from fstmorph.learn.rules.tries import Tracker

MOST_ENDING_CLASSES = 2
MOST_VOWEL_CLASSES = 4
MOST_VOWELS = 24
# A distinction must make the patterns this much likelier, in nats, since each one multiplies states.
LEAST_EVIDENCE = 2.0
LEAST_EVIDENCE_A_WORD = 0.015
MOST_WORDS = 6000


class EndingClasses(NamedTuple):
    """Class n is the words that end in the nth ending and in no longer one. The first ending is empty."""

    endings: tuple[str, ...]

    def of(self, word: str) -> int:
        return max((len(ending), n) for n, ending in enumerate(self.endings) if word.endswith(ending))[1]

    def state_after(self, letters: str) -> int:
        """The class of a word that is spelled backwards."""
        return self.of(letters[::-1]) if len(self.endings) > 1 else 0

    @property
    def state_count(self) -> int:
        return len(self.endings)


def _evidence(contexts: np.ndarray, answers: np.ndarray, prior: np.ndarray) -> float:
    """The log-likelihood of the answers, if each context draws them from a Dirichlet around `prior`."""
    _, firsts, counts = np.unique(contexts * (answers.max() + 1) + answers, return_index=True, return_counts=True)
    totals = np.bincount(contexts)
    return float((gammaln(counts + prior[firsts]) - gammaln(prior[firsts])).sum() - gammaln(totals + 1).sum())


def _shares(contexts: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """For each example, how much of its context has its answer."""
    _, inverse, counts = np.unique(contexts * (answers.max() + 1) + answers, return_inverse=True, return_counts=True)
    return counts[inverse] / np.bincount(contexts)[contexts]


def learn_ending_classes(lemmas: Sequence[str], heads: Sequence[Pattern]) -> EndingClasses:
    step = len(lemmas) // MOST_WORDS + 1
    lemmas, answers = lemmas[::step], numbered(heads[::step])[0]
    counts = Counter(lemma[-length:] for lemma in lemmas for length in range(1, min(len(lemma), 7)))
    candidates = [ending for ending, count in counts.most_common(60) if count >= 3]
    classes = np.zeros(len(lemmas), int)
    prior = _shares(classes, answers)
    endings = [""]
    while answers.any() and candidates and len(endings) <= MOST_ENDING_CLASSES:
        lengths = np.array([len(ending) for ending in endings])[classes]
        trials = [
            np.where(
                np.array([lemma.endswith(ending) for lemma in lemmas]) & (lengths < len(ending)), len(endings), classes
            )
            for ending in candidates
        ]
        scores = [_evidence(trial, answers, prior) for trial in trials]
        best = int(np.argmax(scores))
        if not _worthwhile(scores[best] - _evidence(classes, answers, prior), 2 * len(lemmas)):
            break
        classes = trials[best]
        endings.append(candidates.pop(best))
    return EndingClasses(tuple(endings))


def learn_harmony(words: Sequence[str], tails: Sequence[Pattern], vowels: frozenset[str]) -> Tracker:
    """Puts vowels into classes, one at a time, so that the class of a word's last such vowel tells its tail."""
    words, contexts, answers, prior = _sample(words, tails)
    letters = sorted(vowels)
    classes = np.zeros(len(letters), int)
    places = np.array([[word.lower().rfind(letter) for letter in letters] for word in words], int)

    def score(classes: np.ndarray) -> float:
        telling = np.where(classes > 0, places, -1)
        states = np.where(telling.max(axis=1) >= 0, classes[telling.argmax(axis=1)], 0)
        return _evidence(contexts * (MOST_VOWEL_CLASSES + 1) + states, answers, prior)

    if not answers.any() or not 0 < len(letters) <= MOST_VOWELS:
        return Tracker()
    first = best = score(classes)
    while True:
        kinds = range(min(classes.max() + 1, MOST_VOWEL_CLASSES) + 1)
        trials = [np.where(np.arange(len(letters)) == n, kind, classes) for n in range(len(letters)) for kind in kinds]
        # A new class must pay for the states that it adds.
        scores = [score(trial) - (trial.max() > max(classes.max(), 2)) * 0.02 * len(words) for trial in trials]
        if max(scores) < best + 1 + len(words) / 1000:
            break
        classes = trials[int(np.argmax(scores))]
        best = score(classes)
    if not _worthwhile(best - first, len(words)):
        return Tracker()
    count = int(classes.max()) + 1
    telling = {letter: kind for letter, kind in zip(letters, classes.tolist(), strict=True) if kind}
    return Tracker(_in_both_cases(telling), tuple((state, *range(1, count)) for state in range(count)))


def _sample(words: Sequence[str], tails: Sequence[Pattern]) -> tuple[Sequence[str], np.ndarray, np.ndarray, np.ndarray]:
    """Some of the words, with their last letters and their tails as numbers, and what those letters alone predict."""
    step = len(words) // MOST_WORDS + 1
    words, answers = words[::step], numbered(tails[::step])[0]
    contexts = numbered([word[-2 if len(words) > 200 else -1 :] for word in words])[0]
    return words, contexts, answers, _shares(contexts, answers)


def _worthwhile(evidence: float, word_count: int) -> bool:
    return evidence >= max(LEAST_EVIDENCE, LEAST_EVIDENCE_A_WORD * word_count)


def _in_both_cases(classes: dict[str, int]) -> dict[str, int]:
    return {letter.upper(): kind for letter, kind in classes.items() if len(letter.upper()) == 1} | classes
