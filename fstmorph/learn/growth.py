"""What attestation and derivation share: the rules for letting a new lexeme in."""

from collections.abc import Container
from functools import cache

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.analogy import distinct_forms, forms_like, with_forms
from fstmorph.learn.inventory import Evidence, Inventory, Lexeme, folded_forms


class Growth:
    """An inventory that grows. `explained` holds the case-folded forms of its listed lexemes."""

    def __init__(
        self, inventory: Inventory, evidence: Evidence, optional: tuple[str, ...], removed: set[tuple[str, Tags]]
    ) -> None:
        self.inventory = inventory
        self.evidence = evidence
        self.explained = folded_forms(inventory)
        self.optional = optional
        self._removed = removed

    def was_removed(self, lemma: str, tags: Tags) -> bool:
        kind = self.inventory.word_class(tags)
        return (lemma, kind) in self._removed or (lemma, kind[:1]) in self._removed

    def news(self, forms: list[str], witnesses: Container[str]) -> int:
        """How many of the forms are among the witnesses and belong to no listed word."""
        return sum([form in witnesses and form.casefold() not in self.explained for form in forms])

    def add_attested_parts(self, table: Table, models: list[Table]) -> None:
        """Give the table each optional part of which a form is attested that it does not already have."""
        own = set(distinct_forms(table))
        for model in models:
            forms = forms_like(table.lemma, model.lemma, distinct_forms(model))
            if forms and self.news([form for form in forms.values() if form not in own], self.evidence.frequency):
                table.cells |= with_forms(table.lemma, model, forms).cells

    def add(self, lexeme: Lexeme) -> None:
        self.inventory.put(lexeme)
        if lexeme.listed:
            self.explained.update(form.casefold() for form in distinct_forms(lexeme.table))


def split_optional(table: Table, optional: tuple[str, ...]) -> tuple[Table, list[Table]]:
    """The cells that every such word has, and a part for each optional feature, such as the comparative."""
    parts = {"": Table(table.lemma, {})}
    for tags, forms in table.cells.items():
        feature = _optional_feature(tags, optional)
        if feature not in parts:
            parts[feature] = Table(table.lemma, {})
        parts[feature].cells[tags] = forms
    core = parts.pop("")
    return (core, list(parts.values())) if core.cells else (table, [])


@cache
def _optional_feature(tags: Tags, optional: tuple[str, ...]) -> str:
    return next((feature for feature in optional if feature in tags), "")
