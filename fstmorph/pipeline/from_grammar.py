"""From a grammar written by hand to a build: the grammar is the listed tier, and its words teach a guesser.

With `cat+N+Pl` to `cats` in the grammar, `blogs` is guessed to be `blog+N+Pl`, in the grammar's own tags.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from unicodedata import normalize

from fstmorph.compiler.cascade import CompiledTier, analyser_tier, generator_tier
from fstmorph.compiler.child import Child, in_children
from fstmorph.compiler.grammar import for_lookup, read_grammar
from fstmorph.compiler.guesser import guessing_analyser, guessing_generator, tight_generator
from fstmorph.compiler.paths import sample_words
from fstmorph.core.fst import Fst
from fstmorph.core.limits import MAX_FEATURES, MAX_WORD_LENGTH
from fstmorph.core.symbols import is_tag
from fstmorph.core.tables import Entry, Table
from fstmorph.core.tags import Tags, feature_symbol
from fstmorph.core.tiers import GUESSED, LISTED
from fstmorph.learn.rules.model import Model, ModelSettings
from fstmorph.learn.rules.record import RECORD_FILE, write_record
from fstmorph.learn.rules.split import Split, split_tables
from fstmorph.pipeline.folder import Build
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import step

# The guesser learns from so many forms, and from so many of each lemma.
MOST_FORMS, MOST_FORMS_OF_LEMMA = 200_000, 200
# From so many tables on, a generator with every rule would be several times the size of the grammar.
MANY_TABLES = 5000


def compile_grammar(sources: Sources) -> Build:
    with step("Reading the grammar"):
        grammar = Child(read_grammar, sources.grammars).result()
    with step("Listing its words"):
        splits = split_tables(_lessons(grammar))
    jobs = {
        "Compiling the analyser": lambda: analyser_tier(LISTED, for_lookup(grammar.inverted())),
        "Compiling the generator": lambda: generator_tier(LISTED, for_lookup(grammar)),
    }
    if splits:
        jobs["Guessing lemmas"] = lambda: analyser_tier(GUESSED, _in_tags_of(grammar, guessing_analyser(splits)))
        jobs["Guessing forms"] = lambda: generator_tier(GUESSED, _in_tags_of(grammar, _guessed_forms(splits)))
    else:
        print("The grammar has no word with tags to learn from, so the build has no guesser.", file=sys.stderr)
    tiers: list[CompiledTier] = list(in_children(jobs).values())
    notes = {RECORD_FILE: write_record(splits)} if splits else {}
    return Build(tiers[::2], tiers[1::2], sources.records, {"learner": "rules"}, notes)


def _lessons(grammar: Fst) -> list[Table]:
    """The tables of lemmas drawn at random, as many as the learner needs."""
    lessons, room = [], MOST_FORMS
    for entries in sample_words(grammar):
        tables = list(_tables(entries))
        lessons += tables
        if (room := room - sum(len(forms) for table in tables for forms in table.cells.values())) < 0:
            break
    return sorted(lessons, key=lambda table: table.lemma)


def _tables(entries: Sequence[Entry]) -> Iterator[Table]:
    """One for each first tag, which is mostly the part of speech. Of very many cells, the simplest are kept."""
    usable = [e for e in entries if 0 < len(e.tags) <= MAX_FEATURES and max(map(len, e[:2])) <= MAX_WORD_LENGTH]
    lemma = normalize("NFC", entries[0].lemma)
    # An analyser may also read `Cats`, which is no form to learn. The lemma's own case comes first.
    usable.sort(key=lambda e: (len(e.tags), e.tags, e.form[0].isupper() != lemma[0].isupper(), e.weight, e.form))
    distinct: dict[tuple[Tags, str], str] = {}
    for _, form, tags, _ in usable:
        distinct.setdefault((tags, form.lower()), normalize("NFC", form))
    by_pos: dict[str, dict[Tags, tuple[str, ...]]] = defaultdict(dict)
    for (tags, _), form in islice(distinct.items(), MOST_FORMS_OF_LEMMA):
        cells, cell = by_pos[tags[0].partition(".")[0]], tuple(tag.removeprefix("+") for tag in tags)
        cells[cell] = (*cells.get(cell, ()), form)
    return (Table(lemma, cells) for cells in by_pos.values())


def _guessed_forms(splits: Sequence[Split]) -> Fst:
    if len(splits) > MANY_TABLES:
        return tight_generator(splits)
    return guessing_generator(Model(splits, ModelSettings()))


def _in_tags_of(grammar: Fst, guesser: Fst) -> Fst:
    """A guesser puts a plus before each feature, which a tag such as `<n>` must lose again."""
    own = {feature_symbol(name): name for name in grammar.symbols if is_tag(name) and not name.startswith("+")}
    return guesser.renamed([own.get(name, name) for name in guesser.symbols])
