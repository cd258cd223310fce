"""Goldsmith's signatures: `jump`, `walk` and `look` share the signature `Ø -ed -ing -s`.

The side of the word that saves more bits is cut first. The other side is cut off the stems, if that saves enough too.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fstmorph.core.patterns import Pattern
from fstmorph.learn.signatures.description import Cuts, Description
from fstmorph.learn.signatures.search import shortest_description
from fstmorph.learn.signatures.strings import Strings

PREFIXES, SUFFIXES = "prefixes", "suffixes"
# Rhymes and rare derivations save a little on either side of any language.
LESSER_SIDE_SHARE = 0.1
WORDS_TO_CHOOSE_SIDES = 12_000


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

    def listed(self) -> list[Signature]:
        """Those with most stems first, and each one's commonest stems first."""
        patterns: dict[str, list[Pattern]] = defaultdict(list)
        tokens: Counter[str] = Counter()
        for word, (stem, pattern) in self.parts.items():
            patterns[stem].append(pattern)
            tokens[stem] += self.counts[word]
        stems: dict[tuple[Pattern, ...], dict[str, int]] = defaultdict(dict)
        for stem, count in tokens.most_common():
            if len(patterns[stem]) > 1:
                stems[tuple(sorted(patterns[stem]))][stem] = count
        return sorted(map(Signature._make, stems.items()), key=lambda found: (-len(found.stems), found.patterns))


def learn_signatures(counts: Mapping[str, int]) -> Signatures:
    """The words are taken as they are, so fold their case first."""
    words = sorted(sorted(counts), key=counts.__getitem__, reverse=True)
    weights = 1 + np.log(np.maximum([counts[word] for word in words], 1))
    stems = words
    sides = _sides(words[:WORDS_TO_CHOOSE_SIDES], weights[:WORDS_TO_CHOOSE_SIDES]) if words else ()
    affixes = {side: [""] * len(words) for side in (PREFIXES, SUFFIXES)}
    for side in sides:
        stems, affixes[side], _ = _cut(stems, weights, side)
    patterns = map(Pattern, affixes[PREFIXES], [""] * len(words), affixes[SUFFIXES])
    return Signatures(counts, dict(zip(words, zip(stems, patterns, strict=True), strict=True)), sides)


def _sides(words: Sequence[str], weights: np.ndarray) -> tuple[str, ...]:
    tried = {side: _cut(words, weights, side) for side in (SUFFIXES, PREFIXES)}
    main, other = sorted(tried, key=lambda side: -tried[side].saved_bits)
    if not tried[main].saved_bits:
        return ()
    is_used = _cut(tried[main].stems, weights, other).saved_bits > LESSER_SIDE_SHARE * tried[main].saved_bits
    return (main, other) if is_used else (main,)


class _Cut(NamedTuple):
    stems: list[str]
    affixes: list[str]
    saved_bits: float


def _cut(strings: Sequence[str], weights: np.ndarray, side: str) -> _Cut:
    """Cut an affix off one side of each string. Of equal strings, the first gives the weight."""
    step = 1 if side == SUFFIXES else -1
    first_places = dict(zip(reversed(strings), range(len(strings) - 1, -1, -1), strict=True))
    cuts = Cuts(Strings([string[::step] for string in first_places]), weights[list(first_places.values())])
    best = shortest_description(cuts)
    length_of = dict(zip(first_places, cuts.affix_length[best.chosen].tolist(), strict=True))
    places = [length_of[string] if side == PREFIXES else len(string) - length_of[string] for string in strings]
    heads = [string[:place] for string, place in zip(strings, places, strict=True)]
    tails = [string[place:] for string, place in zip(strings, places, strict=True)]
    stems, affixes = (heads, tails) if side == SUFFIXES else (tails, heads)
    return _Cut(stems, affixes, Description(cuts, cuts.uncut).bits - best.bits)
