"""Collects the lemmas of declared paradigms, after Forsberg, Hammarström and Ranta.

`x+en, x+t, ge+x+t` collects `sagen` if the text has at least half of its forms, and no fewer than two. A word counts
for one table only, and the best attested tables choose first.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from fstmorph.core.declared import Paradigm, Piece
from fstmorph.core.limits import MAX_WORD_LENGTH

SHORTEST_STEM = 2
# No text has half the forms of a very large paradigm.
ALWAYS_ENOUGH = 6


class CollectedTable(NamedTuple):
    """`forms` has the lemma first, and leaves out those that a better table has."""

    paradigm: Paradigm
    forms: list[str]


def collect_tables(paradigms: Sequence[Paradigm], counts: Mapping[str, int]) -> list[CollectedTable]:
    text = "\n".join(counts)
    candidates = [CollectedTable(paradigm, forms) for paradigm in paradigms for forms in _candidates(paradigm, text)]

    def support(table: CollectedTable) -> tuple[int, float, int]:
        seen = [counts[form] for form in table.forms if form in counts]
        return len(seen), len(seen) / len(table.forms), sum(seen)

    tables, taken = [], set()
    for paradigm, forms in sorted(candidates, key=support, reverse=True):
        free = [form for form in forms if form not in taken]
        if forms[0] not in taken and sum(form in counts for form in free) >= _needed(paradigm):
            tables.append(CollectedTable(paradigm, free))
            taken.update(free)
    return tables


def _needed(paradigm: Paradigm) -> float:
    return min(max(2, len(paradigm.patterns) / 2), ALWAYS_ENOUGH)


def _candidates(paradigm: Paradigm, text: str) -> Iterator[list[str]]:
    names = [piece.text for piece in paradigm.patterns[0] if piece.is_variable]
    matches = (match for pattern in paradigm.patterns for match in _expression(pattern).finditer(text))
    for values, count in Counter(match.groups() for match in matches).items():
        if count >= _needed(paradigm) and sum(map(len, values)) >= SHORTEST_STEM:
            forms = list(dict.fromkeys(paradigm.forms(dict(zip(names, values, strict=True)))))
            if max(map(len, forms)) <= MAX_WORD_LENGTH:
                yield forms


def _expression(pattern: Sequence[Piece]) -> re.Pattern[str]:
    """A variable takes as much as it can, so letters between two are found as late in the word as they fit."""
    return re.compile("(?m)^" + "".join("(.+)" if is_variable else re.escape(t) for t, is_variable in pattern) + "$")
