"""What the letters of a word tell about its pattern.

For the tail of `verbinden`, the clues include the ending `nden`, the outline `--*-`, and the melody `-i-e-`. A model is
asked about half a million words, so each kind of clue is a column of hashes, worked out for many words at once.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

# The strength of a clue is how far the penalty lets its weights grow. These are for endings of 0 to 9 letters.
ENDING_STRENGTHS = [0.3, 0.7, 1.0, 1.0, 0.8, 0.6, 0.5, 0.4, 0.3, 0.3]
OUTLINE = 0.5
LONGEST_MELODY = 5
SYLLABLES = 3
_MULTIPLIERS = np.cumprod(np.full(16, 0x9E3779B97F4A7C15, np.uint64))


class Memory(Protocol):
    """Sums up the whole of a word in one of a few states."""

    @property
    def state_count(self) -> int: ...

    def state_after(self, letters: str) -> int: ...


def find_clues(words: Sequence[str], vowels: frozenset[str], memory: Memory) -> tuple[np.ndarray, np.ndarray]:
    """A row of hashes for each word, and the strength of each column."""
    strengths, hashes = [], []
    for kind, (strength, *parts) in enumerate(_kinds(words, vowels, memory), 1):
        seen = np.column_stack([np.full(len(words), kind), *parts]).astype(np.uint64)
        hashes.append(seen @ _MULTIPLIERS[: seen.shape[1]])
        strengths.append(strength)
    return np.column_stack(hashes), np.array(strengths)


def _kinds(words: Sequence[str], vowels: frozenset[str], memory: Memory) -> Iterator[tuple]:
    """Each kind's strength, and the columns that make it up. Everything is counted from the end of the word."""
    lowered = [word.lower() for word in words]
    letters = _code_points([word[::-1] for word in lowered], len(ENDING_STRENGTHS))
    shape = np.isin(letters, list(map(ord, vowels))) + 2 * (letters == 0)
    states = np.array([memory.state_after(word) for word in words])
    for length, strength in enumerate(ENDING_STRENGTHS):
        yield strength, letters[:, :length]
    for length in range(3):
        yield 1.0, states, letters[:, :length]
    for skipped in range(1, 5):
        for length in range(1, 3):
            yield OUTLINE, letters[:, skipped : skipped + length]
    for spelled in range(4):
        for length in range(1, 4):
            yield OUTLINE, letters[:, :spelled], shape[:, spelled : spelled + length]

    # A NUL keeps the set from being empty.
    consonants = re.compile(f"[^\0{re.escape(''.join(vowels))}]+")
    melodies = [consonants.sub(" ", word) for word in lowered]
    melody = _code_points([text[::-1] for text in melodies], LONGEST_MELODY)
    for length in range(2, LONGEST_MELODY + 1):
        yield OUTLINE, melody[:, :length]

    nuclei = _code_points([([""] * SYLLABLES + text.split())[: -SYLLABLES - 1 : -1] for text in melodies], 2)
    for syllable in range(SYLLABLES):
        for length in range(1, 3):
            yield OUTLINE, nuclei[:, syllable, :length], letters[:, 0]
    # Harmony fades: `joukkoliikenne` takes front endings, since three syllables have passed since the `o`.
    heeded = np.isin(nuclei, [ord(vowel) for vowel in vowels if memory.state_after(vowel)]).max(axis=2)
    distances = np.where(heeded.any(axis=1), heeded.argmax(axis=1), SYLLABLES)
    yield 1.0, states, distances
    yield 0.7, states, distances, letters[:, 0]


def _code_points(texts: Sequence[str] | Sequence[Sequence[str]], width: int) -> np.ndarray:
    """The first letters of each text, along a new last axis. A short text is filled up with zeros."""
    return np.array(texts, f"U{width}")[..., None].view(np.uint32)
