"""Finds the runs of sounds that a language avoids.

No seed may show that `regnen` makes `regnete`. But among a thousand lemmas, many have a stop before a nasal and many
a stop after one, and none has both. That speaks against `regnte`, as the lack of `dt` does against `landte`.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from math import log

from fstmorph.core.tables import Table
from fstmorph.learn.mrf.sounds import Sounds
from fstmorph.learn.mrf.spelling import EDGE

# The weights of a gap in pairs of letters, in triples of letters, and in triples of manners.
LETTER_PAIRS, LETTER_TRIPLES, MANNER_TRIPLES = 0.3, 0.15, 1.27
# A run is avoided if it is so many times rarer than its parts would make it. A few loanwords then do no harm.
RARER = 20
MOST_WORDS = 20_000


def sample_words(tables: Sequence[Table], lemmas: Iterable[str]) -> set[str]:
    """Enough of the tables' forms and lemmas, and of any further lemmas."""
    forms = (variants[0] for table in tables for variants in table.cells.values())
    return {*islice(forms, MOST_WORDS), *islice(chain((table.lemma for table in tables), lemmas), MOST_WORDS)}


class Phonotactics:
    def __init__(self, words: Collection[str], vowels: str) -> None:
        self._sounds = Sounds(vowels)
        self._letters, self._manners = _Gaps(words), _Gaps(map(self._sounds.manners, words))

    def oddness(self, lemma: str, form: str) -> float:
        """In nats. The lemma's own runs are free, or a form would gain by dropping the odd part of a foreign word."""
        return (
            LETTER_PAIRS * self._letters.added(lemma, form, 2)
            + LETTER_TRIPLES * self._letters.added(lemma, form, 3)
            + MANNER_TRIPLES * self._manners.added(self._sounds.manners(lemma), self._sounds.manners(form), 3)
        )


class _Gaps(dict[str, float]):
    """For a run of two or three symbols, the log of how far it falls short of its expected count."""

    def __init__(self, words: Iterable[str]) -> None:
        self._counts = Counter(run for word in words for size in (1, 2, 3) for run in _runs(word, size))
        self._counts[""] = sum(count for run, count in self._counts.items() if len(run) == 1)

    def added(self, lemma: str, form: str, size: int) -> float:
        had = EDGE + lemma + EDGE
        return sum(self[run] for run in _runs(form, size) if run not in had)

    def __missing__(self, run: str) -> float:
        expected = self._counts[run[:-1]] * self._counts[run[1:]] / (self._counts[run[1:-1]] or 1)
        return self.setdefault(run, max(0.0, log((1 + expected) / (1 + RARER * self._counts[run]))))


def _runs(word: str, size: int) -> list[str]:
    padded = EDGE + word + EDGE
    return [padded[start : start + size] for start in range(len(padded) - size + 1)]
