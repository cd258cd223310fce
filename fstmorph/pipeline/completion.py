"""Fills in partial tables, with whatever a model has to offer.

A build from few tables has its edit transducers. One by the rule learner has its generator for the lemma's factor,
and its tables for the links. A built-in language has the generator alone, and the analyser to suggest a lemma.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.factors import LookupFactor, edit_factor, examples_of
from fstmorph.learn.mrf.field import Field
from fstmorph.learn.mrf.links import LEMMA
from fstmorph.learn.mrf.store import DISCOVERED_FILE, FIELD_FILE, read_field
from fstmorph.learn.mrf.transducer import learn_alphabet
from fstmorph.learn.rules.record import RECORD_FILE, read_record
from fstmorph.learn.rules.split import Split
from fstmorph.progress import counted
from fstmorph.readers.features import part_of_speech
from fstmorph.readers.rows import Row
from fstmorph.readers.tables import read_tables
from fstmorph.runtime.analyser import Analyser

MOST_MODEL_TABLES = 2000
# A lemma that begins with this is unknown. `?1` and `?2` are two tables.
UNKNOWN_LEMMA = "?"


class Answer(NamedTuple):
    """The forms of a row with their probabilities, the likeliest first."""

    lemma: str
    forms: dict[str, float]


def stored_field(data: bytes, name: str) -> Field:
    tables, transducers = read_field(data, name)
    return Field(tables, edit_factor(transducers, examples_of(tables)), transducers[0].alphabet)


def open_completer(model: Analyser) -> "Completer":
    stored, rules, discovered = (model.path / name for name in (FIELD_FILE, RECORD_FILE, DISCOVERED_FILE))
    if not stored.is_file():
        tables = _recorded_tables(rules.read_bytes()) if rules.is_file() else []
        return Completer(Field(tables, LookupFactor(model.generate), learn_alphabet(examples_of(tables))), model)
    has_rows = discovered.is_file() and discovered.read_bytes().count(b"\n") > 1
    return Completer(stored_field(stored.read_bytes(), str(stored)), model, read_tables(discovered) if has_rows else [])


class Completer:
    def __init__(self, field: Field, model: Analyser | None = None, discovered: Sequence[Table] = ()) -> None:
        self._field, self._model = field, model
        self._spellings = {frozenset(tags): tags for tags in field.links.cells}
        self._known: dict[str, list[Table]] = defaultdict(list)
        for table in *field.tables, *discovered:
            self._known[table.lemma].append(table)

    def answers(self, rows: Sequence[Row], ranked: bool = False) -> list[Answer]:
        """One for each row. Unless `ranked`, it may have only the best form. Tables do not affect each other."""
        keys = [(row.lemma, row.group, part_of_speech(row.tags)) for row in rows]
        cells = [self._spellings.get(frozenset(row.tags), row.tags) for row in rows]
        tables: dict[tuple[str, int, str], tuple[dict[Tags, str], dict[Tags, None]]] = {}
        for key, tags, row in zip(keys, cells, rows, strict=True):
            unknown = row.lemma.startswith(UNKNOWN_LEMMA)
            given, wanted = tables.setdefault(key, ({}, {LEMMA: None}) if unknown else ({LEMMA: row.lemma}, {}))
            if row.forms:
                given.setdefault(tags, row.forms[0])
            else:
                wanted[tags] = None
        found = {
            key: self._complete(given, list(wanted), ranked)
            for key, (given, wanted) in counted(tables.items(), "Completing tables")
        }
        return [
            Answer(
                next(iter(found[key].get(LEMMA, ())), row.lemma),
                {", ".join(row.forms): 1.0} if row.forms else found[key][tags] or {"": 0.0},
            )
            for key, tags, row in zip(keys, cells, rows, strict=True)
        ]

    def _complete(
        self, given: Mapping[Tags, str], wanted: Sequence[Tags], ranked: bool
    ) -> dict[Tags, dict[str, float]]:
        if LEMMA not in given:
            readings = [(tags, self._model.analyse(form)) for tags, form in given.items() if self._model]
            lemmas = [one.lemma for tags, found in readings for one in found if set(tags) <= set(one.tags)]
            return self._field.marginals(given, wanted, lemmas)
        known = self._remembered(given, wanted) | dict(given)
        if ranked:
            return self._field.marginals(known, wanted)
        forms = known | self._field.best_forms(known, [tags for tags in wanted if tags not in known])
        return {tags: {forms[tags]: 1.0} for tags in wanted}

    def _remembered(self, given: Mapping[Tags, str], wanted: Sequence[Tags]) -> dict[Tags, str]:
        """The model's own table for the lemma, unless the given forms contradict it."""
        kinds = {tags[0].partition(".")[0] for tags in wanted if tags}
        for table in self._known.get(given[LEMMA], ()):
            if table.pos in kinds and all(form in table.cells.get(tags, (form,)) for tags, form in given.items()):
                return {tags: forms[0] for tags, forms in table.cells.items()}
        return {}


def _recorded_tables(record: bytes) -> list[Table]:
    members = [(lemma, inflection) for inflection in read_record(record) for lemma in inflection.lemmas]
    tables = []
    for lemma, (cells, head, tail, _) in members[:: len(members) // MOST_MODEL_TABLES + 1]:
        # Reversed, so that the preferred variant of a cell is written last.
        pairs = list(zip(cells, Split(lemma, "", cells, head, tail).forms(), strict=True))[::-1]
        tables.append(Table(lemma, {tags: (form,) for tags, form in pairs}))
    return tables
