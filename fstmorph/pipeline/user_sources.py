"""Everything that a user gives `build`, read and checked before any learning starts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

from fstmorph.compiler.cascade import MAX_SYMBOLS
from fstmorph.core.contexts import Contexts
from fstmorph.core.limits import MAX_SPELLING_LETTERS
from fstmorph.core.tables import Table
from fstmorph.errors import InputError
from fstmorph.pipeline.memory import read_memory
from fstmorph.progress import step
from fstmorph.readers.corpus import read_corpus
from fstmorph.readers.features import short_pos
from fstmorph.readers.files import InputFile
from fstmorph.readers.lists import Lemma, read_lemmas, read_words
from fstmorph.readers.pronunciations import Pronunciation, read_pronunciations
from fstmorph.readers.segmentations import read_segmentations
from fstmorph.readers.spellings import read_spellings
from fstmorph.readers.tables import merge_tables, read_tables


@dataclass
class Choices:
    """The options of `build`, under their names."""

    tables: Sequence[Path] = ()
    lemmas: Sequence[Path] = ()
    words: Sequence[Path] = ()
    corpus: Sequence[Path] = ()
    memory: Sequence[Path] = ()
    segmentations: Sequence[Path] = ()
    patterns: Sequence[Path] = ()
    pronunciations: Sequence[Path] = ()
    spellings: Sequence[Path] = ()
    grammar: Sequence[Path] = ()
    sound_rules: Path | None = None
    base: str | None = None
    phonetise: str | None = None
    learner: str | None = None


@dataclass
class Sources:
    """`counts` sums corpora and word lists, with words as written. `tagged_counts` has (word, UPOS) from CoNLL-U.

    `variants` leads from a spelling to the commonest that sounds the same, which has taken over its count.
    `amendments` are the files of words for a `base`. `records` describe all files for the manifest.
    """

    tables: list[Table] = field(default_factory=list)
    lemmas: list[Lemma] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    tagged_counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    contexts: Contexts | None = None
    variants: dict[str, str] = field(default_factory=dict)
    segmentations: dict[str, tuple[str, ...]] = field(default_factory=dict)
    patterns: list[Path] = field(default_factory=list)
    pronunciations: list[Pronunciation] = field(default_factory=list)
    spellings: Counter[tuple[str, str]] = field(default_factory=Counter)
    grammars: list[Path] = field(default_factory=list)
    sound_rules: Path | None = None
    base: str | None = None
    amendments: list[Path] = field(default_factory=list)
    records: list[dict[str, Any]] = field(default_factory=list)
    learner: str | None = None


def read_sources(choices: Choices) -> Sources:
    sources = Sources(base=choices.base, sound_rules=choices.sound_rules, learner=choices.learner)
    sources.patterns, sources.grammars = list(choices.patterns), list(choices.grammar)

    def recorded(kind: str, paths: Sequence[Path]) -> Iterator[InputFile]:
        for file in map(InputFile, paths):
            with step(f"Reading {file.name}"):
                yield file
            sources.records.append({"name": Path(file.name).name, "kind": kind, "sha256": file.sha256})

    if choices.base:
        sources.amendments = list(choices.tables)
    else:
        tables = [table for file in recorded("tables", choices.tables) for table in read_tables(file)]
        sources.tables = merge_tables(tables, "--tables")
    kinds = {table.pos for table in sources.tables}
    listed = (_fitted(lemma, kinds, file) for file in recorded("lemmas", choices.lemmas) for lemma in read_lemmas(file))
    sources.lemmas = list(dict.fromkeys(listed))
    for file in recorded("words", choices.words):
        sources.counts.update(read_words(file))
    is_raw = not choices.tables
    for file in recorded("corpus", choices.corpus):
        counts = read_corpus(file, with_contexts=is_raw)
        sources.counts.update(counts.words)
        sources.tagged_counts.update(counts.tagged)
        _add_contexts(sources, counts.contexts)
    for file in recorded("memory", choices.memory):
        with file.binary() as stream:
            memory = read_memory(BytesIO(stream.read()), file.name)
        sources.counts.update(memory.counts)
        _add_contexts(sources, memory.contexts)
    for file in recorded("segmentations", choices.segmentations):
        sources.segmentations |= {row.word: row.morphs for row in read_segmentations(file)}
    for file in recorded("pronunciations", choices.pronunciations):
        sources.pronunciations += read_pronunciations(file)
    for file in recorded("spellings", choices.spellings):
        sources.spellings.update(read_spellings(file))
    # These are read where they are compiled, and only hashed here.
    rules = [choices.sound_rules] if choices.sound_rules else []
    for kind, paths in ("patterns", choices.patterns), ("grammar", choices.grammar), ("sound rules", rules):
        for file in recorded(kind, paths):
            file.hashed()
    if is_raw:
        _add_given_words(sources)
    _check_alphabet(sources)
    if choices.phonetise:
        _merge_variants(sources, choices.phonetise)
    return sources


def _fitted(lemma: Lemma, kinds: set[str], file: InputFile) -> Lemma:
    """The lemma with its part of speech as the tables spell it."""
    for candidate in (lemma, lemma._replace(tags=short_pos(lemma.tags))):
        if not kinds or not candidate.tags or candidate.pos in kinds:
            return candidate
    raise InputError(
        f"{file.name}: '{lemma.text}' is {lemma.pos}, and the tables have only {', '.join(sorted(kinds))}. "
        f"Add tables for {lemma.pos}, or leave the word out."
    )


def _add_contexts(sources: Sources, contexts: Contexts | None) -> None:
    if contexts is not None:
        sources.contexts = contexts if sources.contexts is None else sources.contexts + contexts


def _add_given_words(sources: Sources) -> None:
    """Headwords and segmented words are words of the language, whether or not a text has them."""
    for word in (*(lemma.text for lemma in sources.lemmas), *sources.segmentations):
        sources.counts.setdefault(word, 1)


def _check_alphabet(sources: Sources) -> None:
    """The compiler would find the same, but only after all the learning."""
    forms = (form for table in sources.tables for forms in table.cells.values() for form in forms)
    listed = "".join(forms if sources.tables else sources.counts)
    for kind, text, most in (
        ("words", listed, MAX_SYMBOLS),
        ("spellings", "".join(chain.from_iterable(sources.spellings)), MAX_SPELLING_LETTERS),
    ):
        if (size := len(set(text))) > most:
            raise InputError(
                f"The {kind} have {size:,} different characters, and the limit is {most:,}. Leave out the rarest."
            )


def _merge_variants(sources: Sources, model: str) -> None:
    from fstmorph.pipeline.sounds_like import sound_variants
    from fstmorph.runtime.analyser import Analyser

    with step("Merging spellings that sound the same"):
        sources.variants = sound_variants(Analyser(model), sources.counts)
    for variant, usual in sources.variants.items():
        sources.counts[usual] += sources.counts.pop(variant)
