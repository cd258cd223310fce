"""Predicts what happens at one edge of a lemma, for all the cells of a family at once.

For the tail of `blinken`, the weak pattern may get 0.8 and the pattern of `sinken` 0.2.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from random import Random

import numpy as np

from fstmorph.learn.rules.classifier import Classifier, inventory
from fstmorph.learn.rules.clues import Viewer
from fstmorph.learn.rules.patterns import Pattern

BATCH = 2000


class EdgeModel:
    """Works at the end of words, so heads are learned and predicted backwards.

    `state_of` gives whatever is known of a word besides its letters at this edge.
    """

    def __init__(
        self, words: Sequence[str], patterns: Sequence[Pattern], state_of: Callable[[str], int], most_examples: int
    ) -> None:
        self.state_of = state_of
        self.patterns = inventory(patterns)
        numbers = {pattern: number for number, pattern in enumerate(self.patterns)}
        by_identity = {key: numbers.get(pattern) for key, pattern in {id(p): p for p in patterns}.items()}
        examples = [
            (word, number)
            for word, pattern in zip(words, patterns, strict=True)
            if (number := by_identity[id(pattern)]) is not None
        ]
        self.words = [word for word, _ in examples]
        self._viewer = Viewer(self.words, [number for _, number in examples])
        if len(examples) > most_examples:
            examples = Random(0).sample(examples, most_examples)
        views = [self._viewer.view(word, state_of(word), number) for word, number in examples]
        self._classifier = Classifier(self.patterns, views, [number for _, number in examples])

    def probabilities(self, words: Sequence[str]) -> np.ndarray:
        """A row for each word and a column for each pattern. Ask for no more than BATCH words at a time."""
        return self._classifier.probabilities([self._viewer.view(word, self.state_of(word)) for word in words])

    @cached_property
    def agreement(self) -> np.ndarray:
        """For each two patterns, the share of cells in which they make the same edit."""
        numbers: dict = {}
        table = np.array([[numbers.setdefault(edit, len(numbers)) for edit in pattern] for pattern in self.patterns])
        return np.array([(table == row).mean(axis=1) for row in table])
