"""A Gibbs sampler for a Dirichlet process mixture of lexemes (after Dreyer and Eisner 2011).

Each token comes from a lexeme, by a Chinese restaurant process, and then from one of its cells. The lexeme's table
spells it. A word that no table has is a lexeme of its own, which must pay for its spelling. So `springen` gains by
taking `sprang`, `sprangst` and `sprangen` for its past, and loses by a `springte` that so common a verb never shows.

All the tokens of a word move together, and so do all the cells of a zone. A sweep costs nothing for each token.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import log

from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.fillings import Filling, spelled_out
from fstmorph.learn.mrf.propagation import probabilities
from fstmorph.learn.mrf.zones import Zone
from fstmorph.learn.text.classes import StemClass
from fstmorph.learn.text.counts import table_evidence
from fstmorph.learn.text.words import Words

# In nats: the price of opening a lexeme that was not listed, beside that of its lemma's spelling.
OPENING = 8.0
FAIR_SHARE = 0.3
CLOSED = -1


@dataclass(eq=False)
class Lexeme:
    """`shares` has each member's share of the tokens, zone by zone. `votes` sum each filling's probability."""

    lemma: str
    pos: str
    zones: Sequence[Zone]
    shares: Sequence[Sequence[float]]
    fillings: list[list[Filling]]
    classes: Sequence[StemClass]
    listed: bool
    is_open: bool = False
    chosen: list[int] = field(default_factory=list)
    votes: list[list[float]] = field(default_factory=list)
    open_votes: float = 0.0
    # For each word, the number of sweeps after which it was this lexeme's.
    owned: dict[str, int] = field(default_factory=lambda: defaultdict(int))

    def best(self) -> list[Filling]:
        return [fillings[votes.index(max(votes))] for fillings, votes in zip(self.fillings, self.votes, strict=True)]

    def table(self) -> dict[Tags, str]:
        return spelled_out(self.zones, self.best())

    def shown(self, seen: Sequence[str]) -> list[Tags]:
        """The cells that have a fair share of a seen word. `zweifelst` is no evidence of the rare subjunctive."""
        members = [
            (member, form, share)
            for zone, filling, shares in zip(self.zones, self.best(), self.shares, strict=True)
            for member, form, share in zip(zone.members, filling.forms, shares, strict=True)
            if form in seen
        ]
        totals = {word: sum(share for _, form, share in members if form == word) for word in seen}
        return [tags for member, form, share in members if share >= FAIR_SHARE * totals[form] for tags in member]


class Sampler:
    def __init__(self, lexemes: Sequence[Lexeme], words: Words, seed: int) -> None:
        """Listed lexemes start open, with their likeliest tables. They are visited in the order given."""
        self._lexemes = lexemes
        self._words = words
        self._chance = random.Random(seed)
        # The open lexemes whose tables have each word. The first has its tokens.
        self._claims: dict[tuple[str, str], list[Lexeme]] = defaultdict(list)
        for lexeme in lexemes:
            lexeme.chosen = [0] * len(lexeme.zones)
            lexeme.votes = [[0.0] * len(fillings) for fillings in lexeme.fillings]
            lexeme.is_open = lexeme.listed
            self._claim(lexeme)

    def sweep(self, counted: bool) -> None:
        for lexeme in self._lexemes:
            if not lexeme.listed or any(len(fillings) > 1 for fillings in lexeme.fillings):
                self._resample(lexeme, counted)
        for (word, _), claimants in self._claims.items():
            if len(claimants) > 1:
                self._reassign(word, claimants)
            if claimants and counted:
                claimants[0].owned[word] += 1

    def _resample(self, lexeme: Lexeme, counted: bool) -> None:
        """Draws a table for each stem class, and then chooses among those and, if it was not listed, having none."""
        had = self._release(lexeme)
        varies = any(filling.changes_vowel for fillings in lexeme.fillings for filling in fillings)
        fit = cache(lambda _: self._fit(lexeme, had))
        drawn, weights = [], {}
        for number, stem_class in enumerate(lexeme.classes[: 1 + varies]):
            weights[number] = self._draw_table(lexeme, stem_class, lambda: fit(tuple(lexeme.chosen)))
            drawn.append(lexeme.chosen.copy())
        chances = probabilities(weights)
        lexeme.chosen = drawn[self._draw(chances)]
        for number, chance in chances.items() if counted else ():
            for votes, chosen in zip(lexeme.votes, drawn[number], strict=True):
                votes[chosen] += chance
        if not lexeme.listed:
            price = OPENING + self._words.surprise(lexeme.lemma)
            chances = probabilities({CLOSED: price} | weights)
            lexeme.is_open = self._draw(chances) != CLOSED
            lexeme.open_votes += counted * (1 - chances.get(CLOSED, 0.0))
        self._claim(lexeme, had)

    def _draw_table(self, lexeme: Lexeme, stem_class: StemClass, fit: Callable[[], float]) -> float:
        """Each zone in turn, given the others. Gives the log of the table's weight over its chance of being drawn."""
        weight = stem_class.log_probability
        for zone, (fillings, odds) in enumerate(zip(lexeme.fillings, stem_class.odds, strict=True)):
            priors = [filling.log_probability + odds[filling.changes_vowel] for filling in fillings]
            if len(fillings) > 1:
                weights = {}
                for lexeme.chosen[zone], prior in enumerate(priors):
                    weights[lexeme.chosen[zone]] = prior + fit()
                chances = probabilities(weights)
                lexeme.chosen[zone] = self._draw(chances)
                weight -= log(chances[lexeme.chosen[zone]])
            weight += priors[lexeme.chosen[zone]]
        return weight + fit()

    def _reassign(self, word: str, claimants: list[Lexeme]) -> None:
        """Which of the lexemes that can spell the word has its tokens."""
        weights = {}
        for number, lexeme in enumerate(claimants):
            others = {form for form in self._forms(lexeme) if self._claimants(lexeme, form)[0] is lexeme} - {word}
            weights[number] = self._counts_fit(lexeme, others | {word}) - self._counts_fit(lexeme, others)
        claimants.insert(0, claimants.pop(self._draw(probabilities(weights))))

    def _fit(self, lexeme: Lexeme, had: set[str]) -> float:
        """The log likelihood of the text with a released lexeme's table, against that without the lexeme."""
        spellings, saved = [], 0.0
        for form, share in self._shares(lexeme).items():
            count = self._words.count(lexeme.pos, form)
            free = count > 0 and not self._claimants(lexeme, form)
            spellings.append((count, share, free or form in had))
            saved += self._words.surprise(form) if free else 0
        return table_evidence(spellings) + saved

    def _counts_fit(self, lexeme: Lexeme, owned: set[str]) -> float:
        """The same for the counts alone, if these words are the lexeme's."""
        shares = self._shares(lexeme).items()
        return table_evidence([(self._words.count(lexeme.pos, form), share, form in owned) for form, share in shares])

    def _shares(self, lexeme: Lexeme) -> dict[str, float]:
        """Each spelling in its table, with the summed share of its cells."""
        found: dict[str, float] = {}
        for fillings, chosen, shares in zip(lexeme.fillings, lexeme.chosen, lexeme.shares, strict=True):
            for form, share in zip(fillings[chosen].forms, shares, strict=True):
                found[form] = found.get(form, 0.0) + share
        return found

    def _forms(self, lexeme: Lexeme) -> list[str]:
        """Those that the text has."""
        return [form for form in self._shares(lexeme) if self._words.count(lexeme.pos, form)]

    def _claimants(self, lexeme: Lexeme, form: str) -> list[Lexeme]:
        return self._claims[self._words.kind(lexeme.pos, form)]

    def _claim(self, lexeme: Lexeme, had: Iterable[str] = ()) -> None:
        for form in self._forms(lexeme) if lexeme.is_open else ():
            claimants = self._claimants(lexeme, form)
            claimants.insert(0 if form in had else len(claimants), lexeme)

    def _release(self, lexeme: Lexeme) -> set[str]:
        """Withdraws its claims, and gives the words whose tokens it had."""
        had = set()
        for form in self._forms(lexeme) if lexeme.is_open else ():
            claimants = self._claimants(lexeme, form)
            if claimants[0] is lexeme:
                had.add(form)
            claimants.remove(lexeme)
        return had

    def _draw(self, chances: Mapping[int, float]) -> int:
        return self._chance.choices(list(chances), list(chances.values()))[0]
