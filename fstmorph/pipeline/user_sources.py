"""Everything that a user gives `build`, read and checked before any learning starts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fstmorph.core.tables import Table
from fstmorph.errors import InputError
from fstmorph.progress import step
from fstmorph.readers.corpus import read_corpus
from fstmorph.readers.features import short_pos
from fstmorph.readers.files import InputFile
from fstmorph.readers.lists import Lemma, read_lemmas, read_words
from fstmorph.readers.tables import merge_tables, read_tables


@dataclass
class Sources:
    """`counts` sums corpora and word lists, with words as written. `tagged_counts` has (word, UPOS) from CoNLL-U.

    `records` describe the files for the manifest. `learner` is None unless the user forces one.
    """

    tables: list[Table] = field(default_factory=list)
    lemmas: list[Lemma] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    tagged_counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    records: list[dict[str, Any]] = field(default_factory=list)
    learner: str | None = None


def read_sources(
    tables: Sequence[Path] = (),
    lemmas: Sequence[Path] = (),
    words: Sequence[Path] = (),
    corpora: Sequence[Path] = (),
    learner: str | None = None,
) -> Sources:
    sources = Sources(learner=learner)

    def recorded(kind: str, paths: Sequence[Path]) -> Iterator[InputFile]:
        for file in map(InputFile, paths):
            with step(f"Reading {file.name}"):
                yield file
            sources.records.append({"name": Path(file.name).name, "kind": kind, "sha256": file.sha256})

    sources.tables = merge_tables(
        [table for file in recorded("tables", tables) for table in read_tables(file)], "--tables"
    )
    kinds = {table.pos for table in sources.tables}
    listed = (_fitted(lemma, kinds, file) for file in recorded("lemmas", lemmas) for lemma in read_lemmas(file))
    sources.lemmas = list(dict.fromkeys(listed))
    for file in recorded("words", words):
        sources.counts.update(read_words(file))
    for file in recorded("corpus", corpora):
        counts = read_corpus(file)
        sources.counts.update(counts.words)
        sources.tagged_counts.update(counts.tagged)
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
