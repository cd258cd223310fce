"""Works out which readings a user's own words add to a build, take from it, and rank anew."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from fstmorph.core.analysis import Part
from fstmorph.core.letters import capitalised
from fstmorph.core.tables import Entry, Table
from fstmorph.core.tags import Tags
from fstmorph.core.tiers import LISTED
from fstmorph.learn.inventory import Inventory
from fstmorph.pipeline.corrections import correct
from fstmorph.readers.word_list import Analogy, Statement
from fstmorph.runtime.analyser import Analyser

# As a word seen once in 150,000: it wins a shared form from most rivals, but not from the commonest words.
NEW_WORD_WEIGHT = 12.0
VARIANT_COST = 1.0
PREFERENCE_MARGIN = 1.0

Cell = tuple[str, Tags]


@dataclass
class Amendments:
    """All the readings that each touched form now has, and all the forms that each touched cell now has."""

    readings: dict[str, list[Entry]]
    cells: dict[Cell, list[Entry]]
    parts: dict[str, tuple[Part, ...]]


def amend(
    base: Analyser, statements: list[Statement], inherent: Mapping[str, tuple[str, ...]], capital_cost: float
) -> Amendments:
    models = {statement.model.partition(" ")[0] for statement in statements if isinstance(statement, Analogy)}
    before = _listed_cells(base, models | {statement.lemma for statement in statements})
    inventory = Inventory(inherent)
    for (lemma, tags), entries in before.items():
        inventory.merge(Table(lemma, {tags: tuple(entry.form for entry in entries)}))
    preferred = correct(inventory, statements).preferred_lemmas(inventory)
    cells = _changed_cells(before, inventory)

    gone = {(lemma, entry.form.lower(), tags) for lemma, tags in cells for entry in before.get((lemma, tags), ())}
    added: dict[str, list[Entry]] = defaultdict(list)
    for entry in (entry for entries in cells.values() for entry in entries):
        added[entry.form].append(entry)
        if (capital := capitalised(entry.form)) != entry.form:
            added[capital].append(entry._replace(form=capital, weight=entry.weight + capital_cost))
    old_forms = {entry.form for cell in cells for entry in before.get(cell, ())}
    forms = {*added, *preferred, *old_forms, *map(capitalised, old_forms), *map(str.lower, old_forms)}

    readings, parts = {}, {}
    for form in sorted(forms):
        kept = [a for a in base.analyse(form) if a.tier == LISTED.name and (a.lemma, form.lower(), a.tags) not in gone]
        parts.update({analysis.lemma: analysis.parts for analysis in kept if analysis.parts})
        entries = added[form] + [Entry(analysis.lemma, form, analysis.tags, analysis.weight) for analysis in kept]
        readings[form] = _ranked(entries, preferred[form]) if form in preferred else entries
    return Amendments(readings, cells, parts)


def _listed_cells(base: Analyser, lemmas: set[str]) -> dict[Cell, list[Entry]]:
    cells: dict[Cell, list[Entry]] = defaultdict(list)
    for lemma in sorted(lemmas):
        for form in base.inflect(lemma):
            if form.tier == LISTED.name:
                cells[lemma, form.tags].append(Entry(lemma, form.text, form.tags, form.weight))
    return dict(cells)


def _changed_cells(before: dict[Cell, list[Entry]], inventory: Inventory) -> dict[Cell, list[Entry]]:
    """A known word keeps its weight. A new cell is as much rarer than its word's best as it is in the known words."""
    lightest: dict[tuple[str, Tags], float] = {}
    cell_costs: dict[Tags, float] = {}
    for (lemma, tags), entries in before.items():
        # A lemma's cells come lightest first.
        first = lightest.setdefault((lemma, inventory.word_class(tags)), entries[0].weight)
        cell_costs.setdefault(tags, entries[0].weight - first)

    after = {(lexeme.table.lemma, tags): forms for lexeme in inventory for tags, forms in lexeme.table.cells.items()}
    changed: dict[Cell, list[Entry]] = {cell: [] for cell in before if cell not in after}
    for (lemma, tags), forms in after.items():
        old = before.get((lemma, tags), [])
        if forms != tuple(entry.form for entry in old):
            fresh = lightest.get((lemma, inventory.word_class(tags)), NEW_WORD_WEIGHT) + cell_costs.get(tags, 0)
            weight = old[0].weight if old else fresh
            changed[lemma, tags] = [Entry(lemma, form, tags, weight + i * VARIANT_COST) for i, form in enumerate(forms)]
    return changed


def _ranked(entries: list[Entry], lemma: str) -> list[Entry]:
    """Put the lemma's best reading where the best of all was, and the other lemmas behind it."""
    best = min((entry.weight for entry in entries), default=0)
    gain = min((entry.weight for entry in entries if entry.lemma == lemma), default=best) - best
    return [e._replace(weight=e.weight + (-gain if e.lemma == lemma else PREFERENCE_MARGIN)) for e in entries]
