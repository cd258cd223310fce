"""Mends the seam between a stem and an ending that no table has joined.

If no seed ends in a dental, all that the tables can make of `landen` is `landte`. Languages seldom let like consonants
meet unless their tables show it, so the lemma's own vowel may stay between them, as in `landete`. Before a further
consonant the two may merge, so that `setzst` is `setzt`.
"""

import re
from collections.abc import Sequence

from fstmorph.core.align import shared_start
from fstmorph.core.tables import Table
from fstmorph.learn.mrf.links import Links
from fstmorph.learn.mrf.sounds import Sounds

# In nats: the price of like consonants that meet in no table, and those of the two ways to mend a seam.
LIKE_SOUNDS, KEPT_VOWEL, MERGED = 3.0, 2.5, 2.0
MOST_TABLES = 100
_LIKE_CONSONANTS = re.compile(r"([^a])\1")


class Seams:
    def __init__(self, tables: Sequence[Table], links: Links) -> None:
        self._links, self._vowels, self._sounds = links, links.alphabet.vowels, Sounds(links.alphabet.vowels)
        pairs = {(table.lemma, forms[0]) for table in tables[:MOST_TABLES] for forms in table.cells.values()}
        self._joined = {self._sounds.groups(stem[-1] + ending[0]) for p in pairs for stem, _, ending in self._cut(*p)}

    def oddness(self, lemma: str, form: str) -> float:
        """In nats."""
        if not _LIKE_CONSONANTS.search(self._sounds.groups(form)):
            return 0.0
        return LIKE_SOUNDS * any(self._clash(stem, ending) for stem, _, ending in self._cut(lemma, form))

    def mended(self, lemma: str, form: str) -> dict[str, float]:
        """Other ways to join the form's stem and ending, each with its price."""
        found = {}
        for stem, vowel, ending in self._cut(lemma, form):
            found[stem + vowel + ending] = KEPT_VOWEL
            if self._clash(stem, ending) and ending[1:2] not in self._vowels:
                found[stem + ending[1:]] = MERGED
        return found

    def _clash(self, stem: str, ending: str) -> bool:
        sounds = self._sounds.groups(stem[-1] + ending[0])
        return sounds[0] == sounds[1] and sounds not in self._joined

    def _cut(self, lemma: str, form: str) -> list[tuple[str, str, str]]:
        """The stem, the vowel that it loses and the ending, if that makes two consonants meet."""
        old_head, head, _, _, changes_vowel = self._links.edges_of(lemma, form)
        kept = shared_start(lemma[len(old_head) :], form[len(head) :])
        stem, lost, ending = form[: len(head) + kept], lemma[len(old_head) + kept :], form[len(head) + kept :]
        if changes_vowel or not (kept and lost and ending):
            return []
        consonants = all(letter.isalpha() and letter not in self._vowels for letter in (stem[-1], ending[0]))
        return [(stem, lost[0], ending)] if consonants and lost[0] in self._vowels else []
