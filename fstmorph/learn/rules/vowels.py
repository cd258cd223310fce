"""Tells vowels from consonants by Sukhotin's observation that the two tend to alternate.

In `banana`, `a` has more neighbours than any other letter, so it is a vowel, and its neighbours probably are not.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# A letter counts only if it touches this many times more consonants than vowels.
MARGIN = 1.3
# As a share of all the places where two letters touch.
MOST_MISSED = 0.03
_VOWEL_NAME = re.compile(r"LETTER [AEIOU]+\b")


def find_vowels(words: Iterable[str]) -> frozenset[str]:
    """In lower case. In a script that writes no vowels, it is still a class of letters that avoid each other."""
    # Each stretch of letters counts once, or an ending that all lemmas share would outweigh their stems.
    stretches = {word[start : start + 4] for word in map(str.lower, words) for start in range(len(word) - 1)}
    pairs = Counter((stretch[0], stretch[1]) for stretch in stretches)
    touching: dict[str, Counter[str]] = {}
    for (one, other), count in sorted(pairs.items()):
        if one != other and " " not in (one, other):
            touching.setdefault(one, Counter())[other] += count
            touching.setdefault(other, Counter())[one] += count
    found = _avoiding_each_other(touching, [])
    # A start from a consonant mixes up the classes. That shows if letters that Unicode names as vowels were missed.
    named = [letter for letter in touching if _VOWEL_NAME.search(unicodedata.name(letter, ""))]
    missed = sum(touching[letter].total() for letter in named if letter not in found)
    everything = sum(counts.total() for counts in touching.values())
    return _avoiding_each_other(touching, named) if missed > MOST_MISSED * everything else found


def _avoiding_each_other(touching: dict[str, Counter[str]], certain: list[str]) -> frozenset[str]:
    surplus = {letter: float(counts.total()) for letter, counts in touching.items()}
    vowels, waiting = set(), list(certain)
    while waiting or max(surplus.values(), default=0) > 0:
        vowel = waiting.pop() if waiting else max(surplus, key=surplus.__getitem__)
        vowels.add(vowel)
        del surplus[vowel]
        for letter, count in touching[vowel].items():
            if letter in surplus:
                surplus[letter] -= (1 + MARGIN) * count
    return frozenset(vowels)
