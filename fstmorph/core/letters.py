"""Letter case and accents, for code that works with offsets into a word."""

from bisect import bisect_right
from unicodedata import normalize


def folded(word: str) -> str:
    """In lower case, letter for letter, so that offsets hold for both."""
    lower = word.lower()
    return lower if len(lower) == len(word) else "".join(letter.lower()[0] for letter in word)


def capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]


def composed(word: str) -> str:
    """In NFC and with no soft hyphens, as our transducers read it."""
    return normalize("NFC", word.replace("\N{SOFT HYPHEN}", ""))


def written_offset(word: str, offset: int) -> int:
    """Where an offset into the composed word lies in the word as written. A mark stays with its letter."""
    return bisect_right(range(len(word) + 1), offset, key=lambda end: len(composed(word[:end]))) - 1
