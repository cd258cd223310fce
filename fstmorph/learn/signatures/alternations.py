"""Joins stems that differ in their last vowel: `baum` and `bäum` become the subsequence `b·um`.

Short stems differ in a vowel by chance, as `band` and `bund` do. So an alternation is kept only if a good share of
the stems with its rarer vowel have a partner, and if pointing to the partners is shorter than spelling them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from math import comb, log2

from fstmorph.core.patterns import GAP
from fstmorph.learn.rules.vowels import find_vowels

FEWEST_PAIRS = 5
LEAST_SHARE = 1 / 3
BITS_PER_LETTER = 4.0
STEMS_FOR_VOWELS = 3000


def alternating_stems(stems: Iterable[str]) -> dict[str, tuple[str, str]]:
    """For each stem that alternates, the stem with a gap and the vowel in it. The commonest stems come first."""
    stems = [stem for stem in dict.fromkeys(stems) if stem.isalpha()]
    vowels = "".join(sorted(find_vowels(stems[:STEMS_FOR_VOWELS])))
    if not vowels:
        return {}
    last_vowel = re.compile(f"(.*[^{vowels}]|)([{vowels}]+)([^{vowels}]+)")
    frames: dict[str, list[str]] = defaultdict(list)
    for match in filter(None, map(last_vowel.fullmatch, stems)):
        frames[f"{match[1]}{GAP}{match[3]}"].append(match[2])
    uses = Counter(vowel for found in frames.values() for vowel in found)
    pairs: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for frame, found in frames.items():
        if len(found) > 1:
            for pair in combinations(sorted(found, key=lambda vowel: (uses[vowel], vowel)), 2):
                pairs[pair].append(frame)
    return {
        frame.replace(GAP, vowel): (frame, vowel)
        for (rare, common), shared in pairs.items()
        if _pays(shared, uses[rare], uses[common])
        for frame in shared
        for vowel in (rare, common)
    }


def _pays(frames: list[str], rare_uses: int, common_uses: int) -> bool:
    if len(frames) < max(FEWEST_PAIRS, LEAST_SHARE * rare_uses):
        return False
    return log2(comb(common_uses, len(frames))) < BITS_PER_LETTER * sum(len(frame) - 1 for frame in frames)
