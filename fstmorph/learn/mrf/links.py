"""The factors between cells, and the choice of which cells to link.

`sprangst` says more about `sprangen` than `springen` does, because from the one cell to the other nearly all tables
make the same change. A link's weights come from those tables, the ones most like the table at hand first. Where few
tables have both cells, it borrows from other pairs of cells whose tags differ in the same way.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from math import exp, log
from typing import NamedTuple
from zlib import crc32

import numpy as np

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.analogies import vote
from fstmorph.learn.mrf.edges import Edges, changes_stem, edges_of, lemma_endings, vowel_runs
from fstmorph.learn.mrf.edits import Alphabet

# The lemma is the cell with no tags.
LEMMA: Tags = ()
MOST_LINKS = 5
MOST_COMPARED = 300
# A link with fewer pairs of its own borrows up to the second number.
ENOUGH_PAIRS, MOST_BORROWED = 6, 30
MOST_DIFFERENT_TAGS = 4
# In nats: what a model gains if its table makes all the changes that the known cells do.
SAME_CLASS = 3.0
# In nats: what it gains within a zone if its stem also has, or also lacks, a new vowel. Between zones it is half.
SAME_STEM = 8.0
# In nats: what a borrowed pair loses for each tag that is not the link's.
OTHER_TAG = 0.5
# The logarithm of a ballot's strength, where the lemma's is 1, is this sum.
BASE_STRENGTH, PER_REGULARITY, PER_OVERLAP, PER_TURNOUT, PER_MAJORITY, PER_LOG_PAIRS = -6.0, 3.9, 1.0, 2.0, 1.5, 0.5


class Link(NamedTuple):
    """Model pairs, with the row of each one's table and the number of its change."""

    sources: list[str]
    targets: list[str]
    rows: np.ndarray
    rules: np.ndarray
    trust: np.ndarray
    # The chance that another pair makes the same change.
    regularity: float


class Ballot(NamedTuple):
    """What one known cell says of an unknown one."""

    shares: dict[str, float]
    strength: float


@lru_cache(maxsize=4096)
def _letter_code(letter: str) -> int:
    return crc32(letter.encode(errors="replace")) ** 2 % (1 << 40) + 1


def letters_code(word: str) -> int:
    """The sum of its letters' codes. Two pairs of words that make the same change differ by the same amount."""
    return sum(map(_letter_code, word))


