"""A user's file, or standard input: opened once, hashed as it is read, and unzipped if it is gzipped.

Every filter starts with this module, so `gzip` and `hashlib` are imported only when they are needed.
"""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from fstmorph.errors import InputError

GZIP_MAGIC = b"\x1f\x8b\x08"
ZIP_MAGIC = b"PK\x03\x04"
OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"
PIECE_SIZE = 1 << 20
_REMEDY = "Save the file as UTF-8 (in a spreadsheet: CSV UTF-8)."


class InputFile:
    """The path `-` is standard input. `sha256` is known once the file has been read to its end."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._is_stdin = os.fspath(path) == "-"
        self.name = "standard input" if self._is_stdin else os.fspath(path)
        self.sha256 = ""

    @contextmanager
    def binary(self) -> Iterator[BinaryIO]:
        try:
            with io.FileIO(sys.stdin.fileno() if self._is_stdin else self.path, closefd=not self._is_stdin) as raw:
                hashing = _Hashing(raw)
                with unzipped(io.BufferedReader(hashing, 1 << 16), self.name) as stream:
                    yield cast(BinaryIO, stream)
                self.sha256 = hashing.hash.hexdigest()
        except OSError as error:
            raise _unreadable(self.name, error) from None

    def pieces(self) -> Iterator[str]:
        """The text in pieces of about PIECE_SIZE characters. Each ends a line, unless the line is longer than that."""
        with self.binary() as stream:
            yield from self.decoded(stream)

    def text(self) -> str:
        return "".join(self.pieces())

    def lines(self) -> Iterator[str]:
        """Without their ends."""
        held: list[str] = []
        for piece in self.pieces():
            *whole, rest = piece.split("\n")
            if whole:
                whole[0], held = "".join([*held, whole[0]]), []
            held.append(rest)
            yield from whole
        if any(held):
            yield "".join(held)

    def decoded(self, stream: BinaryIO) -> Iterator[str]:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
        lines = 0
        while piece := text.read(PIECE_SIZE) + text.readline(PIECE_SIZE):
            if "\0" in piece:
                line = lines + piece.count("\n", 0, piece.index("\0")) + 1
                raise InputError(f"{self.name}, line {line}: this is UTF-16, or no text. {_REMEDY}")
            try:
                piece.encode()
            except UnicodeEncodeError as error:
                line = lines + piece.count("\n", 0, error.start) + 1
                near = piece[max(error.start - 20, 0) : error.start + 20]
                near = " ".join("".join(c if c.isprintable() or c.isspace() else "\ufffd" for c in near).split())
                raise InputError(f"{self.name}, line {line}: this is not UTF-8, near '{near}'. {_REMEDY}") from None
            lines += piece.count("\n")
            yield piece


@contextmanager
def unzipped(stream: io.BufferedReader, name: str) -> Iterator[io.BufferedIOBase]:
    if not stream.peek(len(GZIP_MAGIC)).startswith(GZIP_MAGIC):
        yield stream
        return
    import gzip
    import zlib

    try:
        yield gzip.GzipFile(fileobj=stream)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file ({error}). Copy or compress it again.") from None


def file_hash(path: Path) -> str:
    """The SHA-256 that `InputFile` finds, without reading the file as text."""
    import hashlib

    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise _unreadable(path, error) from None


def _unreadable(name: str | Path, error: OSError) -> InputError:
    return InputError(f"Can't read {name}: {error.strerror}.")


FileOrPath = InputFile | str | os.PathLike[str]


def as_file(source: FileOrPath) -> InputFile:
    return source if isinstance(source, InputFile) else InputFile(source)


class _Hashing(io.RawIOBase):
    """A pipe can be read only once, so the hash is taken on the way."""

    def __init__(self, raw: io.FileIO) -> None:
        import hashlib

        self._raw = raw
        self.hash = hashlib.sha256()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._raw.readinto(buffer) or 0
        self.hash.update(buffer[:size])
        return size
