"""Gives a class of words a lemma, and says how each word differs from the stem that they share.

Of `Baum`, `Baumes` and `Bäume`, the lemma is `Baum`, and the patterns are `Ø`, `-es` and `-ä-…-e`.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from math import log
from typing import NamedTuple

from fstmorph.core.align import changes
from fstmorph.core.patterns import NOTHING, Pattern

# The stem is the part of the lemma that this share of the words have.
STEM_SHARE = 0.75
# A lemma has a pattern that many classes have. It is also common, and short.
COUNT_WEIGHT, LENGTH_WEIGHT = 0.4, -1.0

_pattern = cache(Pattern)


class Lexeme(NamedTuple):
    lemma: str
    patterns: dict[str, Pattern]


def find_lexemes(
    classes: Sequence[Sequence[str]], counts: Mapping[str, int], headwords: Collection[str]
) -> list[Lexeme]:
    drafts = [_patterns(words[0], words) for words in classes]
    uses = Counter(pattern for patterns in drafts if len(patterns) > 1 for pattern in patterns.values())

    def lexeme(patterns: dict[str, Pattern]) -> Lexeme:
        def merit(word: str) -> tuple[bool, float]:
            plainness = log(1 + uses[patterns[word]]) + COUNT_WEIGHT * log(counts[word]) + LENGTH_WEIGHT * len(word)
            return word in headwords, plainness

        lemma = max(patterns, key=merit)
        return Lexeme(lemma, _patterns(lemma, list(patterns)) if patterns[lemma].inner else patterns)

    return [lexeme(patterns) for patterns in drafts]


def _patterns(base: str, words: Sequence[str]) -> dict[str, Pattern]:
    found = [changes(base, word) for word in words]
    heads = sorted(edits[0].end if edits and edits[0].start == 0 else 0 for edits in found)
    tails = sorted(-edits[-1].start if edits and edits[-1].end == len(base) else -len(base) for edits in found)
    most = int(STEM_SHARE * len(words))
    start, end = heads[most], -tails[most]
    if start >= end:
        start, end = 0, len(base)
    patterns = {}
    for word, edits in zip(words, found, strict=True):
        # Where the stem lies in this word. A change that reaches over its edge belongs to the affix.
        first, last, inner = start, len(word) - len(base) + end, ""
        for edit in edits:
            if edit.start <= start and edit.end < end:
                first = edit.target_end + max(start - edit.end, 0)
            elif edit.end >= end:
                last = edit.target_start - max(edit.start - end, 0)
                break
            else:
                inner += word[edit.target_start : edit.target_end] or NOTHING
        patterns[word] = _pattern(word[:first], inner, word[last:])
    return patterns
