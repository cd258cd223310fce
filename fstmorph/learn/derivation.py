"""Derivation as data: the participle `gelesen` is also an adjective, and `lesen` gives `lesbar` and `Lesung`."""

import re
from collections.abc import Iterable

from fstmorph.core.tags import parse_tags
from fstmorph.language import Derivation
from fstmorph.learn.analogy import capitalised, distinct_forms, inflect_like
from fstmorph.learn.growth import Growth
from fstmorph.learn.inventory import Lexeme


def derive(growth: Growth, rules: Iterable[Derivation], bases: Iterable[Lexeme]) -> None:
    """Apply the rules in order. Each also sees the attested words that the ones before it made."""
    bases = list(bases)
    for rule in rules:
        made = _apply(growth, rule, bases)
        bases.extend(lexeme for lexeme in made if lexeme.listed and not lexeme.share)


def _apply(growth: Growth, rule: Derivation, bases: list[Lexeme]) -> list[Lexeme]:
    model, extras = growth.split_optional(growth.inventory.model(rule.like, f"The derivation '{rule.name}'"))
    first_cell = next(iter(model.cells))
    cell, pattern = parse_tags(rule.cell), re.compile(rule.match)
    made = []
    for base in bases:
        for form in base.table.cells.get(cell, ()):
            if growth.evidence.frequency(form) < rule.min_frequency or not (match := pattern.fullmatch(form)):
                continue
            lemma = form if rule.replace == r"\1" and match[1] == form else match.expand(rule.replace)
            lemma = capitalised(lemma) if rule.capitalise else lemma
            if not growth.lacks(lemma, first_cell) or not (table := inflect_like(lemma, model)):
                continue
            forms = distinct_forms(table)
            # Where known words explain every form, the new word is no less attested than they are.
            attested = growth.news(forms) > 0 or all(map(growth.evidence.attests, forms))
            if attested:
                growth.add_attested_parts(table, extras)
            made.append(Lexeme(table, rule.trust, attested, base, rule.share))
            growth.add(made[-1])
    return made
