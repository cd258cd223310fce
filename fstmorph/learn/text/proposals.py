"""Lemmas that the words of a text might belong to: the lexemes that the sampler may open.

Known tables turn `-e`, `-st`, `-end` and `ge-…-t` into `-en`. The text has `springe`, `springst` and `springend`,
which all point to `springen`, so that is proposed. Whether it is a verb, and how it goes, is for the sampler to say.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt

from fstmorph.core.tables import Table
from fstmorph.learn.rules.split import MOVED, split_tables
from fstmorph.learn.text.words import Words

SHORTEST_STEM = 2
MOST_EDITS = 300
# An edit needs this share of the tables.
USUAL_SHARE = 0.04
MOST_WITNESSES_NEEDED = 5


def propose_lemmas(tables: Sequence[Table], words: Words, most: int) -> list[str]:
    """For tables of one part of speech. The lemmas that most words point to come first."""
    edits: Counter[tuple[str, str, str, str]] = Counter()
    for split in split_tables(tables):
        pairs = zip(split.head.replacements, split.tail.replacements, strict=True)
        edits.update(
            dict.fromkeys([_edit(split.head.letters, head, split.tail.letters, tail) for head, tail in pairs], 1)
        )
    by_ending = defaultdict(list)
    for (head, lemma_head, tail, lemma_tail), count in edits.most_common(MOST_EDITS):
        if count >= USUAL_SHARE * len(tables) and MOVED not in head:
            by_ending[tail].append((head, lemma_head, lemma_tail))
    lengths = sorted({len(ending) for ending in by_ending})
    capitals = {table.lemma[:1].isupper() for table in tables}
    pos = tables[0].pos

    witnesses: Counter[str] = Counter()
    for word in sorted(words.counts):
        if word[:1].isupper() in capitals and words.count(pos, word):
            lemmas = [
                lemma_head + word[len(head) : len(word) - length] + lemma_tail
                for length in lengths
                for head, lemma_head, lemma_tail in by_ending.get(word[len(word) - length :], ())
                if word.startswith(head) and len(word) - length - len(head) >= SHORTEST_STEM
            ]
            witnesses.update(dict.fromkeys(lemmas, 1))
    distinct = sum(len({forms[0] for forms in table.cells.values()}) for table in tables) / len(tables)
    needed = min(max(2, round(sqrt(distinct))), MOST_WITNESSES_NEEDED)
    # Where the lemma is one of the forms, it is nearly always among those that a text has.
    is_a_form = 2 * sum((table.lemma,) in table.cells.values() for table in tables) > len(tables)
    found = [
        lemma
        for lemma, count in witnesses.most_common()
        if count >= needed and (words.count(pos, lemma) or not is_a_form)
    ]
    return found[:most]


def _edit(lemma_head: str, head: str, lemma_tail: str, tail: str) -> tuple[str, str, str, str]:
    """The tail keeps all its letters, so that what is proposed ends as a lemma does."""
    return ("", "", tail, lemma_tail) if head == lemma_head else (head, lemma_head, tail, lemma_tail)
