"""The text of a file in short passages, with a NUL at each edge of a word, and the hits that are cut from them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from fstmorph.search.database import PASSAGE_WORDS, Connection, damage, rows_of

EDGE = b"\0"


class Hit(NamedTuple):
    """Lines and columns count from 1, in characters. `lemma` has the best lemma of each word of the match."""

    file: str
    line: int
    column: int
    left: str
    match: str
    right: str
    lemma: str


class Passage(NamedTuple):
    """`edges` has the offsets in `text` at which the first word starts and ends, then the second, and so on."""

    line: int
    column: int
    text: str
    edges: list[int]


def place_after(line: int, column: int, text: str) -> tuple[int, int]:
    breaks = text.count("\n")
    return line + breaks, len(text) - text.rfind("\n") if breaks else column + len(text)


def stored_text(database: Connection, file: int) -> Iterator[str]:
    """In pieces that may end within a stretch of text."""
    first, last = rows_of(file)
    statement = "SELECT id, text FROM passages WHERE id BETWEEN ? AND ? ORDER BY id LIMIT 1000"
    while rows := database.execute(statement, (first, last)).fetchall():
        yield _decoded(b"".join([text for _, text in rows]).replace(EDGE, b""))
        first = rows[-1][0] + 1


class Concordance:
    """Cuts out matches with `width` characters on either side. A word's place counts on from its file's first id."""

    def __init__(self, database: Connection, width: int) -> None:
        self._database, self._width = database, width
        self._passage = lru_cache(maxsize=16)(self._read_passage)
        self._lemma = lru_cache(maxsize=1 << 16)(self._read_lemma)

    def hit(self, file: str, place: int, length: int) -> Hit:
        word = place % PASSAGE_WORDS
        before = after = place - word
        if not (passage := self._passage(before)):
            raise damage("a passage is missing")
        line, column, text, edges = passage
        while len(edges) < 2 * (word + length) or len(text) < edges[2 * (word + length) - 1] + self._width:
            if not (following := self._passage(after := after + PASSAGE_WORDS)):
                break
            if len(edges) < 2 * (word + length):
                edges = edges + [len(text) + edge for edge in following.edges]
            text += following.text
        edges = edges[2 * word : 2 * (word + length)]
        if len(edges) < 2 * length:
            raise damage("a passage is cut short")
        left = text[: edges[0]]
        line, column = place_after(line, column, left)
        while len(left) < self._width and (preceding := self._passage(before := before - PASSAGE_WORDS)):
            left = preceding.text + left
        lemma = " ".join([self._lemma(text[edges[i] : edges[i + 1]]) for i in range(0, 2 * length, 2)])
        match, right = text[edges[0] : edges[-1]], text[edges[-1] : edges[-1] + self._width]
        return Hit(file, line, column, left[max(len(left) - self._width, 0) :], match, right, lemma)

    def _read_passage(self, place: int) -> Passage | None:
        row = self._database.execute("SELECT line, col, text FROM passages WHERE id = ?", (place,)).fetchone()
        if not row:
            return None
        parts = _decoded(row[2]).split(EDGE.decode())
        return Passage(row[0], row[1], "".join(parts), list(accumulate(map(len, parts)))[: len(parts) // 2 * 2])

    def _read_lemma(self, form: str) -> str:
        return (self._database.execute("SELECT lemma FROM words WHERE form = ?", (form,)).fetchone() or (form,))[0]


def _decoded(text: bytes) -> str:
    try:
        return text.decode()
    except UnicodeDecodeError:
        raise damage("a passage is not text") from None
