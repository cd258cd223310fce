"""Applies word lists to the lexemes of the sources."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from fstmorph.core.letters import capitalised
from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags, format_tags
from fstmorph.errors import InputError
from fstmorph.learn.analogy import distinct_forms, inflect_like
from fstmorph.learn.inventory import Inventory, Lexeme
from fstmorph.readers.word_list import Analogy, Cell, Preference, Removal, Statement


@dataclass
class Corrections:
    """What word lists ask of the later steps: not to bring a word back, and to rank a lemma first."""

    removed: set[tuple[str, Tags]] = field(default_factory=set)
    preferences: list[Preference] = field(default_factory=list)

    def preferred_lemmas(self, inventory: Inventory) -> dict[str, str]:
        """A form and the lemma that it should get. Of two wishes for a form, the later holds."""
        preferred = {}
        for wish in self.preferences:
            forms = [form for lexeme in inventory.find(wish.lemma, wish.tags) for form in distinct_forms(lexeme.table)]
            if not forms:
                raise InputError(f"{wish.place}: '{wish.lemma}' is not a known lemma. Add the word first.")
            if wish.form and wish.form not in forms and wish.form not in map(capitalised, forms):
                raise InputError(f"{wish.place}: '{wish.form}' is no form of '{wish.lemma}'. Add a row for it first.")
            preferred.update(dict.fromkeys([wish.form] if wish.form else forms, wish.lemma))
        return preferred


def correct(inventory: Inventory, statements: Iterable[Statement]) -> Corrections:
    """Apply the statements in order. The first row for a cell replaces its forms, and further rows add variants."""
    corrections = Corrections()
    written: set[tuple[str, Tags]] = set()
    for statement in statements:
        match statement:
            case Cell(_, lemma, tags, forms):
                _set_cell(inventory, lemma, tags, forms, keep=(lemma, tags) in written)
                written.add((lemma, tags))
            case Analogy():
                inventory.put(Lexeme(_table_by_analogy(inventory, statement)))
            case Removal(place, lemma, tags):
                if inventory.word_class(tags) != tags:
                    kind = format_tags(inventory.word_class(tags))
                    raise InputError(f"{place}: only whole words can be removed. Write `remove {kind}:`.")
                for lexeme in inventory.find(lemma, tags):
                    inventory.remove(lexeme)
                corrections.removed.add((lemma, tags))
            case Preference():
                corrections.preferences.append(statement)
    return corrections


def _set_cell(inventory: Inventory, lemma: str, tags: Tags, forms: tuple[str, ...], keep: bool) -> None:
    lexeme = inventory.get(lemma, tags)
    if lexeme is None or keep:
        inventory.merge(Table(lemma, {tags: forms}))
    else:
        # Features may come in any order, and the table's own order stays.
        cells = lexeme.table.cells
        cells[next((known for known in cells if sorted(known) == sorted(tags)), tags)] = forms


def _table_by_analogy(inventory: Inventory, analogy: Analogy) -> Table:
    model = inventory.model(analogy.model, analogy.place)
    if table := inflect_like(analogy.lemma, model):
        return table
    raise InputError(
        f"{analogy.place}: '{analogy.lemma}' can't inflect like '{model.lemma}', whose forms change a part that the "
        "two don't share. Choose a model that ends more like it, or write its rows."
    )
