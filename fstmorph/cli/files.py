"""A filter's input, which may be gzipped, and its output, which leaves at once."""

import os
import re
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase

from fstmorph.errors import InputError
from fstmorph.readers.files import OLD_OFFICE_MAGIC, ZIP_MAGIC, unzipped
from fstmorph.runtime.streams import BLOCK_BYTES, line_pieces, text_pieces

_FURTHER_COLUMNS = re.compile(r"(?<=\S) *\t.*")
# A word and then a count or tags, or a word in quotation marks.
_CSV_ROW = re.compile(r'[^\W\d][^\s,;]*[,;] ?[\d"A-Z][^\t]*|"\w.*"(?:[\t,;].*)?')
_LEAST_CSV_ROWS = 3
_DOCUMENTS = ZIP_MAGIC, OLD_OFFICE_MAGIC, b"%PDF-"
_ASCII_IN_UTF16 = re.compile(rb"\0?(?:[^\0]\0){4}")


def read_lines(path: str, records: bool = False) -> Iterator[str]:
    """Pieces of whole lines."""
    with _opened(path) as stream:
        yield from line_pieces(stream, name_of(path), records)


def first_column(pieces: Iterable[str], path: str) -> Iterator[str]:
    """Pieces of a word a line. A count or anything else after a tab is left out."""
    for number, piece in enumerate(pieces):
        if not number:
            refuse_csv(piece, path)
        yield _FURTHER_COLUMNS.sub("", piece) if "\t" in piece else piece


def read_words(path: str) -> Iterator[list[str]]:
    """Batches of such words. An empty line is an empty word."""
    return ([*map(str.strip, piece[:-1].split("\n"))] for piece in first_column(read_lines(path), path))


def refuse_csv(start: str, path: str) -> None:
    """Its rows would each be taken for a word. The first may be a header."""
    rows = [row for line in start.split("\n", 20)[:-1] if (row := line.strip())]
    if len(rows) >= _LEAST_CSV_ROWS and all(map(_CSV_ROW.fullmatch, rows[1:])):
        raise InputError(f"{name_of(path)} seems to be CSV. Put tabs between its columns, and no quotation marks.")


def read_text(path: str, size: int = BLOCK_BYTES) -> Iterator[bytes]:
    """Pieces of running text, with every byte as it came."""
    with _opened(path) as stream:
        yield from text_pieces(stream, size)


def write(data: bytes) -> None:
    view = memoryview(data)
    while view:
        view = view[os.write(sys.stdout.fileno(), view) :]


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


@contextmanager
def _opened(path: str) -> Iterator[BufferedIOBase]:
    with (
        open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file,
        unzipped(file, name_of(path)) as stream,
    ):
        start = stream.peek(1)[:4096]  # type: ignore[attr-defined]
        if start.startswith(_DOCUMENTS):
            raise InputError(f"{name_of(path)} is a workbook, a document or an archive. Save it as text in UTF-8.")
        if _is_utf16(start):
            raise InputError(f"{name_of(path)}, line 1: this is UTF-16. Save the file as UTF-8.")
        yield stream


def _is_utf16(start: bytes) -> bool:
    """Its mark alone does not tell, since `stem` passes invalid bytes through."""
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return start.count(0) > len(start) / 4 or "\n" in start.decode("utf-16", "replace")
    return bool(_ASCII_IN_UTF16.match(start))
