"""Linking elements: how a word changes when it stands before another in a compound.

`Arbeit` gains an `s` in `Arbeitsplatz`, `Schule` loses its `e` in `Schulbuch`, and `Buch` appears as one of its own
forms in `Bücherregal`. Which links exist, and which words take which, is counted in the listed compounds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

LONGEST_STRIP = 2
LONGEST_ADDITION = 3
# A link that fewer of the compounds have is taken for chance.
RAREST_LINK = 0.002
# The endings by which a word with few compounds of its own borrows the links of others, shortest first.
ENDING_LENGTHS = (0, 1, 2, 3, 4)
# A word is given the links that are at least this likely for it.
LIKELY = 0.04


class Link(NamedTuple):
    """`strip` leaves the lemma's end and `add` joins it. With a `cell`, the word takes that cell's form instead."""

    pos: str
    strip: str
    add: str
    cell: tuple[str, ...] = ()


class Links:
    """P(link | word), from the word's own compounds and those of words that end like it."""

    def __init__(self, seen: Iterable[tuple[str, Link]]) -> None:
        self._counts: dict[tuple[str, str, bool], Counter[Link]] = defaultdict(Counter)
        for lemma, link in seen:
            self._counts[link.pos, lemma, True][link] += 1
        for (pos, lemma, _), own in list(self._counts.items()):
            total = own.total()
            for length in ENDING_LENGTHS:
                # Each word has one vote, however many compounds it begins.
                shares = {link: count / total for link, count in own.items()}
                self._counts[pos, _ending(lemma, length), False].update(shares)

    def of(self, lemma: str, pos: str) -> dict[Link, float]:
        chances: dict[Link, float] = {}
        for key in [*((pos, _ending(lemma, length), False) for length in ENDING_LENGTHS), (pos, lemma, True)]:
            counts = {link: n for link, n in self._counts.get(key, {}).items() if lemma.endswith(link.strip)}
            if total := sum(counts.values()):
                prior = 2 if chances else 0
                chances = {
                    link: (counts.get(link, 0) + prior * chances.get(link, 0)) / (total + prior)
                    for link in {**chances, **counts}
                }
        chances = chances or {Link(pos, "", ""): 1.0}
        own = self._counts.get((pos, lemma, True), ())
        return {link: chance for link, chance in chances.items() if chance >= LIKELY or link in own}


def cuts(modifier: str) -> Iterator[tuple[str, str]]:
    """Each way to see the modifier as a stem and an addition."""
    for length in range(min(LONGEST_ADDITION, len(modifier) - 2) + 1):
        yield modifier[: len(modifier) - length], modifier[len(modifier) - length :]


def _ending(lemma: str, length: int) -> str:
    return lemma[max(len(lemma) - length, 0) :]
