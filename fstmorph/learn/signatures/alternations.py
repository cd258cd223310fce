"""Joins stems that differ in their last vowel: `wald` and `wäld` become the subsequence `w·ld`.

Short stems differ in a vowel by chance, as `band` and `bund` do. So an alternation is kept only if stems with its
rarer vowel have such a partner far more often than any other, and if pointing to it is shorter than spelling it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, permutations
from math import comb, log2

from fstmorph.core.patterns import GAP, Pattern
from fstmorph.learn.rules.vowels import find_vowels

FEWEST_PAIRS = 8
LEAST_SHARE = 0.15
TIMES_CHANCE = 3
BITS_PER_LETTER = 4.0
WORDS_FOR_VOWELS = 6000
# A letter is bound to another that follows more than this share of its uses.
BOUND = 0.75


def join_alternating(parts: dict[str, tuple[str, Pattern]]) -> None:
    """Changes each word's stem and pattern in place. The commonest words come first."""
    vowels = "".join(sorted(filter(str.isalpha, free_vowels(list(islice(parts, WORDS_FOR_VOWELS))))))
    frames = _alternating(dict.fromkeys(stem for stem, _ in parts.values()), vowels) if vowels else {}
    for word, (stem, pattern) in parts.items():
        # A word that is a stem itself may have been cut by mistake, as `bau|m` is.
        if stem in frames:
            parts[word] = frames[stem][0], pattern._replace(inner=frames[stem][1])
        elif word in frames:
            parts[word] = frames[word][0], Pattern(inner=frames[word][1])


def free_vowels(words: Sequence[str]) -> set[str]:
    """Without a letter that only looks like a vowel since it is half of a consonant, as the `c` of `sch` is."""
    text = " ".join(words)
    followers = {vowel: Counter(re.findall(f"(?<={re.escape(vowel)})\\S", text)) for vowel in find_vowels(words)}
    return {vowel for vowel, after in followers.items() if max(after.values(), default=0) <= BOUND * text.count(vowel)}


def _alternating(stems: Iterable[str], vowels: str) -> dict[str, tuple[str, str]]:
    """For each stem that alternates, the stem with a gap, and the vowel in it."""
    last_vowel = re.compile(f"(.*[^{vowels}]|)([{vowels}]+)([^{vowels}]+)")
    frames: dict[str, list[str]] = defaultdict(list)
    for match in filter(None, map(last_vowel.fullmatch, stems)):
        frames[f"{match[1]}{GAP}{match[3]}"].append(match[2])
    uses = Counter(vowel for found in frames.values() for vowel in found)
    pairs: dict[tuple[str, ...], list[str]] = defaultdict(list)
    # A frame that takes many vowels is short, and says little about any two of them.
    evidence: dict[tuple[str, ...], float] = defaultdict(float)
    totals: dict[str, float] = defaultdict(float)
    for frame, found in frames.items():
        for pair in permutations(found, 2):
            pairs[pair].append(frame)
            evidence[pair] += (len(found) - 1) ** -2
            totals[pair[0]] += (len(found) - 1) ** -2
    total = sum(totals.values())

    def is_kept(rare: str, common: str, shared: list[str]) -> bool:
        if uses[rare] > uses[common] or len(shared) < max(FEWEST_PAIRS, LEAST_SHARE * uses[rare]):
            return False
        seen = evidence[rare, common]
        by_chance = (totals[rare] - seen) * (totals[common] - seen) / total
        pointing, spelling = log2(comb(uses[common], len(shared))), BITS_PER_LETTER * len("".join(shared))
        return seen > TIMES_CHANCE * (by_chance + 1) and pointing < spelling

    kept = (item for item in pairs.items() if is_kept(item[0][0], item[0][1], item[1]))
    return {frame.replace(GAP, v): (frame, v) for pair, shared in kept for frame in shared for v in pair}
