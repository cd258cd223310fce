"""Hits and counts as lines of text, of JSON or of CSV."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import SimpleNamespace

from fstmorph.search.passages import Hit

LINES_PER_CHUNK = 200
# A line break would split the hit, and an escape would command the terminal.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")
# What a spreadsheet would take for a formula, and so run.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")

Row = Sequence[str | int]


def context_lines(hits: Iterable[Hit], width: int, marks: tuple[str, str] = ("[", "]")) -> Iterator[str]:
    """`file:line:column:` first, as editors expect, and the matches beneath each other."""
    opening, closing = marks
    for file, line, column, left, match, right, _ in hits:
        place = f"{_plain(file)}:{line}:{column}:".ljust(len(file) + 12)
        yield f"{place} {_plain(left).rjust(width)}{opening}{_plain(match)}{closing}{_plain(right).rstrip()}\n"


def count_lines(counts: Iterable[tuple[str, int]]) -> Iterator[str]:
    return (f"{_plain(text)}\t{count}\n" for text, count in counts)


def json_lines(names: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    import json

    encode = json.JSONEncoder(ensure_ascii=False).encode
    return (encode(dict(zip(names, row, strict=True))) + "\n" for row in rows)


def csv_lines(names: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    """The byte order mark tells Excel the encoding. An apostrophe keeps a cell such as `=1+1` text."""
    import csv

    # A writer returns what its file's `write` does.
    writer = csv.writer(SimpleNamespace(write=str))
    yield "\ufeff" + writer.writerow(names)
    for row in rows:
        yield writer.writerow([f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row])


def chunks(lines: Iterator[str]) -> Iterator[bytes]:
    while text := "".join(islice(lines, LINES_PER_CHUNK)):
        yield text.encode()


def _plain(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub(" ", text)
