"""Finds the pairs of words that might be forms of one word, and the rule by which each pair differs.

A word is taken apart in many ways, each a prefix, a stem with perhaps a gap for a vowel, and a suffix. Two words that
can have one stem are linked: `sagte` and `gesagt` by the rule `-e ~ ge-`, and `pienso` and `pensar` by `-ie-…-o ~
-e-…-ar`. A stem's words are linked only to those with its commonest patterns, so the links grow as the words do.
"""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from fstmorph.learn.rules.vowels import find_vowels
from fstmorph.learn.signatures.strings import Strings, mixed, numbered, running_sums, spread, sums_by

SHORTEST_STEM = 2
LONGEST_SUFFIX, LONGEST_PREFIX, LONGEST_GAP = 14, 8, 2
# Changes in two or three places are sought only with the commonest affixes, and in the last gaps of a stem.
COMBINED_AFFIXES, LAST_GAPS = 25, 3
WORDS_FOR_VOWELS = 20_000


class Change(Enum):
    """Where the words of a pair must differ."""

    SUFFIX, PREFIX, BOTH, INSIDE = range(4)


MOST_PARTNERS = {Change.SUFFIX: 24, Change.PREFIX: 16, Change.BOTH: 10, Change.INSIDE: 8}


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
    changes_inside: np.ndarray


class _Parts(NamedTuple):
    """Ways to take words apart. The stem runs from `start` up to `end`, without what lies in the gap."""

    word: np.ndarray
    start: np.ndarray
    gap_start: np.ndarray
    gap_end: np.ndarray
    end: np.ndarray

    @classmethod
    def without_gaps(cls, word: np.ndarray, start: np.ndarray, end: np.ndarray) -> "_Parts":
        return cls(word, start, end, end, end)

    def only(self, chosen: np.ndarray) -> "_Parts":
        return _Parts(*(column[chosen] for column in self))


def find_links(words: Sequence[str], with_prefixes: bool) -> Links:
    """The commonest words come first."""
    strings = Strings(words)
    linker = _Linker(strings)
    word, length = spread(np.clip(strings.lengths - SHORTEST_STEM, 0, LONGEST_SUFFIX) + 1)
    suffixed = _Parts.without_gaps(word, strings.starts[word], strings.ends[word] - length)
    suffixed = suffixed.only((length == 0) | linker.link(suffixed, Change.SUFFIX))
    word, length = spread(np.clip(strings.lengths - SHORTEST_STEM, 0, LONGEST_PREFIX * with_prefixes) + 1)
    prefixed = _Parts.without_gaps(word, strings.starts[word] + length, strings.ends[word])
    prefixed = prefixed.only((length == 0) | linker.link(prefixed, Change.PREFIX))
    both = _combined(prefixed, suffixed)
    if with_prefixes:
        linker.link(both, Change.BOTH)
    vowels = [ord(vowel) for vowel in find_vowels(words[:WORDS_FOR_VOWELS])]
    linker.link(_with_gaps(both, np.flatnonzero(~np.isin(strings.letters, vowels))), Change.INSIDE)
    return Links(*map(np.concatenate, zip(*linker.found, strict=True)))


def _combined(prefixed: _Parts, suffixed: _Parts) -> _Parts:
    """Each prefix of a word with each of its suffixes."""
    prefixes = np.bincount(prefixed.word)
    suffix, offset = spread(prefixes[suffixed.word])
    word = suffixed.word[suffix]
    both = _Parts.without_gaps(word, prefixed.start[running_sums(prefixes)[word] + offset], suffixed.end[suffix])
    return both.only(both.end - both.start >= SHORTEST_STEM)


def _with_gaps(parts: _Parts, consonants: np.ndarray) -> _Parts:
    """A gap is all that lies between two consonants of the stem, which may be nothing."""
    first, beyond = np.searchsorted(consonants, parts.start), np.searchsorted(consonants, parts.end)
    part, offset = spread(np.clip(beyond - first - 1, 0, LAST_GAPS))
    after = beyond[part] - 1 - offset
    gapped = parts.only(part)._replace(gap_start=consonants[after - 1] + 1, gap_end=consonants[after])
    return gapped.only(gapped.gap_end - gapped.gap_start <= LONGEST_GAP)


