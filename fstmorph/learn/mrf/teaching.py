"""Predicts whole tables from the field, for the lexicon and as lessons for a guesser.

From fifty tables the rule learner has seen `ge-` dropped in a handful of verbs. The field, which has weighed length,
ending and prefix together, labels made-up verbs such as `verkaufieren`, and the guesser's tries learn from those too.
"""

import random
from collections.abc import Iterable, Sequence
from functools import cached_property

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.factors import edit_factor, examples_of, train_transducers
from fstmorph.learn.mrf.field import Field
from fstmorph.learn.mrf.fillings import Filler
from fstmorph.learn.mrf.links import LEMMA
from fstmorph.learn.mrf.spelling import Spelling
from fstmorph.learn.mrf.zones import Kind, Zone, find_zones
from fstmorph.progress import counted

# How many forms are predicted only to teach the guesser, and how many at most to fill gaps in given tables.
LESSON_FORMS = 3000
GAP_FORMS = 2000
MOST_FOR_A_CELL = 100
# Lemmas are made up only from those with at most so many letters, as longer ones take long and teach no more.
LONGEST_SPLICED = 50


class Teacher:
    def __init__(self, tables: Sequence[Table], kinds: Sequence[Kind], lemmas: Iterable[str] = ()) -> None:
        """Lemmas without tables show which runs of sounds the language has."""
        self._kinds, self._lemmas = kinds, lemmas
        examples = examples_of(tables)
        self.transducers = train_transducers(examples)
        self._field = Field(tables, edit_factor(self.transducers, examples), self.transducers[0].alphabet)
        self._zones: dict[int, list[Zone]] = {}

    def kind_of(self, lemma: str, features: Tags) -> int | None:
        """The number of the likeliest kind that has the features."""
        fitting = [number for number, kind in enumerate(self._kinds) if kind.has(features)]
        if len(fitting) < 2:
            return next(iter(fitting), None)
        return max(fitting, key=lambda number: self._spellings[number].log_probability(lemma))

    def predict(self, lemma: str, kind: int) -> Table:
        cells, dense = self._kinds[kind].cells, self._kinds[kind].dense
        if dense:
            if kind not in self._zones:
                self._zones[kind] = find_zones(cells, self._field.links, {})
            forms = self._filler.table(lemma, self._zones[kind])
        else:
            forms = self._field.best_forms({LEMMA: lemma}, cells)
        return Table(lemma, {tags: (forms[tags],) for tags in cells if forms[tags]})

    def without_gaps(self, tables: Sequence[Table]) -> list[Table]:
        """Tables with the fewest gaps are filled first. Single forms stay as they are."""
        homes = {
            (lemma, tags): kind for kind in self._kinds if kind.dense for lemma in kind.lemmas for tags in kind.cells
        }
        gaps = []
        for table in tables:
            kind = homes.get((table.lemma, next(iter(table.cells))))
            gaps.append([tags for tags in kind.cells if tags not in table.cells] if kind else [])
        filled, left = list(tables), GAP_FORMS
        for row in counted(sorted(range(len(tables)), key=lambda row: len(gaps[row])), "Filling gaps"):
            if gaps[row] and (left := left - len(gaps[row])) >= 0:
                lemma, cells = tables[row].lemma, tables[row].cells
                forms = self._field.best_forms({LEMMA: lemma} | {t: forms[0] for t, forms in cells.items()}, gaps[row])
                filled[row] = Table(lemma, cells | {tags: (form,) for tags, form in forms.items() if form})
        return filled

    def lessons(self, forms_had: int) -> list[Table]:
        """Whole tables of made-up lemmas. Few are needed after many predictions."""
        total = sum(len(kind.lemmas) for kind in self._kinds)
        chance = random.Random(0)
        lessons = []
        for number, kind in enumerate(self._kinds):
            count = max(LESSON_FORMS - forms_had, 0) * len(kind.lemmas) // total // len(kind.cells)
            short = [lemma for lemma in kind.lemmas if len(lemma) <= LONGEST_SPLICED]
            made_up = {_spliced(short, chance) for _ in range(count if kind.dense and short else 0)} - {*kind.lemmas}
            lessons += [self.predict(lemma, number) for lemma in counted(sorted(made_up), "Labelling lemmas")]
        return [table for table in lessons if table.cells]

    def single_lessons(self) -> list[Table]:
        """For each cell, the forms of a few of the known lemmas."""
        count = min(LESSON_FORMS // sum(len(kind.cells) for kind in self._kinds) + 1, MOST_FOR_A_CELL)
        chance = random.Random(0)
        return [
            Table(lemma, {tags: (max(found, key=found.__getitem__),)})
            for kind in self._kinds
            for tags in counted(kind.cells, "Labelling lemmas")
            for lemma in chance.sample(kind.lemmas, min(count, len(kind.lemmas)))
            if (found := self.transducers[0].likeliest(lemma, tags, beam=1))
        ]

    @cached_property
    def _filler(self) -> Filler:
        return Filler(self.transducers[0], self._field.links, self._field.tables, self._lemmas)

    @cached_property
    def _spellings(self) -> list[Spelling]:
        return [Spelling(kind.lemmas, order=3) for kind in self._kinds]


def _spliced(lemmas: Sequence[str], chance: random.Random) -> str:
    """The start of one lemma and the end of another, joined where they have a letter in common."""
    first, second = chance.choices(lemmas, k=2)
    seams = [(i, j) for i in range(1, len(first)) for j in range(1, len(second) - 2) if first[i] == second[j]]
    i, j = chance.choice(seams) if seams else (0, 0)
    return first[:i] + second[j:]
