"""From a user's inflection tables to a build folder: the listed words, and behind them a guesser.

With a table for `sagen` and the lemma `fragen`, both are listed, and `geklagt` is guessed to be of `klagen`.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import log
from pathlib import Path

from fstmorph.compiler.cascade import CompiledTier, analyser_tier, generator_tier
from fstmorph.compiler.child import Child
from fstmorph.compiler.guesser import guessing_analyser, guessing_generator
from fstmorph.compiler.lexicon import compile_generator, compile_lexicon
from fstmorph.core.tables import Entry, Table
from fstmorph.core.tiers import GUESSED, LISTED
from fstmorph.errors import InputError
from fstmorph.learn.rules.evidence import predict_tables
from fstmorph.learn.rules.model import Model, ModelSettings
from fstmorph.learn.rules.record import RECORD_FILE, write_record
from fstmorph.learn.rules.split import split_tables
from fstmorph.pipeline.folder import Build, check_destination, write_build
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import step

# A predicted form ranks after a given one, and a variant after the preferred form.
PREDICTED = 2.0
VARIANT = 1.0
MOST_VARIANT_RANKS = 20


def build_from_tables(sources: Sources, folder: Path) -> None:
    check_destination(folder)
    write_build(folder, compile_tables(sources))


def compile_tables(sources: Sources) -> Build:
    with step("Extracting rules"):
        splits = split_tables(sources.tables)
    if not splits:
        raise InputError("Rules are learned from inflection tables, and there are none. Give some with --tables.")
    guessed_analyser = Child(lambda: analyser_tier(GUESSED, guessing_analyser(splits)))
    with step("Learning to inflect"):
        model = Model(splits, ModelSettings())
    guessed_generator = Child(lambda: generator_tier(GUESSED, guessing_generator(model)))
    with step("Compiling the listed words"):
        analyser, generator = _listed_tiers(list(_entries(model, sources)))
    return Build(
        [analyser, guessed_analyser.result()],
        [generator, guessed_generator.result()],
        sources.records,
        {"learner": "rules"},
        {RECORD_FILE: write_record(splits)},
    )


def _listed_tiers(entries: Sequence[Entry]) -> tuple[CompiledTier, CompiledTier]:
    analyser = Child(lambda: analyser_tier(LISTED, compile_lexicon(entries)))
    generator = Child(lambda: generator_tier(LISTED, compile_generator(entries)))
    return analyser.result(), generator.result()


def _entries(model: Model, sources: Sources) -> Iterator[Entry]:
    """The given tables with their gaps filled, and the predicted tables of the lemmas that have none."""
    tables = [table for table in sources.tables if table.cells]
    given_cells = {(table.lemma, tags) for table in tables for tags in table.cells}
    features: dict[str, list[set[str]]] = {}
    for table in tables if sources.lemmas else ():
        features.setdefault(table.lemma, []).append({table.pos}.union(*table.cells))
    new = [(text, tags) for text, tags in sources.lemmas if not any(set(tags) <= had for had in features.get(text, ()))]
    predicted = predict_tables(model, new, sources.counts)
    total = sum(sources.counts.values()) + 1
    for given, table in zip([*tables, *[None] * len(predicted)], model.complete(tables) + predicted, strict=True):
        rarity = _rarity(table, sources.counts, total)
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
