"""The ways to fill each zone of a table, with their probabilities.

The past of `springen` may be `springte, springtest, …`, or with a much smaller probability `sprang, sprangst, …`.
The second would not be among the few best, so it is looked for among the words of a text.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from math import inf, log
from typing import NamedTuple

import numpy as np

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.links import LEMMA, Links
from fstmorph.learn.mrf.phonotactics import Phonotactics, sample_words
from fstmorph.learn.mrf.propagation import probabilities
from fstmorph.learn.mrf.rhymes import Rhymes
from fstmorph.learn.mrf.seams import Seams
from fstmorph.learn.mrf.transducer import IMPOSSIBLE, EditTransducer
from fstmorph.learn.mrf.zones import Zone

MOST_HEADS = 4
# The weight of the transducer, which tables that repeat each other make too sure, and that of an odd run of sounds.
TRANSDUCER, ODDNESS = 0.34, 1.2
# All the weights of a head are multiplied by this, to hold their own against the stray words of a text.
FIRMNESS = 2.0
LEAST = 1e-12
# A form that the transducer does not propose is weighed only if it has this share of the tables' votes.
LEAST_VOTE = 0.01
IMPLIED = 0.5
# A head with this probability need not be in the text itself, if the forms that follow from it are.
CLOSE_RIVAL = 0.01
# In nats: the price of a change from the lemma that no table makes.
UNHEARD = 0.45
# In nats: the price of a zone whose members do not all follow their head.
SPLIT_ZONE = 2.0
# In nats: the price of a form that is spelled like a cell from which all tables keep it apart.
CLASH = 5.0


class Filling(NamedTuple):
    """A form for each member of a zone."""

    forms: tuple[str, ...]
    log_probability: float
    changes_vowel: bool = False

    def marked_down(self, nats: float) -> "Filling":
        return self._replace(log_probability=self.log_probability - nats)


class Vocabulary(NamedTuple):
    """`suggest` takes a lemma and a cell, and gives words of the text with the least probability that each has."""

    count: Callable[[str], int]
    suggest: Callable[[str, Tags], Mapping[str, float]]
    # The log odds that a word with this count is a form that should have about that count.
    evidence: Callable[[int, float], float]


NO_TEXT = Vocabulary(lambda word: 0, lambda lemma, tags: {}, lambda count, expected: 0.0)


class Filler:
    def __init__(self, transducer: EditTransducer, links: Links, seeds: Sequence[Table], lemmas: Iterable[str]) -> None:
        """The seeds and the further lemmas show which runs of sounds the language has."""
        self._transducer = transducer
        self._phonotactics = Phonotactics(sample_words(seeds, lemmas), links.alphabet.vowels)
        self._seams = Seams(seeds, links)
        self._rhymes = Rhymes(links)
        self.links = links
        self._reliability = cache(self._find_reliability)

    def fillings(
        self, zone: Zone, known: Mapping[Tags, str], text: Vocabulary = NO_TEXT, expected: float = 0.0
    ) -> list[Filling]:
        """The likeliest filling given the known cells, and then any others that have a form in the text.

        `expected` is about how often the head should occur.
        """
        lemma = known[LEMMA]
        if zone.head == LEMMA or zone.head in known:
            return [self._filling(zone, lemma, known[zone.head], 0.0)]
        suggested = defaultdict(float, text.suggest(lemma, zone.head))
        implied = self._implied(known, zone.head)
        for form, chance in implied.items():
            suggested[form] += chance
        chances = self._heads(known, zone.head)
        heads = [(form, log(chances.get(form, 0) + suggested[form] + LEAST)) for form in chances | suggested]
        first = self._filling(zone, lemma, *heads[0])

        def tokens(filling: Filling) -> int:
            return sum(map(text.count, set(filling.forms)))

        # With no new vowel, a rival that is rarer than the likeliest form is only a variant of it, as `bauete` is.
        seen = [
            (form, weight)
            for form, weight in heads[1:]
            if form in implied
            or text.count(form) > (0 if self._changes_vowel(lemma, form) else text.count(heads[0][0]))
            or (chances.get(form, 0) > CLOSE_RIVAL and tokens(self._filling(zone, lemma, form, weight)) > tokens(first))
        ]
        seen.sort(key=lambda head: -head[1] - text.evidence(text.count(head[0]), expected + 1))
        fillings = [first]
        for head in seen[:MOST_HEADS]:
            fillings.append(filling := self._filling(zone, lemma, *head, text))
            # The seeds may have had no `gibt` beside `gebt` to show that these cells can go separate ways.
            mixed = [max(pair, key=text.count) for pair in zip(filling.forms[1:], first.forms[1:], strict=True)]
            if tuple(mixed) != filling.forms[1:]:
                fillings.append(Filling((head[0], *mixed), head[1] - SPLIT_ZONE, filling.changes_vowel))
        return fillings

    def table(self, lemma: str, zones: Sequence[Zone]) -> dict[Tags, str]:
        """The likeliest table, with no text. The largest zone goes first, and the others lean towards its class."""
        known, heads = {LEMMA: lemma}, {LEMMA: lemma}
        for zone in sorted(zones[1:], key=lambda zone: -sum(map(len, zone.members))):
            heads[zone.head] = next(iter(self._heads(known, zone.head)))
            if len(known) == 1:
                known = heads.copy()
        return spelled_out(zones, [self._filling(zone, lemma, heads[zone.head], 0.0) for zone in zones])

    def _heads(self, known: Mapping[Tags, str], tags: Tags) -> dict[str, float]:
        """What the transducer and the tables make of the lemma, with probabilities, the likeliest first."""
        lemma = known[LEMMA]
        found = self._transducer.likeliest(lemma, tags)
        precedents = self.links.ballot({LEMMA: lemma}, LEMMA, tags).shares
        forms = list(found | {form: share for form, share in precedents.items() if share >= LEAST_VOTE})
        weights = dict.fromkeys(forms or [lemma], 0.0)
        if len(forms) > 1:
            for form, rhyme in zip(forms, self._rhymes.weigh(known, tags, forms), strict=True):
                edits = log((found.get(form) or self._transducer.probability(lemma, tags, form)) + IMPOSSIBLE)
                weights[form] = TRANSDUCER * edits + rhyme - UNHEARD * (form not in precedents)
        firm = {form: FIRMNESS * weight for form, weight in self._pronounceable(lemma, weights).items()}
        return self._rhymes.in_class(known, tags, probabilities(firm))

    def _pronounceable(self, lemma: str, weights: Mapping[str, float]) -> dict[str, float]:
        """The log weights with odd runs of sounds paid for. An odd form lends its weight to its mended ones."""
        found: dict[str, float] = {}
        for form, weight in weights.items():
            oddness = self._oddness(lemma, form)
            prices = {form: oddness}
            for mended, price in self._seams.mended(lemma, form).items():
                if price < oddness:
                    prices[mended] = price + self._oddness(lemma, mended)
            found |= {new: max(weight - price, found.get(new, -inf)) for new, price in prices.items()}
        return found

    def _oddness(self, lemma: str, form: str) -> float:
        return ODDNESS * self._phonotactics.oddness(lemma, form) + self._seams.oddness(lemma, form)

    def _implied(self, known: Mapping[Tags, str], target: Tags) -> dict[str, float]:
        """What the known cells with a new vowel make of the target, each with how often that has been right."""
        implied: dict[str, float] = {}
        for source, word in known.items():
            if source != LEMMA and self._changes_vowel(known[LEMMA], word):
                form = self.links.follow(source, word, True, target)[0]
                if form and self._changes_vowel(known[LEMMA], form):
                    implied[form] = max(implied.get(form, 0.0), self._reliability(source, target))
        return implied

    def _find_reliability(self, source: Tags, target: Tags) -> float:
        rows = set(np.flatnonzero(self.links.changing(source)).tolist()) & self.links.edges(target).keys()
        wrong = self.links.mistakes(source, target)
        return IMPLIED * ((len(rows - (rows if wrong is None else wrong)) + 0.5) / (len(rows) + 2)) ** 2

    def _changes_vowel(self, lemma: str, form: str) -> bool:
        return self.links.edges_of(lemma, form).changes_vowel

    def _filling(self, zone: Zone, lemma: str, head: str, weight: float, text: Vocabulary = NO_TEXT) -> Filling:
        changes_vowel = self._changes_vowel(lemma, head)
        forms = []
        for tags, *_ in zone.members:
            options = [head] if tags == zone.head else self.links.follow(zone.head, head, changes_vowel, tags)
            # Few tables show how a new stem goes on, so the text has a say.
            form = next(filter(text.count, options[:2] if changes_vowel else ()), options[0])
            if not form:
                found = self._transducer.likeliest(lemma, tags)
                form = max(found, key=found.__getitem__, default=head)
            elif tags != zone.head and self._seams.oddness(lemma, form) and not text.count(form):
                found = self._pronounceable(lemma, {form: 0.0})
                form = max(found, key=found.__getitem__)
            forms.append(form)
        return Filling(tuple(forms), weight, changes_vowel)


def spelled_out(zones: Sequence[Zone], fillings: Sequence[Filling]) -> dict[Tags, str]:
    return {
        tags: form
        for zone, filling in zip(zones, fillings, strict=True)
        for member, form in zip(zone.members, filling.forms, strict=True)
        for tags in member
    }


def without_clashes(
    number: int, zones: Sequence[Zone], fillings: Sequence[list[Filling]], links: Links
) -> list[Filling]:
    """One zone's fillings, marked down where they borrow other zones' words: `steigst` is no past tense."""
    elsewhere = {
        form: member[0]
        for other, zone in enumerate(zones)
        if other != number
        for member, form in zip(zone.members, fillings[other][0].forms, strict=True)
    }
    marked = fillings[number][:1]
    for forms, weight, changes_vowel in fillings[number][1:]:
        clashes = sum(
            form in elsewhere and not links.ever_alike(member[0], elsewhere[form])
            for member, form in zip(zones[number].members, forms, strict=True)
        )
        marked.append(Filling(forms, weight - CLASH * clashes, changes_vowel))
    return marked
