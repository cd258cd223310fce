"""The ways to cut each word into a stem and a suffix, and the length in bits of a choice among them.

The model spells each stem and each suffix once. A signature points to its suffixes, and a stem to its signature.
The corpus then names a stem for each word, and one of that signature's suffixes.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fstmorph.learn.signatures.numbering import numbered
from fstmorph.learn.signatures.strings import Strings, mixed, running_sums, spread

SHORTEST_STEM = 3
END_OF_STRING_BITS = 3.0


class Reach(NamedTuple):
    longest_affix: int
    shortest_word: int = SHORTEST_STEM + 1


class Cuts:
    """Parallel arrays with an entry for each possible cut. A word's cuts lie together, the empty suffix first.

    `weight` says how often the corpus has each word. `given` has the lengths that some words' suffixes may have.
    """

    def __init__(self, strings: Strings, weight: np.ndarray, reach: Reach, given: Mapping[int, list[int]]) -> None:
        self.weight = weight
        sizes = np.clip(strings.lengths - SHORTEST_STEM, 0, reach.longest_affix) + 1
        sizes[strings.lengths < reach.shortest_word] = 1
        self.word, self.affix_length = spread(sizes)
        self.uncut = running_sums(sizes)[:-1]
        start, end = strings.starts[self.word], strings.ends[self.word]
        self.place = end - self.affix_length
        self.stem = numbered(strings.hashes(start, self.place))
        self.affix = numbered(strings.hashes(self.place, end))
        self.stem_count, self.affix_count = self.stem.max() + 1, self.affix.max() + 1
        self.stem_bits, self.affix_bits = np.zeros(self.stem_count), np.zeros(self.affix_count)
        self.stem_bits[self.stem] = strings.bits(start, self.place) + END_OF_STRING_BITS
        self.affix_bits[self.affix] = strings.bits(self.place, end) + END_OF_STRING_BITS
        self.last_letter = strings.letters[self.place - 1]
        self.is_allowed = np.ones(len(self.word), bool)
        self.is_given_affix = np.zeros(self.affix_count, bool)
        for word, lengths in given.items():
            between_morphs = [self.uncut[word] + length for length in lengths if length < sizes[word]]
            self.is_allowed[self.uncut[word] + 1 : self.uncut[word] + sizes[word]] = False
            self.is_allowed[between_morphs] = self.is_given_affix[self.affix[between_morphs]] = True

    def cheapest(self, costs: np.ndarray) -> np.ndarray:
        """For each word the cut that costs least, and of equals the shortest suffix."""
        lowest = np.minimum.reduceat(costs, self.uncut)[self.word]
        return np.minimum.reduceat(np.where(costs == lowest, np.arange(len(costs)), len(costs)), self.uncut)


class Description:
    """One cut for each word. A stem that only one word would have is no stem, and that word stays whole."""

    def __init__(self, cuts: Cuts, chosen: np.ndarray) -> None:
        self.cuts = cuts
        chosen = np.where(cuts.is_allowed[chosen], chosen, cuts.uncut)
        self.chosen = np.where(np.bincount(cuts.stem[chosen])[cuts.stem[chosen]] > 1, chosen, cuts.uncut)
        self.stem, self.affix = cuts.stem[self.chosen], cuts.affix[self.chosen]
        self.stem_uses = np.bincount(self.stem, minlength=cuts.stem_count)
        self.affix_uses = np.bincount(self.affix, minlength=cuts.affix_count)

    @cached_property
    def signature(self) -> np.ndarray:
        """For each word, a number that stands for its stem's set of suffixes."""
        sets = np.zeros(self.cuts.stem_count, np.uint64)
        np.add.at(sets, self.stem, mixed(self.affix))
        return numbered(sets[self.stem])

    @cached_property
    def stems_of_signature(self) -> np.ndarray:
        return np.bincount(self.signature, 1 / self.stem_uses[self.stem]).round()

    @cached_property
    def spelling_shares(self) -> np.ndarray:
        """For each word, its share of the bits that spell its stem and its suffix."""
        stem_bits, affix_bits = self.cuts.stem_bits[self.stem], self.cuts.affix_bits[self.affix]
        return stem_bits / self.stem_uses[self.stem] + affix_bits / self.affix_uses[self.affix]

    @cached_property
    def bits(self) -> float:
        cuts = self.cuts
        slot = numbered(self.signature * cuts.affix_count + self.affix)
        affix_of_slot = np.empty(slot.max() + 1, np.intp)
        affix_of_slot[slot] = self.affix
        spelling = self.spelling_shares.sum()
        pointers = coded_bits(np.bincount(affix_of_slot)) + coded_bits(self.stems_of_signature)
        in_stems, in_slots, in_signatures = (np.bincount(k, cuts.weight) for k in (self.stem, slot, self.signature))
        return spelling + pointers + coded_bits(in_stems) + coded_bits(in_slots) - coded_bits(in_signatures)


def coded_bits(counts: np.ndarray) -> float:
    """The bits for a sequence in which the symbols have these counts."""
    counts = counts[counts > 0]
    return float((counts * np.log2(counts.sum() / counts)).sum())
