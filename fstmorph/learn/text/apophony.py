"""Looks in a text for irregular forms, even with a change of vowel that no table has shown.

Fifty tables may have `singen, sang` but nothing like `gelten, galt`. They do show that a past with a new vowel drops
`en`. That gives `gelt`, and the text has `galt` and `gilt`, which differ from it in the stem's vowel alone.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.edges import Edges, lemma_endings
from fstmorph.learn.mrf.links import Links

# How much a table whose vowel stays says about the edges of one whose vowel changes, and about those like itself.
UNSHOWN, SAME_VOWEL = 0.02, 0.3
# Any vowel counts as seen this often, and all the unseen ones together as often as the second number.
EACH_VOWEL, ALL_VOWELS = 0.15, 2.0
USUAL_ENDING = 0.1
_DOUBLE = re.compile(r"(.)(?=\1)")


class _Habits(NamedTuple):
    """What the tables do in one cell: each kind of edges with its share of them, and how often each vowel is new."""

    edges: dict[Edges, float]
    new_vowels: Counter[str]


class Apophony:
    def __init__(self, words: Iterable[str], links: Links) -> None:
        self._edges_of, vowels = links.edges_of, links.alphabet.vowels
        self._runs = re.compile(f"[{re.escape(vowels)}]+" if vowels else "(?!)")
        self._by_outline: dict[str, list[str]] = defaultdict(list)
        for word in sorted(words):
            self._by_outline[self._outline(word)].append(word)
        self.learn_from([])

    def learn_from(self, tables: Sequence[Table]) -> None:
        self._tables = tables
        self._habits = cache(self._learn_habits)
        endings = Counter(lemma_endings(tables))
        self._endings = ["", *(ending for ending, count in endings.items() if count >= USUAL_ENDING * endings.total())]

    def forms(self, lemma: str, tags: Tags) -> dict[str, float]:
        """Words of the text, each with a rough probability of being this form of the lemma."""
        habits = self._habits(tags)
        stem = lemma.removesuffix(max(filter(lemma.endswith, self._endings), key=len))
        found: dict[str, float] = defaultdict(float)
        for (old_head, head, old_tail, tail, changes_vowel), share in habits.edges.items():
            if not (lemma.startswith(old_head) and lemma.endswith(old_tail)):
                continue
            plain = head + lemma[len(old_head) : len(lemma) - len(old_tail)] + tail
            words = self._by_outline.get(self._outline(plain), [])
            if not changes_vowel:
                found.update({plain: found[plain] + share * SAME_VOWEL} if plain in words else {})
                continue
            old, place = self._runs.findall(plain), len(self._runs.findall(head + stem[len(old_head) :])) - 1
            for word in words if 0 <= place < len(old) else ():
                new = self._runs.findall(word)
                if [n for n, run in enumerate(new) if run != old[n]] == [place]:
                    seen = habits.new_vowels[new[place]] + EACH_VOWEL
                    found[word] += share * seen / (habits.new_vowels.total() + ALL_VOWELS)
        return found

    def _outline(self, word: str) -> str:
        """A new vowel may double the next consonant, as in `greifen`, `griff`, so doubles count once."""
        return _DOUBLE.sub("", self._runs.sub("\n", word))

    def _learn_habits(self, tags: Tags) -> _Habits:
        pairs = [(table.lemma, table.cells[tags][0]) for table in self._tables if tags in table.cells]
        kinds = Counter(self._edges_of(*pair) for pair in pairs)
        heads: Counter[tuple[str, str]] = Counter()
        for edges, count in kinds.items():
            heads[edges.old_head, edges.head] += count
        shares: dict[Edges, float] = defaultdict(float)
        for edges, count in kinds.items():
            # The two edges are taken to be independent: `ge-` comes or not, whatever the stem does.
            for (old_head, head), with_head in heads.most_common(3):
                share = count * with_head / len(pairs) ** 2
                joined = edges._replace(old_head=old_head, head=head)
                shares[joined] += share
                shares[joined._replace(changes_vowel=True)] += 0 if edges.changes_vowel else share * UNSHOWN
        new_vowels = Counter(
            run
            for lemma, form in pairs
            if self._edges_of(lemma, form).changes_vowel
            for run in dict.fromkeys(self._runs.findall(form))
            if run not in self._runs.findall(lemma)
        )
        return _Habits(shares, new_vowels)
