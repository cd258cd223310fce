"""Words with a sound for each letter, held as flat arrays."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from fstmorph.core.sound_search import MAX_SOUNDS
from fstmorph.core.sound_weights import lower_letters
from fstmorph.learn.sounds.alignment import phone_counts

EDGE = "\0"

# A word, and its phones or else the sound of each of its letters.
Entry = tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class Spelled:
    """The words lie end to end, with letter 0 before and after each. `starts` also has that after the last word."""

    letters: np.ndarray
    sounds: np.ndarray
    starts: np.ndarray
    capitals: np.ndarray


class Inventory:
    """The letters of a dictionary, and the commonest sounds of each, commonest first."""

    def __init__(self, aligned: Sequence[Entry]) -> None:
        counts: dict[str, Counter[str]] = defaultdict(Counter, {EDGE: Counter([""])})
        pairs = Counter(pair for word, sounds in aligned for pair in zip(lower_letters(word), sounds, strict=True))
        for (letter, sound), count in pairs.items():
            counts[letter][sound] = count
        self.letters = "".join(sorted(counts))
        self.sounds = [[sound for sound, _ in counts[letter].most_common(MAX_SOUNDS)] for letter in self.letters]
        self._numbers = {
            (letter, sound): number
            for letter, sounds in zip(self.letters, self.sounds, strict=True)
            for number, sound in enumerate(sounds)
        }

    def numbered(self, aligned: Sequence[Entry]) -> list[tuple[str, bytes]]:
        """The words with no sound that is too rare to have a number."""
        rows = [
            (word, [self._numbers.get(pair, MAX_SOUNDS) for pair in zip(lower_letters(word), sounds, strict=True)])
            for word, sounds in aligned
        ]
        return [(word, bytes(numbers)) for word, numbers in rows if MAX_SOUNDS not in numbers]

    def spelled(self, numbered: Sequence[tuple[str, bytes]]) -> Spelled:
        text = EDGE + "".join([lower_letters(word) + EDGE for word, _ in numbered])
        letters = np.searchsorted(_codes(self.letters), _codes(text)).astype(np.intc)
        sounds = np.frombuffer(b"\0" + b"".join([numbers + b"\0" for _, numbers in numbered]), np.uint8)
        capitals = np.array([word[0].isupper() for word, _ in numbered], np.intc)
        return Spelled(letters, sounds, (np.flatnonzero(letters == 0) + 1).astype(np.intc), capitals)


def align(pronunciations: Sequence[Entry]) -> list[Entry]:
    """Each word with a sound for each letter: any number of phones, with a space between."""
    phones = [phone for _, word_phones in pronunciations for phone in word_phones]
    numbers = {phone: number for number, phone in enumerate(dict.fromkeys(phones))}
    starts = [0, *accumulate(len(word) for word, _ in pronunciations)]
    made = phone_counts(
        _codes("".join([lower_letters(word) for word, _ in pronunciations])),
        np.array(starts, np.intc),
        np.array([numbers[phone] for phone in phones], np.intc),
        np.array([0, *accumulate(len(word_phones) for _, word_phones in pronunciations)], np.intc),
    )
    sounds = [" ".join(phones[start:end]) for start, end in pairwise([0, *np.cumsum(made).tolist()])]
    return [
        (word, tuple(sounds[start : start + len(word)]))
        for (word, _), start in zip(pronunciations, starts[:-1], strict=True)
    ]


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), "<i4").astype(np.intc)
