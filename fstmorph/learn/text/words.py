"""The words of a text, as the lexemes of one part of speech see them.

If a corpus has `sein` as AUX 90 times and as DET 60 times, a verb can claim only the 90. With no tags, it can claim
all 150, and must then compete with any determiner for them.
"""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from math import log

from fstmorph.learn.mrf.spelling import Spelling

# The universal tags that may stand for a UniMorph part of speech, where they are not simply the same.
UNIVERSAL_TAGS = {
    "V": ("VERB", "AUX"),
    "N": ("NOUN",),
    "PRO": ("PRON",),
    "ART": ("DET",),
    "CONJ": ("CCONJ", "SCONJ"),
}
MOST_FOR_SPELLING = 30_000
# In nats. Spellings are related in more ways than inflection, so a long word is less of a coincidence than it seems.
LEAST_SURPRISE, MOST_SURPRISE = 0.5, 2.5
# In a text with fewer different words than this, a coincidence is rarer in proportion.
AMPLE_WORDS = 2000


class Words:
    def __init__(self, counts: Mapping[str, int], tagged: Mapping[tuple[str, str], int]) -> None:
        self.counts = counts
        self._tagged = tagged
        self._with_tag: Counter[str] = Counter()
        for (word, _), count in tagged.items():
            self._with_tag[word] += count
        self._surprises: dict[str, float] = {}

    def count(self, pos: str, word: str) -> int:
        """The tokens that have this part of speech or none."""
        count = self.counts.get(word, 0)
        if word in self._with_tag:
            count += sum(self._tagged.get((word, tag), 0) for tag in UNIVERSAL_TAGS.get(pos, (pos,)))
            count -= self._with_tag[word]
        return count

    def kind(self, pos: str, word: str) -> tuple[str, str]:
        """A key that is the same for two claims if they are to the same tokens."""
        return word, pos if word in self._with_tag else ""

    def surprise(self, word: str) -> float:
        """-ln of the chance that the text would have this spelling as a word of no lexeme."""
        if word not in self._surprises:
            chance = self._spelling.log_probability(word) + log(len(self.counts))
            brevity = max(log(AMPLE_WORDS / len(self.counts)), 0)
            self._surprises[word] = min(max(-chance, LEAST_SURPRISE), MOST_SURPRISE) + brevity
        return self._surprises[word]

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(sorted(self.counts)[:: len(self.counts) // MOST_FOR_SPELLING + 1], order=3)
