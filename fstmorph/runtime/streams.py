"""Cuts a byte stream into pieces that can be answered at once, in bounded memory."""

import re
from codecs import getincrementaldecoder
from collections.abc import Iterator
from io import BufferedIOBase, IncrementalNewlineDecoder

from fstmorph.errors import InputError

BLOCK_BYTES = 1 << 18
MAX_LINE_LENGTH = 1 << 20

_BEFORE_LAST_SPACE = re.compile(rb"(?s).*[\0- ]")
# ASCII that is in no word, and the space and the stops of East Asian text.
_BEFORE_LAST_BREAK = re.compile(rb"(?s).*(?:[!-&()+;-@[-^`{-~]|,(?=[^0-9])|\xe3\x80[\x80-\x82]|\xc2\xa0)")
_BEFORE_LAST_CHARACTER = re.compile(rb"(?s).*(?=[^\x80-\xbf])|.*")
# Far longer than any word that is looked up.
_OVERLONG = 1 << 13


def text_pieces(stream: BufferedIOBase) -> Iterator[bytes]:
    """The stream, cut between words, as soon as it arrives."""
    held = b""
    while block := stream.read1(BLOCK_BYTES):
        held += block
        match = _BEFORE_LAST_SPACE.match(held, len(held) - len(block))
        if not match and len(held) > BLOCK_BYTES:
            # Where an endless word must be cut, both halves are too long to have a lemma.
            match = _BEFORE_LAST_BREAK.match(held) or _BEFORE_LAST_CHARACTER.match(
                held, _OVERLONG, len(held) - _OVERLONG
            )
        if match:
            yield held[: match.end()]
            held = held[match.end() :]
    if held:
        yield held


def line_pieces(stream: BufferedIOBase, name: str) -> Iterator[str]:
    """Whole lines of UTF-8, as soon as they arrive, each ending in a line feed."""
    decoder = IncrementalNewlineDecoder(getincrementaldecoder("utf-8-sig")("surrogateescape"), translate=True)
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
            raise InputError(f"{name}, line {line_count + 1}: this is not UTF-8. Save the file in that encoding.")
        if len(held) > MAX_LINE_LENGTH:
            raise InputError(
                f"{name}, line {line_count + 1}: the line has over {MAX_LINE_LENGTH:,} characters. "
                "Give one word a line, or use `fstmorph stem` for running text."
            )
        if not block:
            return


def _first_invalid(text: str) -> int | None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return error.start
    return None
