"""Tells vowels from consonants by Sukhotin's observation that the two tend to alternate.

In `banana`, `a` has more neighbours than any other letter, so it is a vowel, and its neighbours probably are not.
"""

from collections import Counter
from collections.abc import Iterable

# A letter counts only if it touches this many times more consonants than vowels.
MARGIN = 1.3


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
    surplus = {letter: float(counts.total()) for letter, counts in touching.items()}
    vowels = set()
    while surplus and surplus[vowel := max(surplus, key=surplus.__getitem__)] > 0:
        vowels.add(vowel)
        del surplus[vowel]
        for letter, count in touching[vowel].items():
            if letter in surplus:
                surplus[letter] -= (1 + MARGIN) * count
    return frozenset(vowels)
