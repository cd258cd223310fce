"""Searches an index.

>>> for hit in Corpus("plays.db").hits("tags:ADJ lemma:Teil"):
...     print(hit.file, hit.line, hit.match)
"""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fstmorph.errors import InputError
from fstmorph.search.database import FILE_SPAN, Connection, damage, reading, settings
from fstmorph.search.file_names import shown_name
from fstmorph.search.keys import FORM, LEMMA, tidied
from fstmorph.search.loops import Matcher
from fstmorph.search.passages import Concordance, Hit
from fstmorph.search.query import Query, parse_query
from fstmorph.search.terms import matcher_for

FILE = "file"
GROUPS = (FORM, LEMMA, FILE)
DEFAULT_WIDTH = 40
MAX_WIDTH = 10_000


class IndexedFile(NamedTuple):
    name: str
    sha256: str
    words: int


class Contents(NamedTuple):
    """`model` has the place of the model that analysed the files, and the hashes of its transducers."""

    files: list[IndexedFile]
    model: dict[str, str]


class Corpus:
    """Threads may share it. Each call sees the index as it was when the call began."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    def contents(self) -> Contents:
        with reading(self.path) as database:
            files = database.execute("SELECT name, sha256, words FROM files ORDER BY name").fetchall()
            return Contents([IndexedFile(*file) for file in files], settings(database))

    def hits(self, query: str | Query, skip: int = 0, width: int = DEFAULT_WIDTH) -> Iterator[Hit]:
        """By the file's name, and then in order. The index is read no further than the hits are taken."""
        if width > MAX_WIDTH:
            raise InputError(f"A context may have {MAX_WIDTH:,} characters on each side, and not {width:,}.")
        shown = cache(lambda name: shown_name(name, self.path))
        with reading(self.path) as database:
            concordance = Concordance(database, width)
            for name, block, count, matcher in _matching_blocks(database, query):
                for start in matcher.starts(skip):
                    yield concordance.hit(shown(name), block + start, matcher.length)
                skip = max(skip - count, 0)

    def count(self, query: str | Query) -> int:
        with reading(self.path) as database:
            return sum(count for _, _, count, _ in _matching_blocks(database, query))

    def counts(self, query: str | Query, by: str = FORM) -> list[tuple[str, int]]:
        """The number of hits for each form, lemma or file, commonest first."""
        if by not in GROUPS:
            raise InputError(f"Hits are counted by {', '.join(GROUPS)}, and not by '{by}'.")
        counts: Counter[str] = Counter()
        matcher = None
        with reading(self.path) as database:
            for name, _, count, matcher in _matching_blocks(database, query):
                if by == FILE:
                    counts[shown_name(name, self.path)] += count
                else:
                    matcher.tally()
            phrases = matcher.tallies() if matcher else {}
            texts = _texts(database, by, {word for words in phrases for word in words})
        for words, count in phrases.items():
            counts[" ".join([texts[word] for word in words])] += count
        return sorted(sorted(counts.items()), key=lambda item: -item[1])


def _matching_blocks(database: Connection, query: str | Query) -> Iterator[tuple[str, int, int, Matcher]]:
    """The file's name, the block's id, its number of matches, and the matcher, which holds them until the next."""
    matcher = matcher_for(database, parse_query(query) if isinstance(query, str) else query)
    if not matcher:
        return
    # CROSS JOIN keeps this order of the loops, so that nothing has to be sorted before the first hit.
    for name, block, vocabulary in database.execute(
        "SELECT name, blocks.id, vocabulary FROM files CROSS JOIN blocks "
        "ON blocks.id >= files.id * :span AND blocks.id < (files.id + 1) * :span ORDER BY name, blocks.id",
        {"span": FILE_SPAN},
    ):
        if matcher.enter(vocabulary):
            (tokens,) = database.execute("SELECT tokens FROM blocks WHERE id = ?", (block,)).fetchone()
            if count := matcher.scan(tokens, not block % FILE_SPAN):
                yield name, block, count, matcher


def _texts(database: Connection, column: str, words: set[int]) -> dict[int, str]:
    if not words:
        return {}
    rows = database.execute(
        f"SELECT id, {column} FROM words WHERE id IN (SELECT value FROM json_each(?))", (str(sorted(words)),)
    )
    texts = {word: tidied(text) for word, text in rows}
    if len(texts) < len(words):
        raise damage("a word is missing")
    return texts
