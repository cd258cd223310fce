"""The file of the weighted phonetiser, and what becomes of characters that the dictionary does not have.

The file is a line that names the format, a line of JSON, and the table.
"""

import json
import mmap
from array import array
from contextlib import suppress
from itertools import chain
from typing import NamedTuple
from unicodedata import normalize

from fstmorph.core.letters import folded
from fstmorph.errors import ModelError, too_new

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


def read_weights(data: mmap.mmap | bytes, path: str) -> SoundWeights:
    """Raises ValueError, TypeError or RecursionError if the file is damaged."""
    second = data.find(b"\n", 0, 100) + 1
    name, version = data[:second].split()
    if name == FORMAT_NAME and int(version) > WEIGHTS_VERSION:
        raise ModelError(too_new(path, int(version), WEIGHTS_VERSION))
    start = data.find(b"\n", second) + 1
    letters, sounds, is_vowel, templates, margin, listed, size = json.loads(data[second:start])
    if not (name == FORMAT_NAME and 0 < size == len(data) - start and len(letters) == len(sounds) == len(is_vowel)):
        raise ValueError("the parts do not fit")
    if not (isinstance(letters, str) and isinstance(listed, dict)):
        raise TypeError("the parts are of the wrong kinds")
    _check_texts([*sounds, *listed.values()])
    # The rows are read at random, which takes half as long in huge pages as in a mapped file.
    table = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    with suppress(AttributeError, OSError):
        table.madvise(mmap.MADV_HUGEPAGE)
    table[:] = memoryview(data)[start:]
    return SoundWeights(letters, sounds, is_vowel, templates, margin, listed, table)


def _check_texts(lists: list) -> None:
    """Joining fails on what is no string, and encoding on a lone surrogate."""
    if {*map(type, lists)} - {list}:
        raise TypeError("sounds come in lists")
    "".join(chain.from_iterable(lists)).encode()


def integers(values: list[int]) -> "array[int]":
    return array("i", values)


def lower_letters(word: str) -> str:
    """Folded as the phonetisers read it, with no regard to a letter's place: a last `Σ` is not `ς`."""
    return folded(word.replace("Σ", "σ"))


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
