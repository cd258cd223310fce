"""Learns from the lexicon which of its words are compounds, and from those how to build new ones.

`Straßenbahn` ends in `Bahn`, which has its gender, and begins with `Straße` and the link `n`. Both are about as
common as the whole or more so, which is not true of `Tenne` in `Antenne`. So `Straßen` becomes a modifier and `Bahn`
a head, each the lighter the more compounds it has.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import exp, log, sqrt
from typing import NamedTuple

from fstmorph.core.analysis import Part
from fstmorph.core.tables import Entry, Table
from fstmorph.core.tags import Tags
from fstmorph.language import Language
from fstmorph.learn.analogy import distinct_forms
from fstmorph.learn.links import LONGEST_STRIP, RAREST_LINK, Link, Links, cuts

SHORTEST_PART = 3
# By its length, how common a word must be to serve as a part: short ones turn up inside other words by chance.
LEAST_PROBABILITY = {3: 1e-5, 4: 1e-6, 5: 2e-7, 6: 5e-8}
LEAST_PROBABILITY_IF_LONGER = 2e-8
# By its length, how many compounds make up for that.
LEAST_COMPOUNDS = {3: 8, 4: 3}
LEAST_COMPOUNDS_OF_TWIN = 3
# A noun that looks like a suffix needs a compound for every so many other forms that end in it, up to a limit.
FORMS_PER_COMPOUND = 10
LEAST_COMPOUNDS_OF_SUFFIX = 15
LONGEST_SUFFIX = 5
# New compounds begin with fewer words than they end in, and each that can costs two copies in the automaton.
LEAST_PROBABILITY_OF_MODIFIER = 4e-7
# By its length, how much rarer than the whole a part may be.
RARER_PART = {3: 0.2, 4: 0.05}
RARER_PART_IF_LONGER = 0.005
# A shorter word begins a compound only if it is among the heads' parts of speech: no `Ham` in `Hamburg`.
SHORTEST_OTHER_MODIFIER = 4
# Of the words that end in a true head, at least this share have a known modifier before it.
HEAD_RELIABILITY = 0.4
# So many heads after one unknown string make it a modifier, such as `Elektro`.
BOUND_MODIFIER_HEADS = 6
# A word of this probability counts as having one compound more.
PROBABILITY_OF_ONE_COMPOUND = 3e-6
LINK_ROUNDS = 4
HEAVIEST_MODIFIER = 13.5
PREFIX_WEIGHT = 6.0
STEP = 0.5


class Modifier(NamedTuple):
    """`straße`, `n`. It is in lower case."""

    stem: str
    link: str
    weight: float


@dataclass
class Compounding:
    """`parts` has the listed compounds by lemma. `heads` has what to add to the weights of a (lemma, part of speech).

    `modifiers` are by their head's part of speech. Prefixes and particles only ever begin a word.
    """

    parts: dict[str, tuple[Part, ...]]
    modifiers: dict[str, list[Modifier]]
    prefixes: list[Modifier]
    particles: list[Modifier]
    heads: dict[tuple[str, str], float]

    def buildable(self) -> set[str]:
        """The listed compounds that the modifiers and heads make once more."""
        modifiers = {pos: {stem + link for stem, link, _ in found} for pos, found in self.modifiers.items()}
        classes = defaultdict(list)
        for lemma, pos in self.heads:
            classes[lemma.lower()].append(pos)
        particles = {particle.stem for particle in self.particles}
        return {
            lemma
            for lemma, parts in self.parts.items()
            for pos in classes[parts[-1].text.lower()]
            if all(lemma[a.start : b.start].lower() in modifiers.get(pos, particles) for a, b in pairwise(parts))
        }


class _Word(NamedTuple):
    """The lemma is in lower case."""

    lemma: str
    pos: str


class _Split(NamedTuple):
    first: _Word
    link: Link
    head: _Word


def learn_compounding(tables: list[Table], entries: Iterable[Entry], language: Language) -> Compounding:
    probabilities = _probabilities(entries)
    splitter = _Splitter(tables, probabilities, language)
    splits = splitter.splits()
    first_counts = Counter(split.first for split in splits.values())
    head_counts = Counter(split.head for split in splits.values())

    def shares(counts: Counter[_Word], classes: Iterable[str], rarest: float) -> dict[_Word, float]:
        """-ln P(word as a part), for the simple words that are common enough or have compounds enough."""
        wanted = set(classes)
        masses = {
            word: counts[word] + sqrt(probabilities.get(word, 0) / PROBABILITY_OF_ONE_COMPOUND)
            for word in {**probabilities, **counts}
            if word.pos in wanted and word not in splits and _can_be_part(word, probabilities, counts, rarest)
        }
        total = sum(masses.values())
        return {word: log(total / mass) for word, mass in masses.items()}

    settings, particles = language.compounds, language.particles
    head_classes = {*settings.heads, *settings.hyphenated, *([particles.pos] if particles.words else [])}
    head_weights = shares(head_counts, head_classes, 0)
    first_weights = shares(first_counts, [*settings.modifiers, _BOUND], LEAST_PROBABILITY_OF_MODIFIER)
    links = Links((split.first.lemma, split.link) for split in splits.values())
    modifiers = _modifiers(first_weights, links, splitter.irregular_forms)
    modifiers = [modifier for modifier in modifiers if modifier.stem + modifier.link not in particles.bound]
    doubtful = _doubtful_heads(tables, splits, head_counts)
    parts, heads = {}, {}
    for table in tables:
        word = _Word(table.lemma.lower(), table.pos)
        if word in splits:
            parts[table.lemma] = tuple(Part(table.lemma[a:b], a, b) for a, b in _spans(word, splits))
        elif word in head_weights and word not in doubtful:
            heads[table.lemma, table.pos] = _rounded(head_weights[word] + log(probabilities[word]))
    particle_counts = {word: first_counts[_Word(word, _PARTICLE)] + 1 for word in particles.words}
    particle_total = sum(particle_counts.values())
    return Compounding(
        parts,
        {pos: _worth_having(modifiers, head_counts, pos) for pos in settings.heads},
        [Modifier(word, "", PREFIX_WEIGHT) for word in settings.prefixes],
        [Modifier(word, "", _rounded(log(particle_total / count))) for word, count in particle_counts.items()],
        heads,
    )


# Parts of speech for modifiers that are no words of their own.
_BOUND, _PARTICLE = "bound", "particle"


class _Splitter:
    def __init__(self, tables: list[Table], probabilities: dict[_Word, float], language: Language) -> None:
        self._probabilities = probabilities
        self._language = language
        # A compound has the gender of its head, and any other inherent feature.
        self._kinds: dict[_Word, set[Tags]] = defaultdict(set)
        self._by_stem: dict[str, list[tuple[_Word, str]]] = defaultdict(list)
        self._by_form: dict[str, list[tuple[_Word, Link]]] = defaultdict(list)
        self.irregular_forms: dict[tuple[_Word, Tags], str] = {}
        for table in tables:
            word = _Word(table.lemma.lower(), table.pos)
            if word not in probabilities or not word.lemma.isalpha() or len(word.lemma) != len(table.lemma):
                continue
            inherent = language.words.inherent.get(word.pos, ())
            long_enough = len(word.lemma) >= SHORTEST_OTHER_MODIFIER or word.pos in language.compounds.heads
            if word.pos in language.compounds.modifiers and long_enough and word not in self._kinds:
                self._index_modifier(word, table, inherent)
            self._kinds[word].add(tuple(feature for feature in next(iter(table.cells)) if feature in inherent))

    def _index_modifier(self, word: _Word, table: Table, inherent: Tags) -> None:
        for length in range(min(LONGEST_STRIP, len(word.lemma) - SHORTEST_PART) + 1):
            cut = len(word.lemma) - length
            self._by_stem[word.lemma[:cut]].append((word, word.lemma[cut:]))
        for tags, (form, *_) in table.cells.items():
            form = form.lower()
            if not form.startswith(word.lemma[:-LONGEST_STRIP]) and all(w != word for w, _ in self._by_form[form]):
                cell = tuple(feature for feature in tags if feature not in inherent)
                self._by_form[form].append((word, Link(word.pos, "", "", cell)))
                self.irregular_forms[word, cell] = form

    def splits(self) -> dict[_Word, _Split]:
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

        def likelihood(explanation: tuple[_Word, Link]) -> float:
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
                best[first] = _Word(first, _BOUND), Link(_BOUND, "", "")

        splits = {}
        for word, found in endings.items():
            candidates = [_Split(*best[first], head) for first, head in found if first in best and head in reliable]
            if candidates := [split for split in candidates if self._is_plausible(word, split)]:
                splits[word] = max(candidates, key=lambda s: likelihood(s[:2]) * sqrt(self._probability(s.head)))
        return splits | dict(self._particle_splits())

    def _heads(self, word: _Word) -> Iterator[tuple[str, _Word]]:
        for cut in range(2, len(word.lemma) - SHORTEST_PART + 1):
            head = _Word(word.lemma[cut:], word.pos)
            if head in self._kinds and self._kinds[word] <= self._kinds[head]:
                yield word.lemma[:cut], head

    def _explanations(self, first: str) -> Iterator[tuple[_Word, Link]]:
        for stem, addition in cuts(first):
            for word, strip in self._by_stem.get(stem, ()):
                if not strip or strip[:1] != addition[:1]:
                    yield word, Link(word.pos, strip, addition)
        yield from self._by_form.get(first, ())

    def _link_chances(self, words: list[list[list[tuple[_Word, Link]]]]) -> dict[Link, float]:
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
        return {Link(_BOUND, "", ""): RAREST_LINK} | kept

    def _is_plausible(self, word: _Word, split: _Split) -> bool:
        return all(
            self._probability(part)
            >= RARER_PART.get(len(part.lemma), RARER_PART_IF_LONGER)
            * max(self._probabilities[word], LEAST_PROBABILITY.get(len(part.lemma), 0))
            for part in (split.first, split.head)
        )

    def _particle_splits(self) -> Iterator[tuple[_Word, _Split]]:
        particles = self._language.particles
        longest_first = sorted(particles.words, key=len, reverse=True)
        for word in self._kinds:
            if word.pos == particles.pos:
                heads = (_Word(word.lemma[len(p) :], word.pos) for p in longest_first if word.lemma.startswith(p))
                if head := next((head for head in heads if head in self._kinds), None):
                    particle = _Word(word.lemma.removesuffix(head.lemma), _PARTICLE)
                    yield word, _Split(particle, Link(_PARTICLE, "", ""), head)

    def _probability(self, word: _Word) -> float:
        return 1e-4 if word.pos == _BOUND else self._probabilities[word]


def _doubtful_heads(tables: list[Table], splits: Mapping[_Word, _Split], counts: Counter[_Word]) -> set[_Word]:
    """Words with few compounds that would read other words wrongly or twice.

    The noun `Rufen` would read each `ausrufen` once more, and `Ische` would turn `zauberische` into a noun.
    """
    lower_case = [table for table in tables if table.lemma.islower()]
    forms = {form for table in lower_case for form in distinct_forms(table)}
    simple = {
        form for table in lower_case if _Word(table.lemma, table.pos) not in splits for form in distinct_forms(table)
    }
    endings = Counter(form[-length:] for form in simple for length in range(SHORTEST_PART, LONGEST_SUFFIX + 1))
    return {
        word
        for table in tables
        if (word := _Word(table.lemma.lower(), table.pos)).lemma != table.lemma
        and (
            (word.lemma in forms and counts[word] < LEAST_COMPOUNDS_OF_TWIN)
            or counts[word] < min(endings[word.lemma] // FORMS_PER_COMPOUND, LEAST_COMPOUNDS_OF_SUFFIX)
        )
    }


def _probabilities(entries: Iterable[Entry]) -> dict[_Word, float]:
    by_lemma: dict[tuple[str, str], float] = defaultdict(float)
    for lemma, _, tags, weight in entries:
        by_lemma[lemma, tags[0]] += exp(-weight)
    probabilities: dict[_Word, float] = defaultdict(float)
    for (lemma, first_feature), probability in by_lemma.items():
        probabilities[_Word(lemma.lower(), first_feature.partition(".")[0])] += probability
    return dict(probabilities)


def _can_be_part(word: _Word, probabilities: Mapping[_Word, float], counts: Counter[_Word], rarest: float) -> bool:
    if word.pos == _BOUND:
        return True
    length = len(word.lemma)
    common = probabilities[word] >= max(rarest, LEAST_PROBABILITY.get(length, LEAST_PROBABILITY_IF_LONGER))
    return (
        length >= SHORTEST_PART and word.lemma.isalpha() and (common or counts[word] >= LEAST_COMPOUNDS.get(length, 1))
    )


def _spans(word: _Word, splits: Mapping[_Word, _Split]) -> list[tuple[int, int]]:
    """Where the simple parts lie in the word."""
    if word not in splits:
        return [(0, len(word.lemma))]
    first, link, head = splits[word]
    head_start = len(word.lemma) - len(head.lemma)
    first_end = head_start - len(link.add)
    inner = [(start, end) for start, end in _spans(first, splits) if start < first_end]
    spans = [*inner[:-1], (inner[-1][0], first_end)]
    return spans + [(head_start + start, head_start + end) for start, end in _spans(head, splits)]


def _modifiers(weights: dict[_Word, float], links: Links, irregular: dict[tuple[_Word, Tags], str]) -> list[Modifier]:
    """One for each spelling, since two would double the paths of every word that has it."""
    best: dict[str, Modifier] = {}
    for word, weight in weights.items():
        for link, chance in links.of(word.lemma, word.pos).items():
            stem = irregular.get((word, link.cell), "") if link.cell else word.lemma.removesuffix(link.strip)
            modifier = Modifier(stem, link.add, _rounded(weight - log(chance)))
            # What a verb's stem lacks in length, it must have in frequency.
            long_enough = len(stem) >= SHORTEST_PART + (weight > 8)
            if long_enough and modifier.weight < best.get(stem + link.add, modifier._replace(weight=99)).weight:
                best[stem + link.add] = modifier
    return sorted(best.values())


def _worth_having(modifiers: list[Modifier], head_counts: Counter[_Word], pos: str) -> list[Modifier]:
    """A part of speech with few compounds gets only the common modifiers."""
    share = (1 + sum(count for head, count in head_counts.items() if head.pos == pos)) / (1 + head_counts.total())
    return [modifier for modifier in modifiers if modifier.weight <= HEAVIEST_MODIFIER + log(share)]


def _rounded(weight: float) -> float:
    return round(weight / STEP) * STEP
