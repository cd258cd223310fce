"""Sorts letters into consonants and vowels, the vowels by harmony, and the consonants by how they usually sound.

In `talossa` and `kylässä`, `a` goes with `o`, and `ä` with `y`, but never the one pair with the other.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from fstmorph.learn.rules.vowels import find_vowels

# A vowel is neutral if it leans less than this share of the most that one on its side does.
NEUTRAL = 0.3
_LATIN_VOWEL = re.compile(r"LETTER (?:\w+ )?(?:[AEIOUY]|[AO]E|SCHWA|IOTA|UPSILON|ALPHA)(?: BAR)?$")
# Latin letters that stand for like sounds in most languages. The first of a group names it.
_OBSTRUENTS, _SONORANTS = ["td", "pb", "kgq", "szßxc", "fv"], ["nm", "lr", "jw"]
_GROUPS = {letter: group[0] for group in _OBSTRUENTS + _SONORANTS for letter in group}
_MANNERS = _GROUPS | dict.fromkeys("".join(_OBSTRUENTS), "t")
# After a consonant, `h` is as a rule the second half of a digraph.
_DIGRAPH = re.compile("(?<=[^a])h")


class Sounds:
    """Spells words coarsely. Every vowel becomes `a`, and a letter of no known group stays as it is."""

    def __init__(self, vowels: str) -> None:
        self._groups, self._manners = _Coarse(_GROUPS, vowels), _Coarse(_MANNERS, vowels)

    def groups(self, word: str) -> str:
        """`baden` is `patan`."""
        return word.translate(self._groups)

    def manners(self, word: str) -> str:
        """Coarser still, with all stops and fricatives alike: `rechnen` is `latnan`."""
        return _DIGRAPH.sub("", word.translate(self._manners))


class _Coarse(dict[int, str]):
    def __init__(self, names: Mapping[str, str], vowels: str) -> None:
        super().__init__(dict.fromkeys(map(ord, vowels), "a"))
        self._names = names

    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFD", chr(code).lower())[0]
        return self.setdefault(code, self._names.get(plain, chr(code)))


def vowels_of(words: Sequence[str]) -> str:
    """A few dozen words are too few to count on, so for Latin letters the names in Unicode decide."""
    counted = find_vowels(words)

    def is_vowel(letter: str) -> bool:
        name = unicodedata.name(letter, "")
        if name.startswith("LATIN"):
            return bool(_LATIN_VOWEL.search(name.partition(" WITH ")[0]))
        return letter.lower() in counted and unicodedata.category(letter)[0] in "LM"

    return "".join(filter(is_vowel, sorted({letter for word in words for letter in word})))


def find_harmony(words: Iterable[str], vowels: str) -> tuple[str, str]:
    """The two sets of vowels that least follow each other. Neutral vowels are in neither."""
    pairs = Counter(
        pair for word in words for part in word.split() for pair in pairwise(filter(vowels.__contains__, part))
    )
    letters = sorted({letter for pair in pairs for letter in pair})
    if len(letters) < 2:
        return "", ""
    following = np.array([[pairs[a, b] + pairs[b, a] for b in letters] for a in letters], float)
    totals = following.sum(axis=1)
    scale = 1 / np.sqrt(totals + totals.mean() / 4)
    surplus = following - np.outer(totals, totals) / totals.sum()
    # That a vowel follows itself says nothing of which others it goes with.
    np.fill_diagonal(surplus, np.diag(surplus) / 4)
    leaning = (np.linalg.eigh(surplus * scale * scale[:, None])[1][:, -1] * scale).round(9)
    leaning *= np.sign(leaning[np.abs(leaning).argmax()])
    first, second = (
        "".join(letter for letter, value in zip(letters, side, strict=True) if value > max(NEUTRAL * side.max(), 0))
        for side in (leaning, -leaning)
    )
    return first, second
