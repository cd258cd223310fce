"""Numbers items in the order of their first appearance."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np

Item = TypeVar("Item", bound=Hashable)


def numbered(items: Iterable[Item]) -> tuple[np.ndarray, list[Item]]:
    """A number for each item, and the distinct items in the order of their numbers."""
    numbers: dict[Item, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items]), list(numbers)
