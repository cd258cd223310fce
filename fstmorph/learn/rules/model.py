"""Learns from inflection tables to predict the table of any lemma.

    model = learn(tables)
    model.predict("blinken")[0].table.cells["V.PTCP", "PST"]    # ("geblinkt",)

A lemma is first put in a group: a part of speech, or a gender of one. The group's families give the forms.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.errors import InputError
from fstmorph.learn.rules.edge_model import BATCH
from fstmorph.learn.rules.family_model import FamilyModel, Forms
from fstmorph.learn.rules.patterns import find_families, sharing_cells
from fstmorph.learn.rules.phrases import first_words, learn_phrasing
from fstmorph.learn.rules.split import Split, split_tables
from fstmorph.learn.rules.tries import Phrasing
from fstmorph.learn.rules.vowels import find_vowels
from fstmorph.progress import counted

GROUP_ENDING = 5
# A cell that fewer of its group's tables have is predicted only when asked for.
USUAL_SHARE = 0.2


@dataclass(frozen=True)
class ModelSettings:
    # The weights of a family are trained on a sample of this size. All its tables still count as known words.
    most_examples: int = 12_000
    # A group with less than this share of the tables, such as the pronouns, takes no new words.
    open_share: float = 0.0


class Prediction(NamedTuple):
    """The weight is -ln P(table | lemma)."""

    table: Table
    weight: float


class Group(NamedTuple):
    """Tables that share cells. It has one family, or one for each cell if the tables are sparse."""

    pos: str
    families: list[FamilyModel]
    # How many of its tables have each cell.
    cells: Counter[Tags]
    phrasing: Phrasing


class Model:
    def __init__(self, splits: Sequence[Split], settings: ModelSettings) -> None:
        self.splits = splits
        self.groups: list[Group] = []
        # How many lemmas of each group have each ending. An ending with a space in front is of capitalised ones.
        self.group_counts: dict[str, Counter[int]] = {}
        vowels = find_vowels(split.lemma for split in splits)
        for members in sharing_cells(splits):
            if len(members) < settings.open_share * len(splits):
                break
            for key, count in Counter(key for split in members for key in _group_clues(split.lemma)).items():
                self.group_counts.setdefault(key, Counter())[len(self.groups)] = count
            phrasing = learn_phrasing(members)
            cells, families = find_families(first_words(members, phrasing))
            learned = [
                FamilyModel(family, vowels, phrasing, settings.most_examples)
                for family in counted(families, "Learning rules")
            ]
            self.groups.append(Group(members[0].pos, learned, cells, phrasing))

    def predict(self, lemma: str, features: Iterable[str] = (), count: int = 1) -> list[Prediction]:
        """Up to `count` tables, the best first. `features` says what is known, such as ("N",) or ("N", "FEM").

        The list is empty if no table in training had those features.
        """
        return next(self.predict_all([(lemma, tuple(features))], count))

    def predict_all(self, lemmas: Sequence[tuple[str, Tags]], count: int = 1) -> Iterator[list[Prediction]]:
        """As `predict` for each lemma and its known features, and many times quicker."""
        for start in range(0, len(lemmas), BATCH):
            batch = lemmas[start : start + BATCH]
            asked = defaultdict(list)
            for row, (lemma, features) in enumerate(batch):
                for rank, (weight, number) in enumerate(self._likely_groups(lemma, features)[:count]):
                    asked[number].append((row, rank, weight))
            found: list[list[tuple[int, Prediction]]] = [[] for _ in batch]
            for number, questions in asked.items():
                answers = _tables(self.groups[number], [batch[row][0] for row, _, _ in questions], count)
                for (row, rank, weight), tables in zip(questions, answers, strict=True):
                    found[row] += [(rank + n > 0, Prediction(t, weight + own)) for n, (t, own) in enumerate(tables)]
            for ranked in found:
                ranked.sort(key=lambda item: (item[0], item[1].weight))
                yield [prediction for _, prediction in ranked[:count]]

    def complete(self, tables: Sequence[Table]) -> list[Table]:
        """The tables with their usual cells filled in, in agreement with the forms they have.

        A table of a sparse group comes back as it is, since its cells tell nothing of each other.
        """
        completed = list(tables)
        for group in self.groups:
            family, most = group.families[0], max(group.cells.values())
            usual = {tags for tags in family.cells if group.cells[tags] >= USUAL_SHARE * most}
            rows = [
                row
                for row, table in enumerate(tables if len(group.families) == 1 else ())
                if not usual <= table.cells.keys() and not group.cells.keys().isdisjoint(table.cells)
            ]
            beliefs = family.beliefs([tables[row].lemma for row in rows])
            for row, believed in zip(counted(rows, "Filling gaps"), beliefs, strict=True):
                given = completed[row].cells
                forms = zip(family.cells, family.agreeing(believed, given).forms, strict=True)
                gaps = {tags: (form,) for tags, form in forms if form and tags in usual and tags not in given}
                completed[row] = Table(tables[row].lemma, given | gaps)
        return completed

    def _likely_groups(self, lemma: str, features: Tags) -> list[tuple[float, int]]:
        """The weight and number of each group that has the features, the likeliest first."""
        chances = {
            number: 1.0
            for number, group in enumerate(self.groups)
            if any(set(features) <= {group.pos, *tags} for tags in group.cells)
        }
        for key in _group_clues(lemma) if len(chances) > 1 else ():
            counts = self.group_counts.get(key, Counter())
            if seen := sum(counts[number] > 0 for number in chances):
                total = sum(chances.values())
                chances = {number: counts[number] + seen * chance / total for number, chance in chances.items()}
        total = sum(chances.values())
        return sorted((log(total / chance), number) for number, chance in chances.items())


def _tables(group: Group, lemmas: list[str], count: int) -> Iterator[list[Prediction]]:
    """For each lemma, the best table and then those that differ from it in one family."""
    by_family = [[family.ranked(beliefs, count) for beliefs in family.beliefs(lemmas)] for family in group.families]
    for lemma, ranked in zip(lemmas, zip(*by_family, strict=True), strict=True):
        best: dict[Tags, tuple[str, ...]] = {}
        for family, choices in zip(group.families, ranked, strict=True):
            best |= _cells(family, choices[0])
        weight = sum(choices[0].weight for choices in ranked)
        changes = [
            (other.weight - first.weight, _cells(family, other))
            for family, (first, *others) in zip(group.families, ranked, strict=True)
            for other in others
        ]
        changes.sort(key=lambda change: change[0])
        others = [Prediction(Table(lemma, best | cells), weight + extra) for extra, cells in changes[: count - 1]]
        yield [Prediction(Table(lemma, best), weight), *others]


def _cells(family: FamilyModel, forms: Forms) -> dict[Tags, tuple[str, ...]]:
    return dict(zip(family.cells, zip(forms.forms), strict=True))


def _group_clues(lemma: str) -> list[str]:
    mark = " " * lemma[:1].isupper()
    return [mark + lemma[len(lemma) - length :].lower() for length in range(min(len(lemma), GROUP_ENDING) + 1)]


def learn(tables: Sequence[Table], settings: ModelSettings = ModelSettings()) -> Model:
    splits = split_tables(tables)
    if not splits:
        raise InputError("Expected at least one table with a form to learn from, but found none.")
    return Model(splits, settings)
