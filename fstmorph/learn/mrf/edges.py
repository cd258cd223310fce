"""What a form does at the two edges of its lemma, apart from what it does inside.

`gesungen` adds `ge` at the head, leaves the tail of `singen` as it is, and has a new vowel between them.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from fstmorph.core.align import changes
from fstmorph.core.tables import Table

MOST_FOR_ENDINGS = 50


class Edges(NamedTuple):
    old_head: str
    head: str
    old_tail: str
    tail: str
    changes_vowel: bool


def vowel_runs(word: str, vowels: str) -> list[str]:
    return ["".join(run) for is_vowel, run in groupby(word, vowels.__contains__) if is_vowel]


@lru_cache(maxsize=256)
def edges_of(lemma: str, form: str, vowels: str, ending_vowels: int = 1) -> Edges:
    """The lemma's last `ending_vowels` vowels are not the stem's: one in `singen`, and two in `parlare`."""
    head = tail = "", ""
    changes_vowel = False
    for start, end, i, j in changes(lemma, form, 1):
        if end == len(lemma):
            tail = lemma[start:], form[i:]
        elif not start:
            head = lemma[:end], form[:j]
        else:
            # With too few vowels after it, the change is in the ending, as in `handeln`, `handle`.
            inside = len(vowel_runs(lemma[end + 1 :], vowels)) >= ending_vowels
            changes_vowel |= inside and bool(vowel_runs(lemma[start:end], vowels) and vowel_runs(form[i:j], vowels))
    # A tail may also have swallowed the stem's vowel, as `eisen` to `ies` does in `weisen`, `wies`.
    inner = vowel_runs(lemma[len(head[0]) :], vowels)[:-ending_vowels]
    changes_vowel |= vowel_runs(form[len(head[1]) :], vowels)[: len(inner)] != inner
    return Edges(*head, *tail, changes_vowel)


def lemma_endings(tables: Sequence[Table]) -> list[str]:
    """For some of the tables, the longest end of the lemma that a form replaces."""
    return [
        max((edges_of(table.lemma, forms[0], "").old_tail for forms in table.cells.values()), key=len, default="")
        for table in tables[:MOST_FOR_ENDINGS]
    ]


def changes_stem(one: str, other: str, vowels: str) -> bool:
    """Whether two forms differ in a vowel that both have, as `sang` and `sänge` do, but not `sang` and `sangen`."""
    return any(a != b for a, b in zip(vowel_runs(one, vowels), vowel_runs(other, vowels), strict=False))
