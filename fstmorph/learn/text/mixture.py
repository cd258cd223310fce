"""Monte Carlo EM: the sampler places words in tables, and the factors learn from what it placed.

In the first round `springen` takes `sprang` and `gesprungen` from the text. In the second, the factors have learned
from that, so `entspringen` gets `entsprang` though the text lacks it, and `sprang` vouches for `spränge`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import log
from typing import NamedTuple

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.factors import examples_of, train_transducers
from fstmorph.learn.mrf.fillings import Filler, Filling, Vocabulary, without_clashes
from fstmorph.learn.mrf.links import LEMMA, Links
from fstmorph.learn.mrf.transducer import learn_alphabet
from fstmorph.learn.mrf.zones import Kind, Zone, find_zones
from fstmorph.learn.text.apophony import Apophony
from fstmorph.learn.text.classes import StemClass, find_classes
from fstmorph.learn.text.counts import word_evidence
from fstmorph.learn.text.proposals import propose_lemmas
from fstmorph.learn.text.sampler import Lexeme, Sampler
from fstmorph.learn.text.words import Words
from fstmorph.progress import counted

ROUNDS = 2
BURN_IN, SWEEPS = 1, 3
# So many lexemes are proposed if they have up to the second number of cells, and fewer if they have more.
MOST_PROPOSALS, USUAL_CELLS = 3000, 30
MOST_FORMS = 4000
MOST_IN_LINKS = 250
# A table teaches the factors only if the text has this share of its spellings.
WELL_SEEN = 0.35
# In nats: the price of an irregular form that is some other lemma's regular one.
TRESPASS = 5.0
# A regular form with this share of its expected count blocks its rivals by so many nats.
WELL_ATTESTED, BLOCKED = 0.25, 10.0
SHARE_ITERATIONS = 10
# Where cells are always spelled alike, the text can't tell their shares. The unmarked one is taken to be commoner.
UNMARKED, UNMARKED_ODDS = frozenset({"3", "SG", "IND", "NOM"}), 2.5


class Found(NamedTuple):
    """A lexeme after a round. `kind` numbers its Kind, and `seen` are the words of the text that it was given."""

    lemma: str
    kind: int
    listed: bool
    forms: dict[Tags, str]
    seen: list[str]
    # The seen cells that have enough of their word's tokens for the word to be evidence of them.
    shown: list[Tags]
    # Whether the text overruled a prediction.
    corrected: bool = False


class Mixture:
    def __init__(self, seeds: Sequence[Table], kinds: Sequence[Kind], words: Words) -> None:
        self._seeds, self._kinds, self._words = seeds, kinds, words
        self._seed_links = Links(seeds, learn_alphabet(examples_of(seeds)))
        self._apophony = Apophony(words.counts, self._seed_links)

    def start(self, listed: Iterable[tuple[str, int]]) -> list[Found]:
        """The listed lemmas, each with the number of its kind, and those that the text suggests."""
        found = [Found(lemma, kind, True, {}, [], []) for lemma, kind in listed]
        taken = {(entry.lemma, self._kinds[entry.kind].pos) for entry in found}
        taken |= {(table.lemma, table.pos) for table in self._seeds}
        for number, kind in enumerate(self._kinds):
            most = MOST_PROPOSALS * len(kind.lemmas) // len(self._seeds)
            most = min(most, most * USUAL_CELLS // len(kind.cells))
            lemmas = propose_lemmas(self._seeds_of(kind), self._words, most)
            found += [Found(lemma, number, False, {}, [], []) for lemma in lemmas if (lemma, kind.pos) not in taken]
        return found

    def round(self, before: Sequence[Found], number: int) -> list[Found]:
        """It depends on nothing but its arguments, so a build can resume after any round."""
        tables = self.teaching_tables(before)
        (transducer,) = train_transducers(examples_of(tables)[:MOST_FORMS], most=1)
        links = Links(tables[: max(len(self._seeds), MOST_IN_LINKS)], transducer.alphabet)
        filler = Filler(transducer, links, self._seeds, (entry.lemma for entry in before if entry.listed))
        self._apophony.learn_from(tables)
        shares = self._cell_shares(tables)
        layouts = [find_zones(kind.cells, self._seed_links, shares) for kind in self._kinds]
        classes = [find_classes(zones, self._seed_links) for zones in layouts]
        lexemes = [
            self._lexeme(entry, layouts[entry.kind], classes[entry.kind], shares, filler)
            for entry in counted(before, "Predicting tables")
        ]
        _protect_regular_forms(lexemes)
        # Frequent lexemes choose first, so that `sehen` has `sah` before `säen` can want it.
        order = sorted(lexemes, key=lambda lexeme: (not lexeme.listed, -self._strength(lexeme)))
        sampler = Sampler([*(self._fixed(table, shares) for table in self._seeds), *order], self._words, number)
        for sweep in counted(range(BURN_IN + SWEEPS), "Sampling"):
            sampler.sweep(counted=sweep >= BURN_IN)
        after = []
        for entry, lexeme in zip(before, lexemes, strict=True):
            if lexeme.listed or 2 * lexeme.open_votes > SWEEPS:
                forms = lexeme.table()
                seen = [form for form in dict.fromkeys(forms.values()) if 2 * lexeme.owned.get(form, 0) >= SWEEPS]
                forms = {tags: forms[tags] for tags in self._kinds[entry.kind].cells}
                corrected = lexeme.best() != [fillings[0] for fillings in lexeme.fillings]
                after.append(entry._replace(forms=forms, seen=seen, shown=lexeme.shown(seen), corrected=corrected))
        return after

    def teaching_tables(self, found: Sequence[Found]) -> list[Table]:
        """The seeds, and then the lexemes that the text shows most of."""
        shown = [entry for entry in found if entry.seen and len(entry.seen) >= WELL_SEEN * len({*entry.forms.values()})]
        shown.sort(key=lambda entry: (not entry.listed, -len(entry.seen)))
        return [*self._seeds, *map(self._lesson, shown)]

    def _lesson(self, entry: Found) -> Table:
        """The seen cells of a lexeme that was corrected or has a new vowel, and all the cells of any other.

        The subjunctive `verlöre` shows in a text, while `agierte` hides behind the indicative. Seen cells alone would
        teach that all subjunctives change their vowel.
        """
        edges_of = partial(self._seed_links.edges_of, entry.lemma)
        irregular = entry.corrected or any(edges_of(form).changes_vowel for form in entry.seen)
        return Table(entry.lemma, {tags: (entry.forms[tags],) for tags in (entry.shown if irregular else entry.forms)})

    def _seeds_of(self, kind: Kind) -> list[Table]:
        lemmas = set(kind.lemmas)
        return [table for table in self._seeds if table.pos == kind.pos and table.lemma in lemmas]

    def _lexeme(
        self, entry: Found, zones: list[Zone], classes: list[StemClass], shares: Mapping[Tags, float], filler: Filler
    ) -> Lexeme:
        pos = self._kinds[entry.kind].pos
        text = Vocabulary(partial(self._words.count, pos), self._apophony.forms, word_evidence)
        by_member = [[sum(shares[tags] for tags in member) for member in zone.members] for zone in zones]
        fillings = [filler.fillings(zones[0], {LEMMA: entry.lemma}, text)]
        tokens = sum(map(text.count, {entry.lemma, *fillings[0][0].forms})) / max(sum(by_member[0]), 0.2)
        seen = {tags: entry.forms[tags] for tags in entry.shown}
        for zone, member_shares in zip(zones[1:], by_member[1:], strict=True):
            others = {other.head: seen[other.head] for other in zones if other is not zone and other.head in seen}
            expected = tokens * member_shares[0]
            first, *rivals = filler.fillings(zone, {LEMMA: entry.lemma} | others, text, expected)
            # `brauchte` is about as common as a past should be, and no cell of the lemma's zone explains that.
            if text.count(first.forms[0]) > WELL_ATTESTED * expected + 1 and first.forms[0] not in fillings[0][0].forms:
                rivals = [rival.marked_down(BLOCKED) for rival in rivals]
            fillings.append([first, *rivals])
        fillings = [without_clashes(n, zones, fillings, filler.links) for n in range(len(zones))]
        return Lexeme(entry.lemma, pos, zones, by_member, fillings, classes, entry.listed)

    def _fixed(self, table: Table, shares: Mapping[Tags, float]) -> Lexeme:
        forms = [(tags, form) for tags, variants in table.cells.items() for form in variants]
        zone = Zone(LEMMA, [[tags] for tags, _ in forms])
        filling = Filling(tuple(form for _, form in forms), 0.0)
        return Lexeme(table.lemma, table.pos, [zone], [[shares[tags] for tags, _ in forms]], [[filling]], [], True)

    def _strength(self, lexeme: Lexeme) -> float:
        forms = {form for fillings in lexeme.fillings for form in fillings[0].forms}
        return sum(log(1 + self._words.count(lexeme.pos, form)) for form in sorted(forms))

    def _cell_shares(self, tables: Sequence[Table]) -> dict[Tags, float]:
        """Each cell's share of the tokens of its part of speech, by EM, as one word may fill several cells."""
        kinds = {tags: table.pos for table in tables for tags in table.cells}
        # Each table counts as one, or the auxiliaries would decide.
        masses: dict[tuple[Tags, ...], float] = defaultdict(float)
        for table in tables:
            cells: dict[str, list[Tags]] = {}
            for tags, forms in table.cells.items():
                cells.setdefault(forms[0], []).append(tags)
            total = sum(self._words.count(table.pos, form) for form in cells) + 5
            for form, filled in cells.items():
                masses[tuple(filled)] += self._words.count(table.pos, form) / total
        shares = {tags: UNMARKED_ODDS ** len(UNMARKED.intersection(tags)) for tags in kinds}
        for _ in range(SHARE_ITERATIONS):
            counts = dict.fromkeys(kinds, 0.02)
            for group, mass in masses.items():
                whole = sum(shares[tags] for tags in group)
                for tags in group:
                    counts[tags] += mass * shares[tags] / whole
            totals = {
                pos: sum(count for tags, count in counts.items() if kinds[tags] == pos) for pos in {*kinds.values()}
            }
            shares = {tags: count / totals[kinds[tags]] for tags, count in counts.items()}
        return shares


def _protect_regular_forms(lexemes: Sequence[Lexeme]) -> None:
    """Otherwise `brechen` may take `braucht` before `brauchen` has been opened."""
    regular: dict[str, set[str]] = defaultdict(set)
    for lexeme in lexemes:
        for fillings in lexeme.fillings:
            for form in fillings[0].forms:
                regular[form].add(lexeme.lemma)
    for lexeme in lexemes:
        for fillings in lexeme.fillings:
            for number, filling in enumerate(fillings):
                if lexeme.lemma not in regular.get(filling.forms[0] if number else "", {lexeme.lemma}):
                    fillings[number] = filling.marked_down(TRESPASS)
