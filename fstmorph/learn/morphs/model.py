"""What the learners give: each word as morphs with categories, such as `un` prefix, `kind` stem, `ly` suffix."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from fstmorph.core.letters import folded

PREFIX, STEM, SUFFIX, JOINER = "prefix", "stem", "suffix", "joiner"
# These stand between the pieces of `E-Mail` or `New York`, which are learned as words of their own.
JOINERS = ("-", "\u2010", "\u2011", " ")
_JOINER = re.compile(f"({'|'.join(JOINERS)})")


class Morph(NamedTuple):
    text: str
    category: str


@dataclass(frozen=True)
class MorphModel:
    """`words` are in lower case, but for one that was given with other cuts than its lower-case twin."""

    words: dict[str, tuple[Morph, ...]]

    def segment(self, word: str) -> tuple[Morph, ...]:
        """Morphs that spell the word in its own case. An unseen word is one stem: only the transducer guesses."""
        if word in self.words:
            return self.words[word]
        lower = folded(word)
        morphs = self.words.get(lower) or [
            morph
            for piece in pieces(lower)
            for morph in self.words.get(piece) or [Morph(piece, JOINER if piece in JOINERS else STEM)]
        ]
        ends = accumulate(len(morph.text) for morph in morphs)
        return tuple(Morph(word[end - len(text) : end], kind) for (text, kind), end in zip(morphs, ends, strict=True))

    def root(self, word: str) -> str:
        """The stem morphs of a word in lower case, with a space between."""
        return " ".join([text for text, category in self.segment(word) if category == STEM])

    def counts(self) -> Counter[Morph]:
        """How often each morph occurs in the vocabulary."""
        return Counter(morph for morphs in self.words.values() for morph in morphs)


def pieces(word: str) -> list[str]:
    """Each joiner, and what lies between them."""
    return [word] if word.isalpha() else list(filter(None, _JOINER.split(word)))
