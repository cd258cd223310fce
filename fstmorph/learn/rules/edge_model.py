"""Predicts what happens at one edge of a lemma, for all the cells of a family at once.

For the tail of `blinken`, the weak pattern may get 0.8 and the pattern of `sinken` 0.2.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

import numpy as np

from fstmorph.learn.rules.classifier import Classifier, Views
from fstmorph.learn.rules.clues import Memory, find_clues
from fstmorph.learn.rules.patterns import Edit, Pattern, letters_of
from fstmorph.learn.rules.seams import Seams
from fstmorph.learn.rules.votes import KnownWords

BATCH = 2000
# Of the patterns that change the same letters, only the commonest compete.
MOST_RIVALS = 40


class EdgeModel:
    """Works at the end of words, so heads are learned and predicted backwards."""

    def __init__(
        self,
        words: Sequence[str],
        patterns: Sequence[Pattern],
        memory: Memory,
        vowels: frozenset[str],
        most_examples: int,
    ) -> None:
        self.memory = memory
        self._vowels = vowels
        self.patterns = _inventory(patterns)
        self.lengths = np.array([len(letters_of(pattern)) for pattern in self.patterns])
        edits: dict[Edit | None, int] = {}
        self._edits = np.array([[edits.setdefault(edit, len(edits)) for edit in pattern] for pattern in self.patterns])
        self._edit_numbers = edits
        # For each two patterns, the share of cells in which they make the same edit.
        self.agreement = np.array([(self._edits == row).mean(axis=1) for row in self._edits], np.float32)
        numbers = {pattern: number for number, pattern in enumerate(self.patterns)}
        by_identity = {key: numbers.get(pattern) for key, pattern in {id(p): p for p in patterns}.items()}
        examples = [
            (word, number)
            for word, pattern in zip(words, patterns, strict=True)
            if (number := by_identity[id(pattern)]) is not None
        ]
        self.words = [word for word, _ in examples]
        self.answers = [number for _, number in examples]
        self._classifier = None
        if len(self.patterns) > 1:
            self.known = KnownWords(self.words, self.answers, vowels)
            self._seams = Seams(self.words, self.answers, self.patterns)
            if len(examples) > most_examples:
                examples = Random(0).sample(examples, most_examples)
            answers = np.array([number for _, number in examples])
            self._classifier = Classifier(self.patterns, self.agreement, self._views(examples), answers)

    def probabilities(self, words: Sequence[str]) -> np.ndarray:
        """A row for each word and a column for each pattern. Ask for no more than BATCH words at a time."""
        if not self._classifier:
            return np.array([[word.endswith(letters_of(self.patterns[0]))] for word in words], float)
        return self._classifier.probabilities(self._views([(word, None) for word in words]))

    def ranked(self, probabilities: np.ndarray, count: int) -> list[tuple[Pattern, float]]:
        """Of the patterns that fit, the one with most cells expected to be right, and then the likeliest."""
        order = np.argsort(-probabilities, kind="stable")[: max(count, 8)]
        order = order[probabilities[order] > 0]
        if not len(order):
            return []
        safest = order[(self.agreement[np.ix_(order, order)] * probabilities[order]).sum(axis=1).argmax()]
        return [(self.patterns[n], float(probabilities[n])) for n in list(dict.fromkeys([safest, *order]))[:count]]

    def making(self, cell: int, edit: Edit) -> np.ndarray:
        """For each pattern, whether it makes this edit in this cell."""
        return self._edits[:, cell] == self._edit_numbers.get(edit, -1)

    def _views(self, examples: Sequence[tuple[str, int | None]]) -> Views:
        """A training word comes with its own pattern, so that it can be left out of what is known."""
        words = [word for word, _ in examples]
        votes = [self.known.votes(*example) for example in examples]
        strangeness = np.array([self._seams.strangeness(*example) for example in examples])
        return Views(words, *find_clues(words, self._vowels, self.memory), votes, strangeness)


def _inventory(patterns: Iterable[Pattern]) -> list[Pattern]:
    """The patterns that compete, the commonest first."""
    taken: Counter[str] = Counter()
    chosen = []
    for pattern, _ in Counter(patterns).most_common():
        letters = letters_of(pattern)
        taken[letters] += 1
        if taken[letters] <= MOST_RIVALS:
            chosen.append(pattern)
    return chosen
