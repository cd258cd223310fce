"""Learns from the listed compounds how to build new ones.

`Straßenbahn` makes `Straßen` a modifier and `Bahn` a head, each the lighter the more compounds it has.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import exp, log, sqrt
from typing import NamedTuple

from fstmorph.core.analysis import Part
from fstmorph.core.tables import Entry, Table
from fstmorph.core.tags import Tags
from fstmorph.language import Language
from fstmorph.learn.analogy import distinct_forms
from fstmorph.learn.links import Links
from fstmorph.learn.splitting import BOUND, LEAST_PROBABILITY, PARTICLE, SHORTEST_PART, Split, Splitter, Word, spans_of

LEAST_PROBABILITY_IF_LONGER = 2e-8
# By its length, how many compounds let a rarer word serve as a part.
LEAST_COMPOUNDS = {3: 8, 4: 3}
LEAST_COMPOUNDS_OF_TWIN = 3
# A word that looks like a suffix needs a compound for every so many other forms that end in it, up to a limit.
FORMS_PER_COMPOUND = 10
LEAST_COMPOUNDS_OF_SUFFIX = 15
LONGEST_SUFFIX = 5
# New compounds begin with fewer words than they end in, and each that can costs two copies in the automaton.
LEAST_PROBABILITY_OF_MODIFIER = 4e-7
# A word of this probability counts as having one compound more.
PROBABILITY_OF_ONE_COMPOUND = 3e-6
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


def learn_compounding(tables: list[Table], entries: Iterable[Entry], language: Language) -> Compounding:
    probabilities = _probabilities(entries)
    splitter = Splitter(tables, probabilities, language)
    splits = splitter.splits()
    first_counts = Counter(split.first for split in splits.values())
    head_counts = Counter(split.head for split in splits.values())

    def shares(counts: Counter[Word], classes: Iterable[str], rarest: float) -> dict[Word, float]:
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
    first_weights = shares(first_counts, [*settings.modifiers, BOUND], LEAST_PROBABILITY_OF_MODIFIER)
    links = Links((split.first.lemma, split.link) for split in splits.values())
    modifiers = _modifiers(first_weights, links, splitter.irregular_forms)
    modifiers = [modifier for modifier in modifiers if modifier.stem + modifier.link not in particles.bound]
    doubtful = _doubtful_heads(tables, splits, settings.heads)
    parts, heads = {}, {}
    for table in tables:
        word = Word(table.lemma.lower(), table.pos)
        if word in splits:
            parts[table.lemma] = tuple(Part(table.lemma[a:b], a, b) for a, b in spans_of(word, splits))
        elif word in head_weights and word not in doubtful:
            heads[table.lemma, table.pos] = _rounded(head_weights[word] + log(probabilities[word]))
    particle_counts = {word: first_counts[Word(word, PARTICLE)] + 1 for word in particles.words}
    particle_total = sum(particle_counts.values())
    return Compounding(
        parts,
        {pos: _worth_having(modifiers, head_counts, pos) for pos in settings.heads},
        [Modifier(word, "", PREFIX_WEIGHT) for word in settings.prefixes],
        [Modifier(word, "", _rounded(log(particle_total / count))) for word, count in particle_counts.items()],
        heads,
    )


def _doubtful_heads(tables: list[Table], splits: Mapping[Word, Split], classes: Container[str]) -> set[Word]:
    """Words with few compounds that would read other words wrongly or twice.

    The noun `Rufen` would read each `ausrufen` once more, `Ische` would turn `zauberische` into a noun, and the
    adjective `lose` would be the lemma of `zaumlose`.
    """
    lower_case = [table for table in tables if table.lemma.islower()]
    forms = {form for table in lower_case for form in distinct_forms(table)}
    simple = {
        form for table in lower_case if Word(table.lemma, table.pos) not in splits for form in distinct_forms(table)
    }
    endings = Counter(form[-length:] for form in simple for length in range(SHORTEST_PART, LONGEST_SUFFIX + 1))
    # `Wertvolle` is an adjective with a capital, and does not show that the noun `Volle` ends compounds.
    lemmas = {Word(table.lemma, table.pos) for table in lower_case}
    counts = Counter(split.head for word, split in splits.items() if word in lemmas or word.lemma not in forms)
    return {
        word
        for table in tables
        if (word := Word(table.lemma.lower(), table.pos)).pos in classes
        and (
            (word.lemma != table.lemma and word.lemma in forms and counts[word] < LEAST_COMPOUNDS_OF_TWIN)
            or counts[word] < min(endings[word.lemma] // FORMS_PER_COMPOUND, LEAST_COMPOUNDS_OF_SUFFIX)
        )
    }


def _probabilities(entries: Iterable[Entry]) -> dict[Word, float]:
    by_lemma: dict[tuple[str, str], float] = defaultdict(float)
    for lemma, _, tags, weight in entries:
        by_lemma[lemma, tags[0]] += exp(-weight)
    probabilities: dict[Word, float] = defaultdict(float)
    for (lemma, first_feature), probability in by_lemma.items():
        probabilities[Word(lemma.lower(), first_feature.partition(".")[0])] += probability
    return dict(probabilities)


def _can_be_part(word: Word, probabilities: Mapping[Word, float], counts: Counter[Word], rarest: float) -> bool:
    if word.pos == BOUND:
        return True
    length = len(word.lemma)
    common = probabilities[word] >= max(rarest, LEAST_PROBABILITY.get(length, LEAST_PROBABILITY_IF_LONGER))
    return (
        length >= SHORTEST_PART and word.lemma.isalpha() and (common or counts[word] >= LEAST_COMPOUNDS.get(length, 1))
    )


def _modifiers(weights: dict[Word, float], links: Links, irregular: dict[tuple[Word, Tags], str]) -> list[Modifier]:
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


def _worth_having(modifiers: list[Modifier], head_counts: Counter[Word], pos: str) -> list[Modifier]:
    """A part of speech with few compounds gets only the common modifiers."""
    share = (1 + sum(count for head, count in head_counts.items() if head.pos == pos)) / (1 + head_counts.total())
    return [modifier for modifier in modifiers if modifier.weight <= HEAVIEST_MODIFIER + log(share)]


def _rounded(weight: float) -> float:
    return round(weight / STEP) * STEP
