"""Learns from inflection tables to predict the table of any lemma.

    model = learn(tables)
    model.predict("blinken")[0].table.cells["V.PTCP", "PST"]    # ("geblinkt",)

A lemma is first put in a group (a part of speech, or a gender of one). Then a head and a tail are chosen.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.errors import InputError
from fstmorph.learn.rules.edge_model import EdgeModel
from fstmorph.learn.rules.patterns import Edit, Family, Pattern, find_families, letters_of, sharing_cells
from fstmorph.learn.rules.split import Split, join, split_tables
from fstmorph.learn.rules.tracking import EndingClasses, learn_ending_classes, learn_tracker
from fstmorph.progress import counted

GROUP_ENDING = 5
UNCHANGED = Edit("", "")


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


class FamilyModel:
    def __init__(self, family: Family, settings: ModelSettings) -> None:
        self.cells = family.cells
        lemmas, heads, tails = zip(*family.examples, strict=True)
        self.ending_classes: EndingClasses = learn_ending_classes(lemmas, heads)
        backwards = [lemma[::-1] for lemma in lemmas]
        self.heads = EdgeModel(backwards, heads, self.ending_classes.of_backwards, settings.most_examples)
        rests = [lemma[len(letters_of(head)) :] for lemma, head in zip(lemmas, heads, strict=True)]
        self.tracker = learn_tracker(rests, tails)
        self.tails = EdgeModel(rests, tails, self.tracker.state_after, settings.most_examples)
        self.plain_tail = _plain_tail(self.tails.patterns)

    def ranked_forms(self, lemma: str, count: int) -> list[tuple[float, tuple[str, ...]]]:
        """Up to `count` tables with their weights. The first is the one with most cells expected to be right."""
        found: dict[tuple[str, ...], tuple[float, float]] = {}
        for head, head_chance, head_merit in _likeliest(self.heads, lemma[::-1], min(count, 4)):
            cut = len(letters_of(head))
            for tail, tail_chance, tail_merit in _likeliest(self.tails, lemma[cut:], count):
                forms = tuple(
                    join((before or UNCHANGED).apply(lemma[:cut][::-1])[::-1], (after or plain).apply(lemma[cut:]))
                    for before, after, plain in zip(
                        head or self._gaps, tail or self._gaps, self.plain_tail, strict=True
                    )
                )
                found.setdefault(forms, (-log(head_chance * tail_chance), head_merit * tail_merit))
        ranked = sorted((weight, forms) for forms, (weight, _) in found.items())
        safest = next(iter(found))
        return [(found[safest][0], safest), *(item for item in ranked if item[1] != safest)][:count]

    @property
    def _gaps(self) -> Pattern:
        return (None,) * len(self.cells)


def _likeliest(model: EdgeModel, word: str, count: int) -> Iterator[tuple[Pattern, float, float]]:
    """The safest pattern and then the likeliest, with their probabilities. An empty pattern if none fits."""
    chances = model.probabilities([word])[0]
    fitting = np.flatnonzero(chances > 0)
    if not len(fitting):
        yield (), 1e-4, 0.0
        return
    merits = (model.agreement[fitting] * chances).sum(axis=1)
    likeliest = fitting[np.argsort(-chances[fitting], kind="stable")]
    for number in list(dict.fromkeys([fitting[merits.argmax()], *likeliest[:count]]))[:count]:
        yield model.patterns[number], chances[number], 0.0


def _plain_tail(patterns: Sequence[Pattern]) -> tuple[Edit, ...]:
    """For a lemma that no pattern fits: add what the commonest pattern adds, and take nothing off."""
    return tuple(Edit("", next((edit.new for edit in edits if edit), "")) for edits in zip(*patterns, strict=True))


class Group(NamedTuple):
    """Tables that share cells. It has one family, or one for each cell if the tables are sparse."""

    pos: str
    families: list[FamilyModel]

    @property
    def cells(self) -> list[Tags]:
        return [tags for family in self.families for tags in family.cells]


class Model:
    def __init__(self, splits: Sequence[Split], settings: ModelSettings) -> None:
        self.splits = splits
        self.groups: list[Group] = []
        # How many lemmas of each group have each ending. An ending with a space in front is of capitalised ones.
        self.group_counts: dict[str, Counter[int]] = defaultdict(Counter)
        open_groups = [
            members for members in sharing_cells(splits) if len(members) >= settings.open_share * len(splits)
        ]
        for number, members in enumerate(open_groups):
            families = counted(find_families(members), f"Learning {members[0].pos}")
            self.groups.append(Group(members[0].pos, [FamilyModel(family, settings) for family in families]))
            for key, count in Counter(key for split in members for key in _group_clues(split.lemma)).items():
                self.group_counts[key][number] = count
        self.group_counts = dict(self.group_counts)

    def group_chances(self, lemma: str) -> list[float]:
        chances = [1 / len(self.groups)] * len(self.groups)
        for key in _group_clues(lemma):
            if counts := self.group_counts.get(key):
                total = counts.total() + len(counts)
                chances = [(counts[number] + len(counts) * chance) / total for number, chance in enumerate(chances)]
        return chances

    def predict(self, lemma: str, features: Iterable[str] = (), count: int = 1) -> list[Prediction]:
        """Up to `count` tables, the best first. `features` says what is known, such as ("N",) or ("N", "FEM").

        The list is empty if no table in training had those features.
        """
        wanted = set(features)
        chances = self.group_chances(lemma)
        groups = [
            (chance, group)
            for chance, group in zip(chances, self.groups, strict=True)
            if any(wanted <= {group.pos, *tags} for tags in group.cells)
        ]
        groups.sort(key=lambda item: -item[0])
        total = sum(chance for chance, _ in groups)
        found = [
            Prediction(table, weight - log(chance / total))
            for chance, group in groups[:count]
            for table, weight in _tables(lemma, group, count)
        ]
        return (found[:1] + sorted(found[1:], key=lambda prediction: prediction.weight))[:count]


def _tables(lemma: str, group: Group, count: int) -> Iterator[Prediction]:
    """The best table, and those that differ from it in one family."""
    ranked = [family.ranked_forms(lemma, count) for family in group.families]
    best = {}
    for family, ((_, forms), *_) in zip(group.families, ranked, strict=True):
        best.update(zip(family.cells, zip(forms), strict=True))
    weight = sum(choices[0][0] for choices in ranked)
    yield Prediction(Table(lemma, best), weight)
    for family, ((first, _), *others) in zip(group.families, ranked, strict=True):
        for other, forms in others:
            yield Prediction(
                Table(lemma, best | dict(zip(family.cells, zip(forms), strict=True))), weight - first + other
            )


def _group_clues(lemma: str) -> list[str]:
    mark = " " * lemma[:1].isupper()
    return [mark + lemma[len(lemma) - length :].lower() for length in range(min(len(lemma), GROUP_ENDING) + 1)]


def learn(tables: Sequence[Table], settings: ModelSettings = ModelSettings()) -> Model:  # noqa: B008 (it is frozen)
    splits = split_tables(tables)
    if not splits:
        raise InputError("Expected at least one table with a form to learn from, but found none.")
    return Model(splits, settings)
