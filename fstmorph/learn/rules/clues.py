"""What the classifiers see of a word.

For the tail of `kala`: the endings `a`, `la`, `ala`, `kala`, and the known words that end most like it.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from fstmorph.learn.rules.classifier import View

LONGEST_CLUE = 9
DECAY = 0.85


class Viewer:
    """Looks at the end of a word. For heads, words are spelled backwards."""

    def __init__(self, words: Sequence[str], answers: Sequence[int]) -> None:
        self._neighbours: dict[str, Counter[int]] = defaultdict(Counter)

    def view(self, word: str, state: int, own: int | None = None) -> View:
        letters = word.lower()
        clues: list[tuple[Hashable, float]] = [("", 1.0)]
        clues += [(letters[-length:], DECAY**length) for length in range(1, min(len(letters), LONGEST_CLUE) + 1)]
        clues += [((state, letters[len(letters) - length :]), 1.0) for length in range(3)]
        return View(word, clues)
