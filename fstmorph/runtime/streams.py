"""Cuts a byte stream into pieces that can be answered at once, in bounded memory."""

import re
import sys
from codecs import getincrementaldecoder
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BufferedIOBase, IncrementalNewlineDecoder
from typing import NamedTuple

from fstmorph.errors import InputError

BLOCK_BYTES = 1 << 18
MAX_LINE_LENGTH = 1 << 20
# For a line of JSON or CSV, which may hold a whole book, and for a sentence of CoNLL-U.
MAX_RECORD_LENGTH = 1 << 24

_BEFORE_LAST_SPACE = re.compile(rb"(?s).*[\0- ]")
# ASCII that is in no word, and the space and the stops of East Asian text.
_BEFORE_LAST_BREAK = rb"(?s).*(?:[!-&()+;-@[-^`{-~]|,(?=[^0-9])|\xe3\x80[\x80-\x82]|\xc2\xa0)"
_BEFORE_LAST_CHARACTER = rb"(?s).*(?=[^\x80-\xbf])|.*"
# Far longer than any word that is looked up.
_OVERLONG = 1 << 13
_WIDEST_PIPE = 1 << 20


class Lines(NamedTuple):
    """Whole lines, with the file's name and the number of the first, for messages."""

    text: str
    name: str
    number: int


def text_pieces(stream: BufferedIOBase, size: int = BLOCK_BYTES) -> Iterator[bytes]:
    """The stream, cut between words, as soon as it arrives or in pieces of about that size."""
    read = _reader(stream, size)
    held = b""
    while block := read(size):
        if match := _BEFORE_LAST_SPACE.match(block):
            yield b"".join([held, memoryview(block)[: match.end()]])
            held = block[match.end() :]
        elif len(held := held + block) > BLOCK_BYTES:
            # Where an endless word must be cut, both halves are too long to have a lemma.
            inside = held, _OVERLONG, len(held) - _OVERLONG
            if match := re.match(_BEFORE_LAST_BREAK, held) or re.compile(_BEFORE_LAST_CHARACTER).match(*inside):
                yield held[: match.end()]
                held = held[match.end() :]
    if held:
        yield held


def _reader(stream: BufferedIOBase, size: int) -> Callable[[int], bytes]:
    if stream.seekable() and not stream.isatty():
        # A file never keeps us waiting, and `read1` would give a gzipped one in crumbs.
        return stream.read
    if sys.platform == "linux":
        from fcntl import F_SETPIPE_SZ, fcntl

        # A pipe holds too little to share between threads, unless it is widened.
        with suppress(OSError):
            fcntl(stream, F_SETPIPE_SZ, min(size, _WIDEST_PIPE))
    return stream.read1


def line_pieces(stream: BufferedIOBase, name: str, records: bool = False) -> Iterator[str]:
    """Whole lines of UTF-8, as soon as they arrive, each ending in a line feed.

    `records` may be longer, and keep their carriage returns.
    """
    longest = MAX_RECORD_LENGTH if records else MAX_LINE_LENGTH
    remedy = "Give one record a line." if records else "Give one word a line, or use `fstmorph stem` for running text."
    decoder = IncrementalNewlineDecoder(getincrementaldecoder("utf-8-sig")("surrogateescape"), translate=not records)
    held = ""
    line_count = 0
    while True:
        block = stream.read1(BLOCK_BYTES)
        held += decoder.decode(block, final=not block)
        if held and not block and not held.endswith("\n"):
            held += "\n"
        invalid = _first_invalid(held)
        end = held.rfind("\n", 0, invalid) + 1
        if end:
            yield held[:end]
            line_count += held.count("\n", 0, end)
            held = held[end:]
        if invalid is not None:
            raise _not_utf8(name, line_count + 1)
        if len(held) > longest:
            raise InputError(f"{name}, line {line_count + 1}: the line has over {longest:,} characters. {remedy}")
        if not block:
            return


def numbered(pieces: Iterable[str], name: str) -> Iterator[Lines]:
    number = 1
    for piece in pieces:
        yield Lines(piece, name, number)
        number += piece.count("\n")


def decoded(pieces: Iterable[bytes], name: str) -> Iterator[str]:
    """Running text, for the formats that can't pass an invalid byte through."""
    line_count = 0
    for number, piece in enumerate(pieces):
        try:
            yield piece.decode("utf-8" if number else "utf-8-sig")
        except UnicodeDecodeError as error:
            raise _not_utf8(name, line_count + piece.count(b"\n", 0, error.start) + 1) from None
        line_count += piece.count(b"\n")


def _not_utf8(name: str, line: int) -> InputError:
    return InputError(f"{name}, line {line}: this is not UTF-8. Save the file in that encoding.")


def _first_invalid(text: str) -> int | None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return error.start
    return None
