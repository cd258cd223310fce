"""Longest-match tries at the two edges of a word: the shape that a guesser takes before it is compiled.

`geleakt` begins with the opening `ge`, which may be dropped. What remains ends in `kt`, and that ending says:
strip one letter, add `en`, and call it V.PTCP;PST. So the answer is `leaken`.

The same shape serves generation, where the word is the lemma and the tags are asked for.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from fstmorph.core.tags import Tags

# What becomes of a lemma with spaces: it is inflected whole, or its first word is, and the rest is kept or dropped.
Phrasing = Literal["whole", "keep", "drop"]


class Line(NamedTuple):
    """One answer: replace the last `strip` letters, which lie within the ending that matched."""

    strip: int
    add: str
    tags: Tags
    weight: float


class Branch(NamedTuple):
    """Write `before` in place of the opening's letters, edit the rest by `endings`, then write `after`."""

    before: str
    endings: int
    after: str = ""


class Opening(NamedTuple):
    """The first `strip` letters are the head, and lie within the prefix that matched."""

    strip: int
    branches: tuple[Branch, ...]


@dataclass(frozen=True)
class Tracker:
    """A few states that follow the whole word, to tell (say) whether its last telling vowel was front or back.

    `moves[state][letter's class]` is the next state. It starts in state 0, and unlisted letters are class 0.
    """

    classes: Mapping[str, int] = field(default_factory=dict)
    moves: tuple[tuple[int, ...], ...] = ((0,),)

    @property
    def state_count(self) -> int:
        return len(self.moves)

    def state_after(self, letters: str) -> int:
        state = 0
        for letter in letters:
            state = self.moves[state][self.classes.get(letter, 0)]
        return state


# For each state of the tracker, the lines of each suffix.
Endings = tuple[dict[str, tuple[Line, ...]], ...]


@dataclass(frozen=True)
class EdgeTries:
    """The openings and each trie of endings have the empty string as a key, so every word matches."""

    openings: dict[str, Opening]
    endings: list[Endings]
    tracker: Tracker
    phrasing: Phrasing = "whole"


def inflecting_part(lemma: str, phrasing: Phrasing) -> tuple[str, str]:
    """The part of the lemma that inflects, and what follows it in every form."""
    if phrasing == "whole":
        return lemma, ""
    first, space, rest = lemma.partition(" ")
    return first, space + rest if phrasing == "keep" else ""


def longest_prefix(word: str, keys: Mapping[str, object]) -> str:
    return next(word[:end] for end in range(len(word), -1, -1) if word[:end] in keys)


def longest_suffix(word: str, keys: Mapping[str, object]) -> str:
    return next(word[start:] for start in range(len(word) + 1) if word[start:] in keys)


def without_repeats(trie: dict[str, tuple[Line, ...]]) -> dict[str, tuple[Line, ...]]:
    """Drops each suffix whose lines a shorter one gives anyway."""
    kept = {"": trie[""]}
    for suffix in sorted(trie, key=len):
        if trie[suffix] != kept[longest_suffix(suffix, kept)]:
            kept[suffix] = trie[suffix]
    return kept
