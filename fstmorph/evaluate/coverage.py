"""How much of a text each tier of an analyser reads, and which answers differ between two analysers."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import countOf
from typing import NamedTuple

from fstmorph.core.analysis import Analysis
from fstmorph.core.tags import feature_symbol
from fstmorph.core.tiers import GUESSED
from fstmorph.runtime.analyser import Analyser
from fstmorph.runtime.counting import count_tokens, tallied

NO_TIER = "none"


@dataclass
class Coverage:
    """`tokens` and `types` are counts by tier. `unknown` counts the words that were guessed or not read at all."""

    tokens: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    unknown: Counter[str] = field(default_factory=Counter)


class Change(NamedTuple):
    """The two best readings if those differ, or else the readings that only one side has."""

    word: str
    occurrences: int
    before: list[str]
    after: list[str]


def seen_once(words: Counter[str]) -> int:
    return countOf(words.values(), 1)


def coverage(model: Analyser, words: Counter[str]) -> Coverage:
    found = Coverage()
    for word, count in words.items():
        tier = next((analysis.tier for analysis in model.analyse(word)), NO_TIER)
        found.tokens[tier] += count
        found.types[tier] += 1
        if tier in (GUESSED.name, NO_TIER):
            found.unknown[word] = count
    return found


def changes(one: Analyser, other: Analyser, pieces: Iterable[bytes]) -> Iterator[Change]:
    """Commonest word first. A change of weight or tier alone is none."""
    # A model decides where some words end, such as abbreviations.
    words: Counter[str] = Counter()
    for stretches in tallied(pieces):
        words.update(count_tokens(one, stretches, lemmas=False) | count_tokens(other, stretches, lemmas=False))
    for word, count in words.most_common():
        before, after = ([_spelled(analysis) for analysis in model.analyse(word)] for model in (one, other))
        if before[:1] != after[:1]:
            yield Change(word, count, before[:1], after[:1])
        elif set(before) != set(after):
            yield Change(word, count, [a for a in before if a not in after], [a for a in after if a not in before])


def _spelled(analysis: Analysis) -> str:
    return analysis.lemma + "".join(map(feature_symbol, analysis.tags))
