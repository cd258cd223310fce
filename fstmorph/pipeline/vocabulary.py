"""From a language's sources and word lists to its weighted entries."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fstmorph.core.tables import Entry, Table
from fstmorph.language import Language
from fstmorph.learn.analogy import distinct_forms
from fstmorph.learn.attestation import attest
from fstmorph.learn.derivation import derive
from fstmorph.learn.frequencies import weigh
from fstmorph.learn.growth import Growth, split_optional
from fstmorph.learn.inventory import Evidence, Frequency, Inventory
from fstmorph.pipeline.corrections import correct
from fstmorph.pipeline.sources import fetch
from fstmorph.progress import step
from fstmorph.readers.material import read_material
from fstmorph.readers.word_list import read_word_list


@dataclass
class Vocabulary:
    """`listed` holds every reading of `tables`, and the readings of other derived words that share a form with them.

    `derived` holds the remaining readings of derived words, on the same scale of weights.
    """

    tables: list[Table]
    listed: list[Entry]
    derived: list[Entry]
    frequency: Frequency
    # Lemmas whose capital is a guess.
    caseless: set[str]


def gather(language: Language) -> Vocabulary:
    # Read first, so that a slip in a word list is reported at once.
    statements = [statement for path in language.word_lists for statement in read_word_list(path)]
    with _collector_paused():
        inventory, evidence = _read_sources(language)
        _drop_outdated(inventory, evidence, language)
        _drop_unattested_parts(inventory, evidence, language)
        corrections = correct(inventory, statements)
        with step("Adding attested and derived words"):
            _grow(Growth(inventory, evidence, language.words.optional, corrections.removed), language)
        frequency = evidence.frequency
        del evidence
        with step("Weighing the readings"):
            return _weighed(inventory, frequency, language, corrections.preferred_lemmas(inventory))


def _read_sources(language: Language) -> tuple[Inventory, Evidence]:
    """Of two sources that have a lemma in one part of speech, the earlier is believed."""
    inventory, evidence = Inventory(language.words.inherent), Evidence(Frequency())
    for source in language.sources:
        path = fetch(source, language.folder)
        with step(f"Reading {source.name}"):
            material = read_material(source.reader, path, language.code)
            for table in [table for table in material.tables if not inventory.find(table.lemma, (table.pos,))]:
                inventory.merge(table)
            evidence.headwords.update(material.headwords)
            evidence.spellings.update(material.spellings, material.headwords)
            evidence.frequency.folded.update(material.frequencies | evidence.frequency.folded)
    return inventory, evidence


def _drop_outdated(inventory: Inventory, evidence: Evidence, language: Language) -> None:
    """Drop `Schiffahrt`, which is not among the standard spellings, because `Schifffahrt` is a headword."""
    changes = [(re.compile(change.match), change.replace) for change in language.words.outdated]
    for lexeme in list(inventory):
        lemma = lexeme.table.lemma
        if lemma not in evidence.spellings and lexeme.table.pos != "PROPN":
            respelled = (
                lemma[: match.start()] + match.expand(replacement) + lemma[match.end() :]
                for pattern, replacement in changes
                for match in pattern.finditer(lemma)
            )
            if any(word in evidence.headwords and inventory.find(word, (lexeme.table.pos,)) for word in respelled):
                inventory.remove(lexeme)


def _drop_unattested_parts(inventory: Inventory, evidence: Evidence, language: Language) -> None:
    """A source may give every adjective a comparative, though nobody writes `portugiesischere`."""
    if not evidence.spellings:
        return
    for lexeme in inventory:
        core, parts = split_optional(lexeme.table, language.words.optional)
        own = set(distinct_forms(core)) if parts else set()
        if own and not any(evidence.attests(form) for part in parts for form in set(distinct_forms(part)) - own):
            lexeme.table = core


def _grow(growth: Growth, language: Language) -> None:
    """Headwords come before derivation, and words from running text after it, when it has explained what it can."""
    for rule in language.attestations:
        if rule.candidates == "headwords":
            attest(growth, rule, language.particles)
    derive(growth, language.derivations, growth.inventory)
    for rule in language.attestations:
        if rule.candidates == "frequent":
            derive(growth, language.derivations, attest(growth, rule, language.particles))


def _weighed(inventory: Inventory, frequency: Frequency, language: Language, preferred: dict[str, str]) -> Vocabulary:
    lexemes = sorted(inventory, key=lambda lexeme: (not lexeme.listed, lexeme.table.lemma))
    caseless = {lexeme.table.lemma for lexeme in lexemes if not lexeme.has_sure_case}
    vocabulary = Vocabulary([lexeme.table for lexeme in lexemes if lexeme.listed], [], [], frequency, caseless)
    entries = weigh(lexemes, frequency, language.weights, preferred)
    for readings in entries[: len(vocabulary.tables)]:
        vocabulary.listed.extend(readings)
    # The first tier that answers wins, so a derived reading is listed if a listed word would hide it.
    taken = {entry.form for entry in vocabulary.listed}
    for readings in entries[len(vocabulary.tables) :]:
        for entry in readings:
            hidden = entry.form in taken or entry.form.lower() in taken
            (vocabulary.listed if hidden else vocabulary.derived).append(entry)
    return vocabulary


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Millions of new objects with no cycles would have the garbage collector search them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
