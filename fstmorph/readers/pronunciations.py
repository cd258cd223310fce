"""A pronouncing dictionary in WikiPron's rows: `Haus⇥h a ʊ̯ s`."""

from fstmorph.core.limits import MAX_WORD_LENGTH
from fstmorph.errors import InputError
from fstmorph.readers.files import FileOrPath, as_file
from fstmorph.readers.pairs import WORD, Column, read_pairs

Pronunciation = tuple[str, tuple[str, ...]]

PRONUNCIATION = Column("its phones", "pronunciations?|phones|phonemes|ipa|transcription|sounds")


def read_pronunciations(source: FileOrPath) -> list[Pronunciation]:
    """A word may have several rows, and the first is its usual pronunciation."""
    file = as_file(source)
    found: list[Pronunciation] = []
    for sheet, number, (word, text) in read_pairs(file, (WORD, PRONUNCIATION), _looks_swapped):
        if text[0] + text[-1] in ("//", "[]") and len(text) > 2:
            text = text[1:-1]
        phones = tuple(sheet.word(phone, number, 1) for phone in text.split())
        if not 0 < len(phones) <= 2 * MAX_WORD_LENGTH:
            raise sheet.error(number, 1, f"a word may have from 1 to {2 * MAX_WORD_LENGTH} phones.")
        found.append((word, phones))
    if 2 * sum(len(word) > 3 and len(phones) == 1 for word, phones in found) > len(found):
        raise InputError(f"{file.name}: the phones are written together. Put a space between them: h a ʊ̯ s.")
    return found


def _looks_swapped(first: str, second: str) -> bool:
    return first.count(" ") > second.count(" ")
