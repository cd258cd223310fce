"""What a form does at the two edges of its lemma, apart from what it does inside.

`gesungen` adds `ge` at the head, leaves the tail of `singen` as it is, and has a new vowel between them.
"""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from fstmorph.core.align import changes


class Edges(NamedTuple):
    old_head: str
    head: str
    old_tail: str
    tail: str
    changes_vowel: bool


def vowel_runs(word: str, vowels: str) -> list[str]:
    return ["".join(run) for is_vowel, run in groupby(word, vowels.__contains__) if is_vowel]


@lru_cache(maxsize=256)
def edges_of(lemma: str, form: str, vowels: str) -> Edges:
    head = tail = "", ""
    changes_vowel = False
    for start, end, i, j in changes(lemma, form, 1):
        if end == len(lemma):
            tail = lemma[start:], form[i:]
        elif not start:
            head = lemma[:end], form[:j]
        else:
            # With no vowel after it, the change is in the ending, as in `handeln`, `handle`.
            inside = any(letter in vowels for letter in lemma[end + 1 :])
            changes_vowel |= inside and bool(vowel_runs(lemma[start:end], vowels) and vowel_runs(form[i:j], vowels))
    # A tail may also have swallowed the stem's vowel, as `eisen` to `ies` does in `weisen`, `wies`.
    inner = vowel_runs(lemma[len(head[0]) :], vowels)[:-1]
    changes_vowel |= vowel_runs(form[len(head[1]) :], vowels)[: len(inner)] != inner
    return Edges(*head, *tail, changes_vowel)


def changes_stem(one: str, other: str, vowels: str) -> bool:
    """Whether two forms differ in a vowel that both have, as `sang` and `sänge` do, but not `sang` and `sangen`."""
    return any(a != b for a, b in zip(vowel_runs(one, vowels), vowel_runs(other, vowels), strict=False))
