"""The open lexicon: words built from listed ones, as in `Straße·n·bahn·linie`, `raus·nehmen` and `E-Mail-Adresse`.

As in lexc, there are named sub-lexicons whose entries say which comes next. All go through the builder of minimal
automata together, each entry between the names of its own sub-lexicon and the next, so that they share their endings.
The names are then turned into arcs.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from fstmorph.compiler.graph import without_empty_arcs
from fstmorph.compiler.lexicon import entry_pairs, lightest_by_form, swapped
from fstmorph.compiler.minimal import Pair, StandIns, minimal_transducer
from fstmorph.core.fst import Fst
from fstmorph.core.letters import capitalised
from fstmorph.core.symbols import EPSILON, IDENTITY, PART_END, PART_START
from fstmorph.core.tables import Entry
from fstmorph.core.tags import Tags, parse_tags
from fstmorph.language import Language
from fstmorph.learn.compounds import Compounding, Modifier
from fstmorph.learn.syncretism import condensed

# Placeholders for what is copied as it stands, which spelling rules must not see. `spelled_out` replaces them.
ANY_LETTER, HYPHEN = "any letter", "any hyphen"
# The stock tools follow every path, and each `Stau·becken` or `Staub·ecken` doubles them. So only this many
# modifiers are looked up. Whatever follows them, up to the head, is one part.
MOST_MODIFIERS = 9
WEIGHT_OF_ANY_LETTER = 3.0
WEIGHT_OF_HYPHEN = 4.0
HOMOGRAPH_MARGIN = 1.5
MOST_READINGS = 5

_START, _AFTER_HYPHEN, _IN_HYPHENATED, _AFTER_PARTICLE = "start", "after hyphen", "in hyphenated", "after particle"
_OWN, _NEXT = "lexicon ", "continue in "


def compile_built(
    compounding: Compounding, listed: Iterable[Entry], derived: Iterable[Entry], language: Language, generating: bool
) -> Fst:
    """Form to analysis, or the other way if `generating`. The `derived` entries are words as they stand."""
    lexicons = _Lexicons(generating)
    heads = _heads(compounding, listed)
    if not generating:
        heads.update({pos: _leading(entries, language.words.inherent.get(pos, ())) for pos, entries in heads.items()})
    lexicons.add_words(_START, derived)
    for pos in language.compounds.heads:
        _add_compounds(lexicons, compounding, heads[pos], pos, pos in language.compounds.hyphenated)
    for pos in language.compounds.hyphenated:
        lexicons.add(_AFTER_HYPHEN, [], f"{pos} word")
        lexicons.add_words(f"{pos} word", heads[pos])
    if language.compounds.hyphenated:
        lexicons.add(_START, [ANY_LETTER], _IN_HYPHENATED, WEIGHT_OF_HYPHEN)
        lexicons.add(_IN_HYPHENATED, [ANY_LETTER], _IN_HYPHENATED)
        for following in (_IN_HYPHENATED, _AFTER_HYPHEN):
            lexicons.add(_IN_HYPHENATED, [HYPHEN, PART_START], following)
    lexicons.add_modifiers(_START, compounding.particles, _AFTER_PARTICLE)
    lexicons.add_words(_AFTER_PARTICLE, _after_particle(heads[language.particles.pos], language))
    return lexicons.compile()


class _Lexicons:
    def __init__(self, generating: bool) -> None:
        self._generating = generating
        self._stand_ins = StandIns()
        self._pairs: list[Iterable[Pair]] = []

    def add(self, lexicon: str, symbols: Iterable[str], following: str, weight: float = 0.0) -> None:
        """An entry that copies its symbols."""
        names = [_OWN + lexicon, *symbols, _NEXT + following]
        text = "".join(name if len(name) == 1 else self._stand_ins(name) for name in names)
        self._pairs.append([(text, text, weight)])

    def add_modifiers(self, lexicon: str, modifiers: Iterable[Modifier], following: str) -> None:
        for stem, link, weight in modifiers:
            self.add(lexicon, [*stem, *([PART_END, *link] if link else []), PART_START], following, weight)

    def add_words(self, lexicon: str, entries: Iterable[Entry]) -> None:
        name = self._stand_ins(_OWN + lexicon)
        pairs = entry_pairs(entries, self._stand_ins)
        self._pairs.append(
            (name + reads, name + writes, weight)
            for reads, writes, weight in (swapped(pairs) if self._generating else pairs)
        )

    def compile(self) -> Fst:
        fst = minimal_transducer(chain.from_iterable(self._pairs), self._stand_ins)
        return without_empty_arcs(_connected(fst))


def spelled_out(fst: Fst) -> Fst:
    """Give ANY_LETTER an arc for each letter but the hyphen, and one for all unknown ones."""
    fst = fst.renamed([{ANY_LETTER: IDENTITY, HYPHEN: "-"}.get(name, name) for name in fst.symbols])
    letters = [number for number, name in enumerate(fst.symbols) if len(name) == 1 and name != "-"]
    wild = fst.arcs[np.array([name == IDENTITY for name in fst.symbols])[fst.arcs["input"]]]
    copies = np.repeat(wild, len(letters))
    copies["input"] = copies["output"] = np.tile(letters, len(wild))
    return replace(fst, arcs=np.concatenate([fst.arcs, copies]))


def _heads(compounding: Compounding, listed: Iterable[Entry]) -> dict[str, list[Entry]]:
    heads = defaultdict(list)
    for lemma, form, tags, weight in listed:
        pos = tags[0].partition(".")[0]
        if (shift := compounding.heads.get((lemma, pos))) is not None and form.isalpha():
            heads[pos].append(Entry(lemma, form, tags, max(weight + shift, 0)))
    return heads


def _leading(heads: list[Entry], inherent: Tags) -> list[Entry]:
    """Few readings for each form: none of a far rarer homograph such as `die Hut`, and long lists condensed."""

    def lexeme_and_form(entry: Entry) -> tuple[str, ...]:
        return entry.lemma, entry.form, *(feature for feature in inherent if feature in entry.tags)

    lightest = lightest_by_form(heads)
    close = {lexeme_and_form(entry) for entry in heads if entry.weight <= lightest[entry.form] + HOMOGRAPH_MARGIN}
    return list(condensed([entry for entry in heads if lexeme_and_form(entry) in close], MOST_READINGS))


def _add_compounds(lexicons: _Lexicons, compounding: Compounding, heads: list[Entry], pos: str, hyphens: bool) -> None:
    """The lemma has the case of the head, `Rotwein` but `weinrot`, so each part of speech has its own modifiers."""
    has_capital = 2 * sum(head.lemma[0].isupper() for head in heads) > len(heads)
    first, seam, modifier, head, rest = (f"{pos} {place}" for place in ("first", "seam", "modifier", "head", "rest"))
    taken = {stem + link for stem, link, _ in compounding.modifiers[pos]}
    # Participles take any particle, but a noun that did would read `ausrufen` as `Aus·rufen`.
    prefixes = {prefix.stem: prefix for prefix in ([] if has_capital else compounding.particles) + compounding.prefixes}
    firsts = compounding.modifiers[pos] + [prefix for stem, prefix in prefixes.items() if stem not in taken]
    if has_capital:
        firsts = [modifier._replace(stem=capitalised(modifier.stem)) for modifier in firsts]
    # In a sub-lexicon of their own, these share all but their first letter with the later modifiers.
    lexicons.add_modifiers(first, firsts, seam)
    for lexicon in [_START, _AFTER_HYPHEN][: 1 + hyphens]:
        lexicons.add(lexicon, [], first)

    lexicons.add(seam, [], head)
    lexicons.add(seam, ["@D.PARTS@", "@P.PARTS.2@"], modifier)
    # The first flag spares most words the test of each count.
    for count in range(2, MOST_MODIFIERS):
        lexicons.add(seam, ["@R.PARTS@", f"@R.PARTS.{count}@", f"@P.PARTS.{count + 1}@"], modifier)
    lexicons.add(seam, ["@R.PARTS@", f"@R.PARTS.{MOST_MODIFIERS}@"], rest)
    lexicons.add(rest, [ANY_LETTER], rest, WEIGHT_OF_ANY_LETTER)
    lexicons.add(rest, [ANY_LETTER, PART_START], head, WEIGHT_OF_ANY_LETTER)
    lexicons.add_modifiers(modifier, compounding.modifiers[pos], seam)
    inner = (entry for entry in heads if entry.lemma[1:].islower())
    lexicons.add_words(head, (Entry(lemma.lower(), form.lower(), tags, weight) for lemma, form, tags, weight in inner))


def _after_particle(verbs: list[Entry], language: Language) -> Iterator[Entry]:
    """`raus` takes `nahm` and `zunehmen`, but no imperative."""
    particles = language.particles
    infixes = [(parse_tags(cell), infix) for cell, infix in particles.infixes.items()]
    for entry in verbs:
        if set(entry.tags).isdisjoint(particles.without) and all(entry.tags != cell for cell, _ in infixes):
            yield entry
            for cell, infix in infixes:
                if entry.tags == cell[:-1]:
                    yield Entry(entry.lemma, infix + entry.form, cell, entry.weight + 1)


def _connected(fst: Fst) -> Fst:
    """Lead each arc that names the next sub-lexicon to that sub-lexicon, and begin in the first."""
    arcs = fst.arcs.copy()
    entrances = {fst.symbols[arc["input"]].removeprefix(_OWN): arc for arc in arcs[arcs["source"] == 0]}
    kept = arcs["source"] != 0
    for number, name in enumerate(fst.symbols):
        if name.startswith(_NEXT):
            leaving = arcs["input"] == number
            if (entrance := entrances.get(name.removeprefix(_NEXT))) is None:
                kept &= ~leaving
                continue
            arcs["target"][leaving] = entrance["target"]
            arcs["weight"][leaving] += entrance["weight"]
    first = arcs[:0]
    if _START in entrances:
        first = arcs[kept & (arcs["source"] == entrances[_START]["target"])]
        first["source"] = 0
        first["weight"] += entrances[_START]["weight"]
    names = [EPSILON if name.startswith((_OWN, _NEXT)) else name for name in fst.symbols]
    return replace(fst, arcs=np.concatenate([arcs[kept], first])).renamed(names)
