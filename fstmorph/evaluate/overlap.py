"""Precision, recall and F1."""

from typing import NamedTuple


class Overlap(NamedTuple):
    """How many things were found, how many are true, and how many are both. With none found, precision is 0."""

    right: int
    found: int
    true: int

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.true, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.true, 1)
