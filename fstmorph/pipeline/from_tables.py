"""From a user's inflection tables to a build: the listed words, and behind them a guesser.

With a table for `sagen` and the lemma `fragen`, both are listed, and `geklagt` is guessed to be of `klagen`.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from math import log
from pathlib import Path

from fstmorph.compiler.cascade import CompiledTier, analyser_tier, generator_tier
from fstmorph.compiler.child import Child
from fstmorph.compiler.guesser import guessing_analyser, guessing_generator
from fstmorph.compiler.lexicon import compile_generator, compile_lexicon
from fstmorph.core.tables import Entry, Table
from fstmorph.core.tags import Tags
from fstmorph.core.tiers import GUESSED, LISTED
from fstmorph.errors import InputError
from fstmorph.learn.affixes import learn_affixes
from fstmorph.learn.rules.evidence import predict_tables
from fstmorph.learn.rules.model import Model, ModelSettings
from fstmorph.learn.rules.record import RECORD_FILE, write_record
from fstmorph.learn.rules.split import split_tables
from fstmorph.pipeline.folder import Build
from fstmorph.pipeline.from_few_tables import learn_from_few, needs_field
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import step

# A predicted form ranks after a given one, and a variant after the preferred form.
PREDICTED = 2.0
VARIANT = 1.0
MOST_VARIANT_RANKS = 20


def compile_tables(sources: Sources, folder: Path) -> Build:
    """`folder` is where long work notes its progress."""
    tables = [table for table in sources.tables if table.cells]
    lemmas = _new_lemmas(tables, sources)
    few = learn_from_few(tables, lemmas, sources, folder) if needs_field(tables, sources.learner) else None
    with step("Extracting rules"):
        splits = few.splits() if few else split_tables(tables)
    if not splits:
        raise InputError("Rules are learned from inflection tables, and there are none. Give some with --tables.")
    guessed_analyser = Child(lambda: analyser_tier(GUESSED, guessing_analyser(splits)))
    if few:
        guessed_generator = Child(lambda: generator_tier(GUESSED, few.generator(splits)))
        listed, notes = few.listed, {RECORD_FILE: write_record(split_tables(tables)), **few.notes}
    else:
        with step("Learning to inflect"):
            model = Model(splits, ModelSettings())
        guessed_generator = Child(lambda: generator_tier(GUESSED, guessing_generator(model)))
        listed = model.complete(tables) + predict_tables(model, lemmas, sources.counts)
        notes = {RECORD_FILE: write_record(splits)}
    with step("Compiling the listed words"):
        analyser, generator = _listed_tiers(list(_entries(tables, listed, sources.counts)))
    return Build(
        [analyser, guessed_analyser.result()],
        [generator, guessed_generator.result()],
        sources.records,
        {"learner": "mrf" if few else "rules", "morphs": learn_affixes(listed)},
        notes,
    )


def _listed_tiers(entries: Sequence[Entry]) -> tuple[CompiledTier, CompiledTier]:
    analyser = Child(lambda: analyser_tier(LISTED, compile_lexicon(entries)))
    generator = Child(lambda: generator_tier(LISTED, compile_generator(entries)))
    return analyser.result(), generator.result()


def _new_lemmas(tables: Sequence[Table], sources: Sources) -> list[tuple[str, Tags]]:
    """The listed lemmas that have no table."""
    features: dict[str, list[set[str]]] = {}
    for table in tables if sources.lemmas else ():
        features.setdefault(table.lemma, []).append({table.pos}.union(*table.cells))
    return [
        (text, tags) for text, tags in sources.lemmas if not any(set(tags) <= had for had in features.get(text, ()))
    ]


def _entries(tables: Sequence[Table], listed: Sequence[Table], counts: Mapping[str, int]) -> Iterator[Entry]:
    """`listed` has the given tables with their gaps filled, and then the predicted tables."""
    given_cells = {(table.lemma, tags) for table in tables for tags in table.cells}
    total = sum(counts.values()) + 1
    for given, table in zip_longest(tables, listed):
        rarity = _rarity(table, counts, total)
        for tags, forms in table.cells.items():
            if given and tags in given.cells:
                for rank, form in enumerate(forms):
                    yield Entry(table.lemma, form, tags, rarity + VARIANT * min(rank, MOST_VARIANT_RANKS))
            elif forms[0] and (table.lemma, tags) not in given_cells:
                yield Entry(table.lemma, forms[0], tags, rarity + PREDICTED)


def _rarity(table: Table, counts: Mapping[str, int], total: int) -> float:
    """-ln of the share of the text that the table's forms make up, to the nearest half."""
    if not counts:
        return 0.0
    seen = sum(counts.get(form, 0) for form in {form for forms in table.cells.values() for form in forms})
    return round(2 * log(total / (seen + 1))) / 2
