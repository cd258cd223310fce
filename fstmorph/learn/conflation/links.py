"""Finds the pairs of words that might be forms of one word, and the rule by which each pair differs.

Two words that can have one stem are linked: `sagte` and `gesagt` by the rule `-e ~ ge-`, and `pienso` and `pensar` by
`-ie-…-o ~ -e-…-ar`. A stem's words are linked only to those with its commonest patterns, so the links grow as the
words do.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fstmorph.learn.conflation.parts import Parts, with_both, with_gaps, with_prefixes, with_suffixes
from fstmorph.learn.signatures import PREFIXES
from fstmorph.learn.signatures.alternations import free_vowels
from fstmorph.learn.signatures.numbering import numbered
from fstmorph.learn.signatures.strings import Strings, mixed, running_sums, spread, sums_by

LONGEST_SUFFIX, LONGEST_PREFIX = 14, 8
# Changes in two or three places are sought only with the most useful affixes.
COMBINED_AFFIXES = 25
WORDS_FOR_VOWELS = 20_000
BATCH = 50_000


class Search(NamedTuple):
    """How many partners a word may have for a stem, and the least share of all words that a rule must link."""

    partners: int
    rarest_rule: float
    changes_both_ends: bool = False
    changes_inside: bool = False


MAIN_SIDE = Search(24, 2e-5)
LESSER_SIDE = Search(12, 4e-4)
BOTH_ENDS = Search(10, 2e-4, changes_both_ends=True)
INSIDE = Search(8, 5e-5, changes_inside=True)


class Links(NamedTuple):
    """Parallel arrays. `one` and `other` are numbers of words, and `other` has the rarer pattern.

    `genuine` is the probability that the words do not share a stem by mere chance, and `support` is its sum over the
    rule. `reliability` is the share of words like `other` that have such a partner.
    """

    one: np.ndarray
    other: np.ndarray
    rule: np.ndarray
    genuine: np.ndarray
    support: np.ndarray
    reliability: np.ndarray
    stem_length: np.ndarray
    changes_prefix: np.ndarray
    changes_suffix: np.ndarray
    changes_inside: np.ndarray


def find_links(words: Sequence[str], sides: Sequence[str]) -> Links:
    """The commonest words come first. Suffixes are always tried, and prefixes if they are among the sides."""
    strings = Strings(words)
    linker = _Linker(strings)
    suffixed = linker.link(with_suffixes(strings, LONGEST_SUFFIX), MAIN_SIDE)
    prefixed = with_prefixes(strings, LONGEST_PREFIX if PREFIXES in sides else 0)
    both = with_both(linker.link(prefixed, MAIN_SIDE if PREFIXES in sides[:1] else LESSER_SIDE, True), suffixed)
    if PREFIXES in sides:
        linker.link(both, BOTH_ENDS)
    vowels = [ord(vowel) for vowel in free_vowels(words[:WORDS_FOR_VOWELS])]
    linker.link(with_gaps(both, np.flatnonzero(~np.isin(strings.letters, vowels))), INSIDE)
    return Links(*map(np.concatenate, zip(*linker.found, strict=True)))


class _Linker:
    def __init__(self, strings: Strings) -> None:
        self.found: list[Links] = []
        self._strings = strings
        self._rules = 0
        self._letters = np.append(strings.letters, 0).astype(np.int32)
        before = np.roll(self._letters, 1)
        before[strings.starts] = 0
        bigrams = numbered(mixed(before, self._letters))
        self._bits = running_sums(-np.log2(np.bincount(bigrams)[bigrams] / (np.bincount(before)[before] + 10)))

    def link(self, parts: Parts, search: Search, at_front: bool = False) -> Parts:
        """Adds to the links found. Returns the parts that have one of the most useful patterns, or no affix."""
        strings = self._strings
        prefix = strings.hashes(strings.starts[parts.word], parts.start)
        inner = strings.hashes(parts.gap_start, parts.gap_end)
        # The `-ping` of `stopping` and the `-ting` of `cutting` are one suffix, which doubles the letter before it.
        ends = strings.ends[parts.word]
        doubles = (parts.end < ends) & (self._letters[parts.end] == self._letters[parts.end - 1])
        pattern = numbered(mixed(prefix, inner, strings.hashes(parts.end + doubles, ends), doubles))
        before = np.where(prefix, self._letters[parts.start - 1], 0)
        after = np.where(parts.end < ends, self._letters[parts.end], 0)
        uses = np.bincount(pattern)[pattern]
        fewest = max(search.rarest_rule * len(strings.words), 1)

        batches = []
        for one, other in self._pairs(parts, pattern, uses * (uses > fewest), search.partners):
            # Letters that the two affixes share belong to the stem, and the pair is found with that longer stem.
            fits = parts.word[one] != parts.word[other]
            for edge in (before, after):
                fits &= (edge[one] != edge[other]) | ((edge[one] == 0) & (not search.changes_both_ends))
            fits &= (inner[one] != inner[other]) == search.changes_inside
            batches.append(np.array([one[fits], other[fits]], np.int32))
        one, other = np.concatenate(batches, axis=1)
        rule = numbered(pattern[one] * len(pattern) + pattern[other])
        recurs = np.bincount(rule)[rule] > fewest
        one, other, rule = one[recurs], other[recurs], numbered(rule[recurs])

        bits = parts.measure(self._bits)
        genuine = _genuine(rule, uses[other], chance=uses[one] * 2 ** -((bits[one] + bits[other]) / 2))
        support = sums_by(rule, genuine)
        # A rule may hold only beside some letters: `-d` after `e`.
        edge = self._letters[parts.start if at_front else parts.end - 1]
        setting = numbered(mixed(pattern, edge))
        overall = (support - genuine + 0.3) / (uses[other] + 3)
        like_this = sums_by(numbered(mixed(rule, edge[one])), genuine) - genuine
        reliability = (like_this + 3 * overall) / (np.bincount(setting)[setting[other]] + 3)
        links = Links(
            parts.word[one],
            parts.word[other],
            (rule + self._rules).astype(np.int32),
            genuine.astype(np.float32),
            support.astype(np.float32),
            reliability.astype(np.float32),
            parts.measure(np.arange(len(self._bits), dtype=np.int32))[one],
            before[one] != before[other],
            after[one] != after[other],
            np.full(len(one), search.changes_inside),
        )
        self.found.append(Links(*(column[support >= fewest] for column in links)))
        self._rules += rule.max(initial=0) + 1
        worth = np.bincount(pattern[np.append(one, other)], np.tile(genuine * support, 2))
        is_useful = np.isin(pattern, np.argsort(-worth, kind="stable")[:COMBINED_AFFIXES])
        return parts.only(is_useful | ((before == 0) & (after == 0)))

    def _pairs(
        self, parts: Parts, pattern: np.ndarray, uses: np.ndarray, most: int
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """In batches, each part that has uses, second, with the first few of its stem that have more."""
        order = np.flatnonzero(uses)
        _, start, gap_start, gap_end, end = parts.only(order)
        stem = numbered(mixed(self._strings.hashes(start, gap_start), self._strings.hashes(gap_end, end)))
        shared = np.flatnonzero(np.bincount(stem)[stem] > 1)
        shared = shared[np.lexsort((pattern[order[shared]], -uses[order[shared]], stem[shared]))]
        order, first = order[shared], np.searchsorted(stem[shared], stem[shared])
        for batch in np.array_split(np.arange(len(order)), len(order) // BATCH + 1):
            later, offset = spread(np.minimum(batch - first[batch], most))
            yield order[first[batch[later]] + offset], order[batch[later]]


def _genuine(rule: np.ndarray, tries: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """EM between two causes of a partner: the rule, as the other pairs attest it, and the chance of its spelling."""
    genuine = 1 / (1 + 10 * chance)
    for _ in range(3):
        rate = (sums_by(rule, genuine) - genuine + 0.01) / (tries + 3)
        genuine = rate / (rate + chance)
    return genuine
