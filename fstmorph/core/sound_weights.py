"""The file of the weighted phonetiser, and what becomes of characters that the dictionary does not have.

The file is a line that names the format, a line of JSON, and the table.
"""

import json
import mmap
import os
from array import array
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from fstmorph.errors import ModelError

WEIGHTS_FILE = "phonetiser.weights"
RULES_FILE = "phonetiser-rules.txt"
FORMAT_NAME = b"fstmorph-sound-weights"
WEIGHTS_VERSION = 1
# A weight is a signed byte, and so many of its steps make a factor of e.
WEIGHT_SCALE = 32

# Controls, spaces, punctuation and accents that stand alone. They are silent, and end a word.
BREAKS = frozenset(
    character
    for character in map(chr, chain(range(1, 0xC0), range(0x300, 0x370), range(0x2000, 0x2070)))
    if not character.isalnum()
)
# Where the accented letters of Latin, Greek and Cyrillic lie.
_ACCENTED = range(0xC0, 0x250), range(0x370, 0x500), range(0x1E00, 0x2000)


class SoundWeights(NamedTuple):
    """The lists have an entry for each letter. The first letter is the edge of the word.

    A sound is any number of phones, with a space between. A letter is sure of a sound that the screen puts ahead
    by `margin`. `listed` has pronunciations by spelling.
    """

    letters: str
    sounds: list[list[str]]
    is_vowel: list[int]
    templates: list[tuple[int, int]]
    margin: float
    listed: dict[str, list[str]]
    table: bytes | mmap.mmap

    @property
    def silences(self) -> list[int]:
        return [sounds.index("") if "" in sounds else -1 for sounds in self.sounds]

    def dumps(self) -> bytes:
        header = json.dumps([*self[:-1], len(self.table)], ensure_ascii=False).encode()
        return b"%s %d\n%s\n%s" % (FORMAT_NAME, WEIGHTS_VERSION, header, self.table)


def read_weights(path: Path) -> SoundWeights:
    """Threads share one copy. Raises ValueError or TypeError if the file is damaged."""
    status = path.stat()
    return _read(path, status.st_ino, status.st_mtime_ns)


@lru_cache(maxsize=2)
def _read(path: Path, *_identity: int) -> SoundWeights:
    with path.open("rb") as file:
        name, version = file.readline(100).split()
        if name == FORMAT_NAME and int(version) > WEIGHTS_VERSION:
            raise ModelError(
                f"{path} has format {int(version)}, and this fstmorph reads up to {WEIGHTS_VERSION}. Upgrade it."
            )
        letters, sounds, is_vowel, templates, margin, listed, size = json.loads(file.readline())
        is_whole = 0 < size == os.fstat(file.fileno()).st_size - file.tell()
        if not (name == FORMAT_NAME and is_whole and len(letters) == len(sounds) == len(is_vowel)):
            raise ValueError("the parts do not fit")
        # The rows are read at random, which takes half as long in huge pages as in a mapped file.
        table = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
        with suppress(AttributeError, OSError):
            table.madvise(mmap.MADV_HUGEPAGE)
        file.readinto(table)
    return SoundWeights(letters, sounds, is_vowel, templates, margin, listed, table)


def integers(values: list[int]) -> "array[int]":
    return array("i", values)


def lower_letters(word: str) -> str:
    """In lower case letter for letter, so that the length stays."""
    return word.lower() if word.isascii() else "".join([letter.lower()[0] for letter in word])


def cased_forms(letters: str) -> dict[str, int]:
    """The number of the letter for each letter and its capital."""
    capitals = {letter.upper(): number for number, letter in enumerate(letters) if len(letter.upper()) == 1}
    capitals |= {"İ": letters.index("i")} if "i" in letters else {}
    # Of `ı` and `i`, or `ς` and `σ`, a capital is the one that it lowers to.
    numbers = {letter: number for number, letter in enumerate(letters) if number}
    return {capital: numbers.get(capital.lower(), number) for capital, number in capitals.items() if number} | numbers


def readings_of_characters(letters: str) -> dict[str, int]:
    """As `cased_forms`, and for any other accented letter that of its base: `é` and `ſ` are read as `e` and `s`."""
    numbers = cased_forms(letters)
    bases = {letter: normalize("NFKD", letter).lower()[0] for letter in map(chr, chain(*_ACCENTED)) if letter.isalpha()}
    return {letter: numbers[base] for letter, base in bases.items() if base in numbers} | numbers
