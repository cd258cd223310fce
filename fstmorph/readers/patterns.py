"""Paradigms declared as patterns, one a line and perhaps with a name: `weak verbs: x+en, x+t, ge+x+t`."""

import re
import unicodedata

from fstmorph.core.declared import VARIABLES, Paradigm, Piece
from fstmorph.core.limits import MAX_WORD_LENGTH
from fstmorph.errors import InputError
from fstmorph.readers.files import FileOrPath, as_file

MAX_PATTERNS = 2000
_SEPARATOR = re.compile(r"[,;\t]")
_QUOTES = '"“”„'
_EXAMPLE = "Write a paradigm a line, such as: x+en, x+t, ge+x+t"


def read_patterns(source: FileOrPath) -> list[Paradigm]:
    file = as_file(source)
    paradigms = []
    for number, line in enumerate(file.lines(), 1):
        name, _, rest = unicodedata.normalize("NFC", line).partition("#")[0].rpartition(":")
        if written := [pattern for cell in _SEPARATOR.split(rest.lower()) if (pattern := cell.strip())]:
            try:
                paradigms.append(Paradigm(" ".join(name.split()) or ", ".join(written), _patterns(written)))
            except ValueError as problem:
                raise InputError(f"{file.name}, line {number}: {problem}. {_EXAMPLE}") from None
        elif name:
            raise InputError(f"{file.name}, line {number}: no patterns follow the name. {_EXAMPLE}")
    if not paradigms:
        raise InputError(f"{file.name} has no patterns. {_EXAMPLE}")
    return paradigms


def _patterns(written: list[str]) -> tuple[tuple[Piece, ...], ...]:
    patterns = {text: tuple(_piece(piece.strip(), text) for piece in text.split("+")) for text in written}
    first = [piece for piece in patterns[written[0]] if piece.is_variable]
    for text, pattern in patterns.items():
        variables = [piece for piece in pattern if piece.is_variable]
        if not variables:
            raise ValueError(f"'{text}' has no x for the stem")
        if len(set(variables)) < len(variables):
            raise ValueError(f"'{text}' has a variable twice. Put quotation marks around one that is a letter")
        if variables != first:
            raise ValueError(
                f"'{text}' has other variables than '{written[0]}'. Put quotation marks around one that is a letter"
            )
    distinct = tuple(dict.fromkeys(patterns.values()))
    if not 2 <= len(distinct) <= MAX_PATTERNS:
        raise ValueError(f"a paradigm has from 2 to {MAX_PATTERNS:,} different patterns, with commas between them")
    return distinct


def _piece(text: str, pattern: str) -> Piece:
    letters = text.strip(_QUOTES)
    is_word = all(unicodedata.category(letter)[0] in "LM" or letter in "-'’\u200c\u200d" for letter in letters)
    if not letters or not is_word or len(pattern) > MAX_WORD_LENGTH:
        raise ValueError(f"'{pattern[:40]}' is not letters and variables with + between them")
    return Piece(letters, text in VARIABLES)