class _Linker:
    def __init__(self, strings: Strings) -> None:
        self.found: list[Links] = []
        self._strings = strings
        self._rules = 0
        self._letters = np.append(strings.letters, 0).astype(np.int64)
        before = np.roll(self._letters, 1)
        before[strings.starts] = 0
        bigrams = numbered(before << 21 | self._letters)
        self._bits = running_sums(-np.log2(np.bincount(bigrams)[bigrams] / (np.bincount(before)[before] + 10)))

    def link(self, parts: _Parts, change: Change) -> np.ndarray:
        """Adds to the links found, and says which of the parts have one of the most useful patterns."""
        strings = self._strings
        prefix = strings.hashes(strings.starts[parts.word], parts.start)
        inner = strings.hashes(parts.gap_start, parts.gap_end)
        suffix = strings.hashes(parts.end, strings.ends[parts.word])
        pattern = numbered(mixed(prefix, inner, suffix))
        uses = np.bincount(pattern)[pattern]
        stem = numbered(mixed(strings.hashes(parts.start, parts.gap_start), strings.hashes(parts.gap_end, parts.end)))
        one, other = _pairs(stem, pattern, uses, MOST_PARTNERS[change])

        # Letters that the two affixes share belong to the stem, and the pair is found with that longer stem.
        before = np.where(prefix, self._letters[parts.start - 1], 0)
        after = np.where(suffix, self._letters[parts.end], 0)
        new_prefix, new_suffix = before[one] != before[other], after[one] != after[other]
        fits = (new_prefix | (before[one] == 0)) & (new_suffix | (after[one] == 0))
        fits &= parts.word[one] != parts.word[other]
        if change == Change.BOTH:
            fits &= new_prefix & new_suffix
        elif change == Change.INSIDE:
            fits &= inner[one] != inner[other]
        one, other = one[fits], other[fits]
        rule = numbered(pattern[one] * len(pattern) + pattern[other])
        recurs = np.bincount(rule)[rule] > 1
        one, other, rule = one[recurs], other[recurs], numbered(rule[recurs])

        bits = self._bits[parts.gap_start] - self._bits[parts.start] + self._bits[parts.end] - self._bits[parts.gap_end]
        genuine = _genuine(rule, uses[other], chance=uses[one] * 2 ** -((bits[one] + bits[other]) / 2))
        support = sums_by(rule, genuine)
        # A rule may hold only beside some letters: `-d` after `e`.
        edge = self._letters[parts.start if change == Change.PREFIX else parts.end - 1]
        setting = numbered(pattern << 21 | edge)
        overall = (support - genuine + 0.3) / (uses[other] + 3)
        like_this = sums_by(numbered(rule << 21 | edge[one]), genuine) - genuine
        reliability = (like_this + 3 * overall) / (np.bincount(setting)[setting[other]] + 3)
        links = Links(
            parts.word[one],
            parts.word[other],
            rule + self._rules,
            genuine,
            support,
            reliability,
            (parts.gap_start - parts.start + parts.end - parts.gap_end)[one],
            before[one] != before[other],
            np.full(len(one), change == Change.INSIDE),
        )
        self.found.append(Links(*(column[support >= 1] for column in links)))
        self._rules += rule.max(initial=0) + 1
        worth = np.bincount(pattern[np.append(one, other)], np.tile(genuine * support, 2))
        return np.isin(pattern, np.argsort(-worth, kind="stable")[:COMBINED_AFFIXES])


def _pairs(stem: np.ndarray, pattern: np.ndarray, uses: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Each part, second, with the first few of its stem that have commoner patterns."""
    order = np.flatnonzero((uses > 1) & (np.bincount(stem)[stem] > 1))
    order = order[np.lexsort((pattern[order], -uses[order], stem[order]))]
    first = np.searchsorted(stem[order], stem[order])
    later, offset = spread(np.minimum(np.arange(len(order)) - first, most))
    return order[first[later] + offset], order[later]


def _genuine(rule: np.ndarray, tries: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """EM between two causes of a partner: the rule, as the other pairs attest it, and the chance of its spelling."""
    genuine = 1 / (1 + 10 * chance)
    for _ in range(3):
        rate = (sums_by(rule, genuine) - genuine + 0.01) / (tries + 3)
        genuine = rate / (rate + chance)
    return genuine
