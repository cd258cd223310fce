"""Fills a table's gaps from the stem of its known forms and the nearest pattern.

A few forms share more letters than the whole table would, so each pattern says where the stem lies in them: under
X₁-i-X₂-en, `klingen` has the stem kl-ng. The nearest patterns are those whose stem then gives most of the known
forms. They vote, each by its size and by how many of its lemmas start and end like this one.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.paradigms.patterns import LEMMA, Pattern, by_part_of_speech, fold, with_lemma
from fstmorph.learn.paradigms.stems import Definition, find_stems
from fstmorph.learn.paradigms.templates import Pieces, bindings, fillers

Seam = tuple[int, str, str | int]

# How many forms propose stems. One is not enough, since it may be the irregular one.
_ANCHORS = 3
_EDGE_LETTERS = 6
# How many lemmas it takes to be believed. Ends tell more than starts do.
_START_SMOOTHING, _END_SMOOTHING = 10.0, 2.0


class Filler:
    """Learns the patterns of `tables`, which may have gaps themselves."""

    def __init__(self, tables: Sequence[Table], definition: Definition = "subsequence") -> None:
        self._by_template: dict[Tags, dict[str, list[Pattern]]] = defaultdict(lambda: defaultdict(list))
        self._by_cell: dict[Tags, set[Pattern]] = defaultdict(set)
        self._seams: dict[Pattern, Counter[Seam]] = {}
        self._lemmas: dict[Pattern, _Lemmas] = {}
        self._all_lemmas = _Lemmas([table.lemma for table in tables])
        for group in by_part_of_speech(tables).values():
            for pattern in fold(find_stems(list(map(with_lemma, group)), definition)):
                self._lemmas[pattern] = _Lemmas([stem.table.lemma for stem in pattern.stems])
                self._seams[pattern] = Counter(seam for stem in pattern.stems for seam in _seams(stem.pieces))
                for tags, variants in pattern.cells.items():
                    self._by_template[tags][variants[0]].append(pattern)
                    self._by_cell[tags].add(pattern)

    def fill(self, table: Table, wanted: Iterable[Tags]) -> dict[Tags, str]:
        """A form for each wanted cell that the table lacks, unless no pattern that fits the word has that cell."""
        missing = [tags for tags in wanted if tags not in table.cells]
        useful = set().union(*(self._by_cell.get(tags, ()) for tags in missing))
        known = with_lemma(table).cells
        levels: dict[int, dict[Pattern, list[Pieces]]] = defaultdict(lambda: defaultdict(list))
        for pattern, pieces in self._proposals(known, useful):
            levels[_misfit(pattern, pieces, known)][pattern].append(pieces)
        filled: dict[Tags, str] = {}
        for misfit in sorted(levels):
            if not (gaps := [tags for tags in missing if tags not in filled]):
                break
            votes: dict[Tags, dict[str, float]] = defaultdict(lambda: defaultdict(float))
            for pattern, stems in levels[misfit].items():
                stem = fillers(self._likeliest(pattern, stems))
                weight = self._weight(pattern, table.lemma)
                for tags in gaps:
                    if tags in pattern.cells:
                        votes[tags][pattern.cells[tags][0].translate(stem)] += weight
            filled |= {tags: max(forms, key=forms.__getitem__) for tags, forms in votes.items()}
        return {tags: filled[tags] for tags in missing if tags in filled}

    def _proposals(
        self, known: Mapping[Tags, tuple[str, ...]], useful: set[Pattern]
    ) -> Iterable[tuple[Pattern, Pieces]]:
        cells = list(known)
        anchors = dict.fromkeys([LEMMA, *cells[:: -(-len(cells) // _ANCHORS)]])
        return dict.fromkeys(
            (pattern, pieces)
            for tags in anchors
            for template, patterns in self._by_template.get(tags, {}).items()
            for pieces in bindings(template, known[tags][0])
            for pattern in patterns
            if pattern in useful
        )

    def _likeliest(self, pattern: Pattern, stems: list[Pieces]) -> Pieces:
        """Under X₁-X₂-ar, `pensar` could be cut anywhere. The pattern's own stems are cut before an e."""
        return max(stems, key=lambda pieces: sum(self._seams[pattern][seam] for seam in _seams(pieces)))

    def _weight(self, pattern: Pattern, lemma: str) -> float:
        """The pattern's probability, taking the lemma's start and its end as independent evidence."""
        prior = len(pattern.stems) / len(self._all_lemmas.starts)
        own = self._lemmas[pattern]
        by_start = _share(lemma, own.starts, self._all_lemmas.starts, _START_SMOOTHING)
        return by_start * _share(lemma[::-1], own.ends, self._all_lemmas.ends, _END_SMOOTHING) / prior


class _Lemmas:
    """Sorted from the front and from the back, so that those with a given edge can be counted."""

    def __init__(self, lemmas: list[str]) -> None:
        self.starts = sorted(lemmas)
        self.ends = sorted(lemma[::-1] for lemma in lemmas)


def _share(word: str, some: list[str], every: list[str], smoothing: float) -> float:
    """The share that `some` have among the words that start like this one. Each further letter refines it."""
    share = len(some) / len(every)
    for length in range(1, min(len(word), _EDGE_LETTERS) + 1):
        own, total = (
            bisect_left(words, word[:length] + "\U0010ffff") - bisect_left(words, word[:length])
            for words in (some, every)
        )
        share = (own + smoothing * share) / (total + smoothing)
    return share


def _seams(pieces: Pieces) -> Iterator[Seam]:
    """What is known of each cut: the letter before it, the letter after it, and the length of the next piece."""
    for number, (before, after) in enumerate(pairwise(pieces)):
        yield from ((number, before[-1], ""), (number, "", after[0]), (number, "", len(after)))


def _misfit(pattern: Pattern, pieces: Pieces, known: Mapping[Tags, tuple[str, ...]]) -> int:
    """A form that the pattern gets wrong counts double, and one that it has no cell for counts once."""
    stem, cells = fillers(pieces), pattern.cells
    return sum(
        [2 * (cells[tags][0].translate(stem) not in forms) if tags in cells else 1 for tags, forms in known.items()]
    )
