"""Finds the cells that disagree with their class.

An irregular verb has no class as a whole, but its parts have: `wusste` gives `wussten` as `lachte` gives `lachten`.
So a cell is judged against each of the cells most like it, by the tables that relate those two in the same way.
It is suspect if a slightly different form would relate to them as many other tables do, and it does not.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise
from math import log
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fstmorph.core.align import changes, shared_start
from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.paradigms.patterns import LEMMA, Pattern, by_part_of_speech, fold, with_lemma
from fstmorph.learn.paradigms.stems import find_stems
from fstmorph.learn.paradigms.templates import bindings, fillers, slot
from fstmorph.progress import counted

# A pair of templates, which turns one cell's form into another's.
Relation = tuple[str, str]

WITNESSES = 8
# A pattern that so many tables share is a class, however odd.
ESTABLISHED = 4
# The count given to a relation that no other table has.
UNSEEN = 0.1
# What each further wrong letter costs a suspicion, in the same natural logarithms.
LETTER_COST = 2.0
LEAST_SCORE = 1.0
_RELATIONS_TRIED = 30
_PROPOSALS = 4


class Suspect(NamedTuple):
    """`score` is the logarithm of how many times better `expected` fits than `form`."""

    lemma: str
    form: str
    tags: Tags
    expected: str
    score: float


def check(tables: Sequence[Table]) -> list[Suspect]:
    """The cells that another form would fit better, most suspicious first."""
    suspects: list[Suspect] = []
    for group in by_part_of_speech(tables).values():
        patterns = fold(find_stems(list(map(with_lemma, group))))
        judge = _Judge(patterns)
        rare = [(pattern, stem) for pattern in patterns if len(pattern.stems) < ESTABLISHED for stem in pattern.stems]
        for pattern, stem in counted(rare, "Checking"):
            suspects.extend(judge.suspects(pattern, stem.table))
    return sorted(_discounted(suspects), key=lambda suspect: (-suspect.score, suspect[:3]))


def _discounted(suspects: list[Suspect]) -> Iterator[Suspect]:
    """A slip is made once. The same difference in several cells of a table is more likely the language."""
    differences = [(suspect.lemma, _difference(suspect.form, suspect.expected)) for suspect in suspects]
    counts = Counter(differences)
    for suspect, difference in zip(suspects, differences, strict=True):
        if (score := suspect.score - log(counts[difference])) >= LEAST_SCORE:
            yield suspect._replace(score=score)


class _Witness(NamedTuple):
    """Another form of the table, its relation to the cell in question, and how many tables have each relation."""

    form: str
    own: Relation
    counts: dict[Relation, int]

    def support(self, relation: Relation) -> float:
        return log(self.counts.get(relation, 0) - (relation == self.own) + UNSEEN)

    def proposals(self) -> Iterator[str]:
        relations = islice(self.counts, _RELATIONS_TRIED)
        stems = ((after, pieces) for before, after in relations for pieces in bindings(before, self.form))
        return (after.translate(fillers(pieces)) for after, pieces in islice(stems, _PROPOSALS))


class _Judge:
    def __init__(self, patterns: list[Pattern]) -> None:
        # One table speaks for all of its pattern.
        self._forms: dict[Tags, dict[Pattern, str]] = defaultdict(dict)
        for pattern in patterns:
            for tags in pattern.cells:
                self._forms[tags][pattern] = pattern.stems[0].table.cells[tags][0]
        self._related = _related_cells(patterns)
        self._relations = cache(self._count_relations)

    def suspects(self, pattern: Pattern, table: Table) -> Iterator[Suspect]:
        for tags in table.cells.keys() - {LEMMA}:
            witnesses = []
            for other in islice(filter(table.cells.__contains__, self._related[tags]), WITNESSES):
                own, counts = self._relations(other, tags)
                witnesses.append(_Witness(table.cells[other][0], own[pattern], counts))
            for form in table.cells[tags]:
                if better := _better_form(form, table.cells[tags], witnesses):
                    yield Suspect(table.lemma, form, tags, *better)

    def _count_relations(self, source: Tags, target: Tags) -> tuple[dict[Pattern, Relation], dict[Relation, int]]:
        """Each pattern's relation between the cells, and the number of tables with each, commonest first."""
        sources, targets = self._forms[source], self._forms[target]
        own = {pattern: _relation(form, targets[pattern]) for pattern, form in sources.items() if pattern in targets}
        counts: Counter[Relation] = Counter()
        for pattern, relation in own.items():
            counts[relation] += len(pattern.stems)
        return own, dict(counts.most_common())


def _better_form(form: str, variants: tuple[str, ...], witnesses: list[_Witness]) -> tuple[str, float] | None:
    # The forms most like this one say most about it.
    weights = [1 / (1 + _letters_changed(witness.form, form)) for witness in witnesses]

    def fit(text: str) -> float:
        return fmean([witness.support(_relation(witness.form, text)) for witness in witnesses], weights)

    own = fit(form)
    most_to_gain = fmean([witness.support(next(iter(witness.counts))) for witness in witnesses], weights) - own
    if most_to_gain < LEAST_SCORE:
        return None
    options = []
    for other in {other for witness in witnesses for other in witness.proposals()}.difference(variants):
        if most_to_gain - (cost := LETTER_COST * (_letters_changed(form, other) - 1)) >= LEAST_SCORE:
            options.append((fit(other) - cost - own, other))
    score, expected = max(options, default=(0.0, ""))
    return (expected, score) if score >= LEAST_SCORE else None


def _related_cells(patterns: list[Pattern]) -> dict[Tags, list[Tags]]:
    """For each cell the others, by how many pairs of letters their templates share with it in the same tables."""
    numbers: dict[Tags, int] = {}
    letters: dict[tuple[int, tuple[str, str]], int] = {}
    rows, columns = [], []
    for number, pattern in enumerate(patterns):
        for tags, variants in pattern.cells.items():
            row = numbers.setdefault(tags, len(numbers))
            for pair in set(pairwise(f" {variants[0]} ")):
                rows.append(row)
                columns.append(letters.setdefault((number, pair), len(letters)))
    matrix = csr_array((np.ones(len(rows)), (rows, columns)))
    shared = (matrix @ matrix.T).toarray()
    likeness = shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal()))
    cells = list(numbers)
    return {
        tags: [cells[other] for other in np.argsort(-likeness[row], kind="stable") if other != row]
        for tags, row in numbers.items()
    }


@lru_cache(maxsize=1 << 16)
def _relation(source: str, target: str) -> Relation:
    """`singen` and `gesungen` give X₁-i-X₂ and ge-X₁-u-X₂."""
    before = after = ""
    kept = done = 0
    for start, end, target_start, target_end in [*changes(source, target), (len(source), len(source), 0, 0)]:
        if start > done:
            before, after, kept = before + slot(kept), after + slot(kept), kept + 1
        before, after, done = before + source[start:end], after + target[target_start:target_end], end
    return before, after


def _difference(form: str, expected: str) -> tuple[str, str]:
    start = shared_start(form, expected)
    end = shared_start(form[start:][::-1], expected[start:][::-1])
    return form[start : len(form) - end], expected[start : len(expected) - end]


def _letters_changed(form: str, expected: str) -> int:
    one, other = _difference(form, expected)
    return 1 if one == other[::-1] and len(one) == 2 else max(len(one), len(other))
