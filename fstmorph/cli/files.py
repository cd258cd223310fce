"""A filter's input, which may be gzipped, and its output, which leaves at once."""

import os
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase

from fstmorph.errors import InputError
from fstmorph.readers.files import unzipped
from fstmorph.runtime.streams import line_pieces, text_pieces


def read_lines(path: str, records: bool = False) -> Iterator[str]:
    """Pieces of whole lines."""
    with _opened(path) as stream:
        yield from line_pieces(stream, name_of(path), records)


def read_text(path: str) -> Iterator[bytes]:
    """Pieces of running text, with every byte as it came."""
    with _opened(path) as stream:
        for number, piece in enumerate(text_pieces(stream)):
            if not number and piece.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and piece.count(0) > len(piece) / 3:
                raise InputError(f"{name_of(path)}, line 1: this is UTF-16. Save the file as UTF-8.")
            yield piece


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
        yield stream
