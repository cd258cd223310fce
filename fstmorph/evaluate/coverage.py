"""How much of a text each tier of an analyser reads, and which answers differ between two analysers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import countOf
from typing import NamedTuple

from fstmorph.core.analysis import Analysis
from fstmorph.core.formats import OLD_SPELLINGS_FILE
from fstmorph.core.tags import feature_symbol
from fstmorph.core.tiers import GUESSED, NORMALISED, TIERS
from fstmorph.runtime.analyser import Analyser
from fstmorph.runtime.counting import count_tokens, tallied
from fstmorph.runtime.listing import list_analyses

NO_TIER = "none"
_BATCH = 10_000
_WEIGHT = re.compile(rb"\t\d+\.\d+\n")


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


def tier_names(model: Analyser) -> list[str]:
    """In the order of the cascade, with the tier that has no transducer."""
    names = [tier.tier for tier in model.tools.lookup.tiers]
    if OLD_SPELLINGS_FILE in model.tools.files:
        names.insert(sum(TIERS[name].weight < NORMALISED.weight for name in names), NORMALISED.name)
    return [*dict.fromkeys(names), NO_TIER]


def coverage(model: Analyser, words: Counter[str]) -> Coverage:
    found, lookup = Coverage(), model.tools.lookup
    names = [*(tier.tier for tier in lookup.tiers), NO_TIER]
    normalises = OLD_SPELLINGS_FILE in model.tools.files
    answers = lookup.best_lemmas([word.encode(errors="surrogatepass") for word in words])
    for (word, count), (_, weight, number) in zip(words.items(), answers, strict=True):
        tier = names[number]
        if normalises and tier in TIERS and weight >= TIERS[tier].weight + NORMALISED.weight:
            tier = NORMALISED.name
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
    for word in _listed_differently(one, other, [word for word, _ in words.most_common()]):
        count = words[word]
        before, after = ([_spelled(analysis) for analysis in model.analyse(word)] for model in (one, other))
        if before[:1] != after[:1]:
            yield Change(word, count, before[:1], after[:1])
        elif set(before) != set(after):
            yield Change(word, count, [a for a in before if a not in after], [a for a in after if a not in before])


def _listed_differently(one: Analyser, other: Analyser, words: list[str]) -> Iterator[str]:
    """Listing readings in bulk is far quicker than making objects of them, and most words have the same."""
    for start in range(0, len(words), _BATCH):
        batch = words[start : start + _BATCH]
        lines = "".join([f"{word}\n" for word in batch]).encode(errors="surrogatepass")
        texts = (_WEIGHT.sub(b"\n", list_analyses(model.tools.lookup, lines)) for model in (one, other))
        listings = [text.split(b"\n\n")[:-1] for text in texts]
        yield from (word for word, before, after in zip(batch, *listings, strict=True) if before != after)


def _spelled(analysis: Analysis) -> str:
    return analysis.lemma + "".join(map(feature_symbol, analysis.tags))