class Links:
    def __init__(self, tables: Sequence[Table], alphabet: Alphabet) -> None:
        self.alphabet, self._tables = alphabet, tables
        self.cells = [LEMMA, *dict.fromkeys(tags for table in tables for tags in table.cells)]
        self._columns = {tags: column for column, tags in enumerate(self.cells)}
        self._by_features = {frozenset(tags): column for tags, column in self._columns.items()}
        self._forms: list[dict[int, str]] = [{} for _ in self.cells]
        # 0 where a table lacks the cell.
        self._codes = np.zeros((len(self.cells), len(tables)), np.int64)
        for row, table in enumerate(tables):
            for tags, forms in (table.cells | {LEMMA: (table.lemma,)}).items():
                self._forms[self._columns[tags]][row] = forms[0]
                self._codes[self._columns[tags], row] = letters_code(forms[0])
        self.regularities = lru_cache(maxsize=1024)(self._regularities)
        self.changing = lru_cache(maxsize=1024)(self._changing)
        self._link = lru_cache(maxsize=20_000)(self._find_link)
        self._likeness = lru_cache(maxsize=256)(self._find_likeness)

    def ballots(self, known: Mapping[Tags, str], target: Tags) -> Iterator[Ballot]:
        """From the known cells that best predict the target, the best first."""
        regularities, wanted = self.regularities(target), frozenset(target)

        def promise(source: Tags) -> float:
            return regularities.get(source, 0.0) + overlap(wanted, source) / 2

        best = sorted((tags for tags in known if tags not in (LEMMA, target)), key=promise, reverse=True)
        return (ballot for source in best[:MOST_LINKS] if (ballot := self.ballot(known, source, target)).shares)

    def ballot(self, known: Mapping[Tags, str], source: Tags, target: Tags) -> Ballot:
        link, word = self._link(source, target), known[source]
        if not link.sources:
            return Ballot({}, 0.0)
        trust = link.trust
        if len(known) > 1:
            trust = trust + SAME_CLASS * self._likeness(tuple(known.items()), source)[link.rows]
        if LEMMA in known and source != LEMMA and source in self._columns:
            changes_vowel = self.edges_of(known[LEMMA], word).changes_vowel
            trust = trust + SAME_STEM / 2 * (self.changing(source)[link.rows] == changes_vowel)
        shares, turnout = vote(word, link.sources, link.targets, link.rules, trust, self.alphabet)
        strength = (
            BASE_STRENGTH
            + PER_REGULARITY * link.regularity
            + PER_OVERLAP * overlap(frozenset(target), source)
            + PER_TURNOUT * turnout
            + PER_MAJORITY * max(shares.values(), default=0)
            + PER_LOG_PAIRS * log(len(link.rows))
        )
        return Ballot(shares, exp(strength))

    def follow(self, source: Tags, word: str, changes_vowel: bool, target: Tags, skipped: int = -1) -> list[str]:
        """The likeliest targets, by the tables whose source also has, or lacks, a new vowel. One row may be skipped."""
        link = self._link(source, target)
        trust = link.trust + SAME_STEM * (self.changing(source)[link.rows] == changes_vowel)
        trust[link.rows == skipped] = -np.inf
        shares, _ = vote(word, link.sources, link.targets, link.rules, trust, self.alphabet)
        return sorted(shares, key=lambda form: -shares[form]) or [""]

    def mistakes(self, source: Tags, target: Tags) -> set[int] | None:
        """The rows whose target does not follow from their source and the other rows. None if too few have both."""
        link = self._link(source, target)
        own = np.flatnonzero(link.trust == 0).tolist()
        pairs = [(link.sources[n], link.targets[n], int(link.rows[n])) for n in own[:: len(own) // MOST_COMPARED + 1]]
        if len(pairs) < ENOUGH_PAIRS:
            return None
        changing = self.changing(source)
        return {row for word, form, row in pairs if self.follow(source, word, changing[row], target, row)[0] != form}

    def forms(self, tags: Tags) -> Mapping[int, str]:
        """By row."""
        return self._forms[self._columns[tags]]

    def edges_of(self, lemma: str, form: str) -> Edges:
        return edges_of(lemma, form, self.alphabet.vowels, self._ending_vowels)

    @cached_property
    def _ending_vowels(self) -> int:
        """How many of its last vowels the lemma may lose in three tables of four."""
        counts = [len(vowel_runs(ending, self.alphabet.vowels)) for ending in lemma_endings(self._tables)]
        return max(sorted(counts)[len(counts) // 4], 1) if counts else 1

    def edges(self, tags: Tags) -> dict[int, Edges]:
        """By row, how this cell differs from the lemma."""
        lemmas = self.forms(LEMMA)
        return {row: self.edges_of(lemmas[row], form) for row, form in self.forms(tags).items()}

    def _changing(self, tags: Tags) -> np.ndarray:
        """For each row, whether this cell has a new vowel."""
        changing = np.zeros(self._codes.shape[1], bool)
        changing[[row for row, edges in self.edges(tags).items() if edges.changes_vowel]] = True
        return changing

    def are_twins(self, one: Tags, other: Tags) -> bool:
        """Whether many tables have both cells, and none spells them differently."""
        link = self._link(one, other)
        return len(link.rows) >= ENOUGH_PAIRS and not link.trust.any() and link.sources == link.targets

    def alternates(self, one: Tags, other: Tags) -> bool:
        """Whether the stem's vowel differs between the two cells in a fair share of the tables that change it."""
        link = self._link(one, other)
        pairs = zip(link.sources, link.targets, self.changing(one)[link.rows], strict=True)
        differ = [changes_stem(source, target, self.alphabet.vowels) for source, target, changing in pairs if changing]
        return sum(differ) > len(differ) / 8

    def ever_alike(self, one: Tags, other: Tags) -> bool:
        link = self._link(one, other)
        return any(map(str.__eq__, link.sources, link.targets))

    def _regularities(self, target: Tags) -> dict[Tags, float]:
        """For each cell, the chance that two tables make the same change from it to the target."""
        if target not in self._columns:
            return {}
        rows = np.flatnonzero(self._codes[self._columns[target]])
        codes = self._codes[:, rows[:: len(rows) // MOST_COMPARED + 1]]
        # A missing form gets a difference that no other has.
        unique = (1 << 60) + np.arange(codes.shape[1])
        differences = np.sort(np.where(codes, codes - codes[self._columns[target]], unique), axis=1)
        places = np.arange(codes.shape[1])
        run_starts = np.maximum.accumulate(np.where(np.diff(differences, prepend=1 << 61), places, 0), axis=1)
        counts = np.count_nonzero(codes, axis=1)
        chances = ((places - run_starts).sum(axis=1) + 0.3) / (counts * (counts - 1) / 2 + 1)
        return dict(zip(self.cells, chances.tolist(), strict=True))

    def _find_likeness(self, known: tuple[tuple[Tags, str], ...], source: Tags) -> np.ndarray:
        """For each table, the share of the other known cells that it reaches from the source by the same change."""
        others = [
            (self._columns[tags], letters_code(form))
            for tags, form in known
            if tags in self._columns and tags != source
        ]
        if source not in self._columns or not others:
            return np.zeros(self._codes.shape[1])
        columns, codes = np.array(others).T
        theirs = self._codes[columns]
        same = theirs - self._codes[self._columns[source]] == (codes - letters_code(dict(known)[source]))[:, None]
        return same.sum(axis=0) / (np.count_nonzero(theirs, axis=0) + 1)

    def _find_link(self, source: Tags, target: Tags) -> Link:
        pairs = self._pairs(self._columns.get(source), self._columns.get(target), 0.0)
        lost, gained = frozenset(source) - frozenset(target), frozenset(target) - frozenset(source)
        if len(pairs) < ENOUGH_PAIRS and source != LEMMA and len(lost | gained) <= MOST_DIFFERENT_TAGS:
            alike = [
                (len(features ^ frozenset(source)), column, other)
                for features, column in self._by_features.items()
                if lost <= features and column and (other := self._by_features.get(features - lost | gained))
            ]
            for distance, column, other in sorted(alike):
                if distance and column != other and len(pairs) < MOST_BORROWED:
                    pairs += self._pairs(column, other, -OTHER_TAG * distance)[:ENOUGH_PAIRS]
        sources, targets, rows, differences, trust = zip(*pairs, strict=True) if pairs else [()] * 5
        _, rules, counts = np.unique(np.array(differences, np.int64), return_inverse=True, return_counts=True)
        regularity = (counts @ (counts - 1) / 2 + 0.3) / (len(pairs) * (len(pairs) - 1) / 2 + 1)
        return Link([*sources], [*targets], np.array(rows, int), rules, np.array(trust, float), float(regularity))

    def _pairs(self, source: int | None, target: int | None, trust: float) -> list[tuple[str, str, int, int, float]]:
        if source is None or target is None:
            return []
        rows = np.flatnonzero(np.logical_and(self._codes[source], self._codes[target]))
        differences = self._codes[target, rows] - self._codes[source, rows]
        return [
            (self._forms[source][row], self._forms[target][row], row, difference, trust)
            for row, difference in zip(rows.tolist(), differences.tolist(), strict=True)
        ]


def overlap(one: frozenset, other: Iterable) -> float:
    return len(one.intersection(other)) / max(len(one.union(other)), 1)
