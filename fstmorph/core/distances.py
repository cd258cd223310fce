"""What a letter of an old spelling may stand for, before any spelling has been seen. Costs are -ln odds.

Letters are near if their sounds share phonetic features: `d` is `t` with voice, and `e` is not far from `a`. A letter
has the sound that it has in the IPA, and any that the language gives it. Unicode tells that `ſ` is an `s`, and that
`uͤ` and `ü` are both a `u` with a mark.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from unicodedata import combining, normalize

# A row for each manner, from the lips to the glottis. In each pair the second is voiced.
_CONSONANTS = (
    "pb .. .. td ʈɖ cɟ kɡ qɢ ʔ.",
    "ɸβ fv θð sz ʃʒ çʝ xɣ χʁ hɦ",
    ".m .ɱ .. .n .ɳ .ɲ .ŋ .ɴ ..",
    ".. .. .. .r .ɽ .. .. .ʀ ..",
    ".. .. .. ɬl .ɭ .ʎ .ʟ .. ..",
    "ʍw .ʋ .. .ɹ .ɻ .j .ɰ .. ..",
)
# A row for each height, from front to back. In each pair the second is rounded.
_VOWELS = ("iy ɨʉ ɯu", "ɪʏ .. .ʊ", "eø əɵ ɤo", "ɛœ ɜɞ ʌɔ", "æ. ɐ. ..", ".ɶ a. ɑɒ")
# A glide is a vowel in the place of a consonant.
_GLIDES = {"j": "i", "w": "u", "ʋ": "u", "v": "u", "ɥ": "y"}

CHANGE = 2.5
FEATURE = 0.75
FARTHEST = 7.0
MARK = 1.5
# One mark for another, or none for one that no modern word has.
SLIGHT = 0.5
DOUBLING = 1.5
GAP = 5.5
# Vowels, glides and the glottal sounds come and go more easily.
WEAK_GAP = 4.5
# Keeping a mark or a shape of a letter that no modern word has.
FOREIGN = 5.0
# More are the characters of Chinese or the like, of which any one is too unlikely a guess.
MOST_LETTERS = 400


def _chart(rows: Iterable[str]) -> dict[str, tuple[int, int, int]]:
    return {
        sound: (row, column, side)
        for row, pairs in enumerate(rows)
        for column, pair in enumerate(pairs.split())
        for side, sound in enumerate(pair)
        if sound != "."
    }


_CONSONANT_FEATURES, _VOWEL_FEATURES = _chart(_CONSONANTS), _chart(_VOWELS)
_CONSONANT_FEATURES["g"] = _CONSONANT_FEATURES["ɡ"]
_SOUNDS = _CONSONANT_FEATURES.keys() | _VOWEL_FEATURES.keys()


@cache
def sound_distance(one: str, other: str) -> float:
    if one == other:
        return 0.0
    if one in _CONSONANT_FEATURES and other in _CONSONANT_FEATURES:
        manner, place, voice = map(_difference, _CONSONANT_FEATURES[one], _CONSONANT_FEATURES[other])
        return 2.5 * bool(manner) + min(place, 4) + voice
    if one in _VOWEL_FEATURES and other in _VOWEL_FEATURES:
        height, backness, rounding = map(_difference, _VOWEL_FEATURES[one], _VOWEL_FEATURES[other])
        return 0.5 * height + backness + rounding
    return 1.0 if _GLIDES.get(one) == other or _GLIDES.get(other) == one else FARTHEST


def _difference(one: int, other: int) -> int:
    return abs(one - other)


def _gap_cost(letter: str) -> float:
    return WEAK_GAP if letter in _VOWEL_FEATURES or letter in "hɦʔjw" else GAP


def _parts(grapheme: str) -> tuple[str, str]:
    """Its plain letters, and its marks."""
    decomposed = normalize("NFKD", grapheme).casefold()
    return "".join(c for c in decomposed if not combining(c)), "".join(filter(combining, decomposed))


class Distances:
    """`alphabet` has the modern letters in lower case, and `sounds` the IPA letters that some of them stand for."""

    def __init__(self, alphabet: Iterable[str], sounds: Mapping[str, str]) -> None:
        self._sounds = sounds
        self._alphabet = {letter: _parts(letter) for letter in sorted(alphabet)}
        self._tried = self._alphabet
        if len(self._alphabet) > MOST_LETTERS:
            self._tried = {letter: parts for letter, parts in self._alphabet.items() if parts[0][:1] in _SOUNDS}
        self._plain = [letter for letter, parts in self._tried.items() if parts == (letter, "")]

    def readings(self, grapheme: str) -> dict[str, float]:
        """What the grapheme may be in modern spelling, with the cost of each. It can always stay."""
        letters, marks = _parts(grapheme)
        is_foreign = letters != grapheme and not set(grapheme) <= self._alphabet.keys()
        costs = {grapheme: FOREIGN * is_foreign}

        def offer(modern: str, cost: float) -> None:
            costs[modern] = min(cost, costs.get(modern, cost))

        if not letters:
            return {**costs, "": MARK}
        if not all(letter in self._alphabet or letter in _SOUNDS for letter in letters):
            return costs
        offer(letters, SLIGHT * bool(marks) if is_foreign else MARK)
        offer("", sum(map(_gap_cost, letters)))
        for letter in self._plain:
            # A mark often stands for a letter that is left out.
            offer(letters + letter, _gap_cost(letter) - MARK * bool(marks))
        if len(set(letters)) > 1:
            return costs
        for letter, (plain, its_marks) in self._tried.items():
            cost = self._letter_distance(letters[0], marks, letter, plain, its_marks)
            if cost <= FARTHEST:
                offer(letter, cost + DOUBLING * (len(letters) != len(plain)))
                if letter == plain and cost < CHANGE + 2 * FEATURE:
                    offer(2 * letter, cost + DOUBLING * (len(letters) == 1) + MARK * (letter == grapheme))
        return costs

    def _letter_distance(self, old: str, old_marks: str, letter: str, plain: str, marks: str) -> float:
        if set(plain) == {old} and bool(marks) == bool(old_marks):
            return SLIGHT * (letter != old + old_marks)
        ones, others = old + self._sounds.get(old, ""), plain[:1] + self._sounds.get(letter, "")
        nearest = min(sound_distance(one, other) for one in ones for other in others)
        return CHANGE + FEATURE * nearest + MARK * (bool(marks) and plain != old)
