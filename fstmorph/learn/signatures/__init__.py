"""Goldsmith's signatures: `jump`, `walk` and `look` share the signature `Ø -ed -ing -s`.

The side of the word that saves more bits is cut first. The other side is cut off the stems, if that saves enough too.
Last, stems that differ only in a vowel are joined.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, repeat
from typing import NamedTuple

import numpy as np

from fstmorph.core.patterns import Pattern
from fstmorph.learn.signatures.alternations import join_alternating
from fstmorph.learn.signatures.description import Cuts, Description, Reach, coded_bits
from fstmorph.learn.signatures.search import shortest_description
from fstmorph.learn.signatures.strings import Strings

PREFIXES, SUFFIXES = "prefixes", "suffixes"
# A short stem that lost a letter at its other end would too often be another stem: `band` and `and`.
MAIN_SIDE, LESSER_SIDE = Reach(longest_affix=7), Reach(longest_affix=7, shortest_word=5)
# The sides are chosen by short affixes alone, or a long chain of suffixes would pass for a stem behind a prefix.
TRIAL = Reach(longest_affix=3)
TRIAL_WORDS = 12_000
# Rhymes and rare derivations save a little on either side of any language.
LESSER_SIDE_SHARE = 0.1

Segmentations = Mapping[str, tuple[str, ...]]


class Signature(NamedTuple):
    """Each of the stems occurs with just these patterns. It is given with the count of its words in the text."""

    patterns: tuple[Pattern, ...]
    stems: dict[str, int]


@dataclass
class Signatures:
    """`parts` has each word's stem and pattern. `sides` has PREFIXES, SUFFIXES, both or neither, the main one first."""

    counts: Mapping[str, int]
    parts: dict[str, tuple[str, Pattern]]
    sides: tuple[str, ...]

    def cuts(self) -> dict[str, tuple[int, ...]]:
        """Where each word is cut: (4,) for `jumped`, and () for a word that stays whole."""
        return {
            word: tuple(cut for cut in (len(prefix), len(word) - len(suffix)) if 0 < cut < len(word))
            for word, (_, (prefix, _, suffix)) in self.parts.items()
        }

    def stems(self, words: Sequence[str]) -> list[str]:
        return [self.parts[word][0] if word in self.parts else word for word in words]

    def stem_counts(self) -> Counter[Pattern]:
        """How many stems of the signatures take each pattern."""
        uses = Counter([stem for stem, _ in self.parts.values()])
        return Counter([pattern for stem, pattern in self.parts.values() if uses[stem] > 1])

    def listed(self) -> list[Signature]:
        """Those with most stems first, and each one's commonest stems first."""
        patterns: dict[str, list[Pattern]] = defaultdict(list)
        tokens: dict[str, int] = defaultdict(int)
        for word, (stem, pattern) in self.parts.items():
            patterns[stem].append(pattern)
            tokens[stem] += self.counts[word]
        stems: dict[tuple[Pattern, ...], dict[str, int]] = defaultdict(dict)
        for stem in sorted(tokens, key=tokens.__getitem__, reverse=True):
            if len(patterns[stem]) > 1:
                stems[tuple(sorted(patterns[stem]))][stem] = tokens[stem]
        return sorted(map(Signature._make, stems.items()), key=lambda found: (-len(found.stems), found.patterns))


def learn_signatures(counts: Mapping[str, int], given: Segmentations | None = None) -> Signatures:
    """The words are taken as they are, so fold their case first. A `given` word is cut only between its morphs."""
    words = commonest_first(counts)
    weights = 1 + np.log(np.maximum([counts[word] for word in words], 1))
    given = _with_stems(given or {})
    sides = _sides(words[:TRIAL_WORDS], weights[:TRIAL_WORDS], given) if words else ()
    stems = words
    affixes = {side: [""] * len(words) for side in (PREFIXES, SUFFIXES)}
    for side, reach in zip(sides, (MAIN_SIDE, LESSER_SIDE), strict=False):
        stems, affixes[side], _ = _cut(stems, weights, side, given, reach)
    prefixes, suffixes = affixes[PREFIXES], affixes[SUFFIXES]
    parts = dict(zip(words, zip(stems, map(cache(Pattern), prefixes, repeat(""), suffixes), strict=True), strict=True))
    join_alternating(parts)
    return Signatures(counts, parts, sides)


def commonest_first(counts: Mapping[str, int]) -> list[str]:
    """The same order however the counts were gathered."""
    return sorted(sorted(counts), key=counts.__getitem__, reverse=True)


def _with_stems(given: Segmentations) -> Segmentations:
    """Also what is left of a given word once one side is cut."""
    parts = (part for morphs in given.values() for n in range(1, len(morphs)) for part in (morphs[:n], morphs[n:]))
    return {"".join(part): part for part in parts} | dict(given)


def _sides(words: Sequence[str], weights: np.ndarray, given: Segmentations) -> tuple[str, ...]:
    tried = {side: _cut(words, weights, side, given, TRIAL) for side in (SUFFIXES, PREFIXES)}
    # Short roots can save as much as prefixes do, but words vary more at the end where the root is.
    edges = {SUFFIXES: Counter(word[-2:] for word in words), PREFIXES: Counter(word[:2] for word in words)}
    variety = {side: 2 ** (coded_bits(np.array([*found.values()])) / len(words)) for side, found in edges.items()}
    main, other = sorted(tried, key=lambda side: -tried[side].saved_bits / variety[side])
    if not tried[main].saved_bits:
        return ()
    lesser = _cut(tried[main].stems, weights, other, given, TRIAL)
    return (main, other) if lesser.saved_bits > LESSER_SIDE_SHARE * tried[main].saved_bits else (main,)


class _Cut(NamedTuple):
    stems: list[str]
    affixes: list[str]
    saved_bits: float


def _cut(strings: Sequence[str], weights: np.ndarray, side: str, given: Segmentations, reach: Reach) -> _Cut:
    """Cut an affix off one side of each string. Of equal strings, the first gives the weight."""
    step = 1 if side == SUFFIXES else -1
    numbers: dict[str, int] = {}
    numbered = np.array([numbers.setdefault(string, len(numbers)) for string in strings])
    given_lengths = {
        numbers[string]: list(accumulate(map(len, given[string][::-step]))) for string in given if string in numbers
    }
    turned = Strings([string[::step] for string in numbers])
    cuts = Cuts(turned, weights[np.unique(numbered, return_index=True)[1]], reach, given_lengths)
    best = shortest_description(cuts)
    lengths = cuts.affix_length[best.chosen]
    places = (turned.lengths - lengths if step > 0 else lengths)[numbered].tolist()
    heads = [string[:place] for string, place in zip(strings, places, strict=True)]
    tails = [string[place:] for string, place in zip(strings, places, strict=True)]
    stems, affixes = (heads, tails) if side == SUFFIXES else (tails, heads)
    return _Cut(stems, affixes, Description(cuts, cuts.uncut).bits - best.bits)
