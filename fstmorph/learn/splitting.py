"""Finds which listed words are compounds, and of what.

`Straßenbahn` ends in `Bahn`, which has its gender, and begins with `Straße` and the link `n`. Both are about as
common as the whole or more so, which is not true of `Tenne` in `Antenne`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import sqrt
from typing import NamedTuple

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.language import Language
from fstmorph.learn.links import LONGEST_STRIP, RAREST_LINK, Link, cuts

SHORTEST_PART = 3
# By its length, how common a word must be to serve as a part: short ones turn up inside other words by chance.
LEAST_PROBABILITY = {3: 1e-5, 4: 1e-6, 5: 2e-7, 6: 5e-8}
# By its length, how much rarer than the whole a part may be.
RARER_PART = {3: 0.2, 4: 0.05}
RARER_PART_IF_LONGER = 0.005
# A shorter word begins a compound only if it is among the heads' parts of speech: no `Ham` in `Hamburg`.
SHORTEST_OTHER_MODIFIER = 4
# Of the words that end in a true head, at least this share have a known modifier before it.
HEAD_RELIABILITY = 0.4
# So many heads after one unknown string make it a modifier, such as `Elektro`.
BOUND_MODIFIER_HEADS = 6
LINK_ROUNDS = 4


class Word(NamedTuple):
    """The lemma is in lower case."""

    lemma: str
    pos: str


class Split(NamedTuple):
    first: Word
    link: Link
    head: Word


# Parts of speech for modifiers that are no words of their own.
BOUND, PARTICLE = "bound", "particle"


class Splitter:
    def __init__(self, tables: list[Table], probabilities: dict[Word, float], language: Language) -> None:
        self._probabilities = probabilities
        self._language = language
        # A compound has the gender of its head, and any other inherent feature.
        self._kinds: dict[Word, set[Tags]] = defaultdict(set)
        self._by_stem: dict[str, list[tuple[Word, str]]] = defaultdict(list)
        self._by_form: dict[str, list[tuple[Word, Link]]] = defaultdict(list)
        self.irregular_forms: dict[tuple[Word, Tags], str] = {}
        for table in tables:
            word = Word(table.lemma.lower(), table.pos)
            if word not in probabilities or not word.lemma.isalpha() or len(word.lemma) != len(table.lemma):
                continue
            inherent = language.words.inherent.get(word.pos, ())
            long_enough = len(word.lemma) >= SHORTEST_OTHER_MODIFIER or word.pos in language.compounds.heads
            if word.pos in language.compounds.modifiers and long_enough and word not in self._kinds:
                self._index_modifier(word, table, inherent)
            self._kinds[word].add(tuple(feature for feature in next(iter(table.cells)) if feature in inherent))

    def _index_modifier(self, word: Word, table: Table, inherent: Tags) -> None:
        for length in range(min(LONGEST_STRIP, len(word.lemma) - SHORTEST_PART) + 1):
            cut = len(word.lemma) - length
            self._by_stem[word.lemma[:cut]].append((word, word.lemma[cut:]))
        for tags, (form, *_) in table.cells.items():
            form = form.lower()
            if not form.startswith(word.lemma[:-LONGEST_STRIP]) and all(w != word for w, _ in self._by_form[form]):
                cell = tuple(feature for feature in tags if feature not in inherent)
                self._by_form[form].append((word, Link(word.pos, "", "", cell)))
                self.irregular_forms[word, cell] = form

    def splits(self) -> dict[Word, Split]:
        """The best split in two of each word that has a good one."""
        settings = self._language.compounds
        endings = {word: list(self._heads(word)) for word in self._kinds if word.pos in settings.heads}
        explained = {first: list(self._explanations(first)) for found in endings.values() for first, _ in found}
        # `Einsatz` and `Umwelt` are derived, and count as simple words.
        prefixes = {*settings.prefixes, *self._language.particles.words, *self._language.particles.bound}
        for prefix in prefixes & explained.keys():
            explained[prefix] = [
                found for found in explained[prefix] if found[0].pos in settings.heads and len(prefix) > 3
            ]
        link_chances = self._link_chances([[explained[first] for first, _ in found] for found in endings.values()])

        def likelihood(explanation: tuple[Word, Link]) -> float:
            return sqrt(self._probability(explanation[0])) * link_chances.get(explanation[1], 0)

        best = {
            first: top for first, found in explained.items() if found and likelihood(top := max(found, key=likelihood))
        }
        pairs = [pair for found in endings.values() for pair in found]
        tried, known = Counter(head for _, head in pairs), Counter(head for first, head in pairs if first in best)
        reliable = {head for head, count in tried.items() if known[head] >= HEAD_RELIABILITY * count}
        unknown = Counter(first for first, head in pairs if first not in best and head in reliable and len(first) > 3)
        for first, count in unknown.items():
            if count >= BOUND_MODIFIER_HEADS and first not in prefixes:
                best[first] = Word(first, BOUND), Link(BOUND, "", "")

        splits = {}
        for word, found in endings.items():
            candidates = [Split(*best[first], head) for first, head in found if first in best and head in reliable]
            if candidates := [split for split in candidates if self._is_plausible(word, split)]:
                splits[word] = max(candidates, key=lambda s: likelihood(s[:2]) * sqrt(self._probability(s.head)))
        return splits | dict(self._particle_splits())

    def _heads(self, word: Word) -> Iterator[tuple[str, Word]]:
        for cut in range(2, len(word.lemma) - SHORTEST_PART + 1):
            head = Word(word.lemma[cut:], word.pos)
            if head in self._kinds and self._kinds[word] <= self._kinds[head]:
                yield word.lemma[:cut], head

    def _explanations(self, first: str) -> Iterator[tuple[Word, Link]]:
        for stem, addition in cuts(first):
            for word, strip in self._by_stem.get(stem, ()):
                if not strip or strip[:1] != addition[:1]:
                    yield word, Link(word.pos, strip, addition)
        yield from self._by_form.get(first, ())

    def _link_chances(self, words: list[list[list[tuple[Word, Link]]]]) -> dict[Link, float]:
        """By EM: each word that might be a compound votes for the links that explain it best."""
        rivals = [
            [(link, sqrt(self._probability(first))) for explanations in found for first, link in explanations]
            for found in words
        ]
        chances = {link: 0.1 ** (len(link.strip) + len(link.add)) for rival in rivals for link, _ in rival}
        for _ in range(LINK_ROUNDS):
            votes: dict[Link, float] = defaultdict(float)
            for rival in filter(None, rivals):
                claims = [chances[link] * prior for link, prior in rival]
                total = sum(claims)
                for (link, _), claim in zip(rival, claims, strict=True):
                    votes[link] += claim / total
            total = sum(votes.values())
            chances = {link: count / total + 1e-30 for link, count in votes.items()}
        kept = {link: chance for link, chance in chances.items() if chance >= RAREST_LINK or not any(link[1:])}
        return {Link(BOUND, "", ""): RAREST_LINK} | kept

    def _is_plausible(self, word: Word, split: Split) -> bool:
        return all(
            self._probability(part)
            >= RARER_PART.get(len(part.lemma), RARER_PART_IF_LONGER)
            * max(self._probabilities[word], LEAST_PROBABILITY.get(len(part.lemma), 0))
            for part in (split.first, split.head)
        )

    def _particle_splits(self) -> Iterator[tuple[Word, Split]]:
        particles = self._language.particles
        longest_first = sorted(particles.words, key=len, reverse=True)
        for word in self._kinds:
            if word.pos == particles.pos:
                heads = (Word(word.lemma[len(p) :], word.pos) for p in longest_first if word.lemma.startswith(p))
                if head := next((head for head in heads if head in self._kinds), None):
                    particle = Word(word.lemma.removesuffix(head.lemma), PARTICLE)
                    yield word, Split(particle, Link(PARTICLE, "", ""), head)

    def _probability(self, word: Word) -> float:
        return 1e-4 if word.pos == BOUND else self._probabilities[word]


def spans_of(word: Word, splits: Mapping[Word, Split]) -> list[tuple[int, int]]:
    """Where the simple parts lie in the word."""
    if word not in splits:
        return [(0, len(word.lemma))]
    first, link, head = splits[word]
    head_start = len(word.lemma) - len(head.lemma)
    first_end = head_start - len(link.add)
    inner = [(start, end) for start, end in spans_of(first, splits) if start < first_end]
    spans = [*inner[:-1], (inner[-1][0], first_end)]
    return spans + [(head_start + start, head_start + end) for start, end in spans_of(head, splits)]
