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

from fstmorph.compiler.lexicon import entry_pairs, swapped
from fstmorph.compiler.minimal import Pair, StandIns, minimal_transducer
from fstmorph.core.fst import Fst
from fstmorph.core.symbols import EPSILON, IDENTITY, PART_END, PART_START
from fstmorph.core.tables import Entry
from fstmorph.core.tags import parse_tags
from fstmorph.language import Language
from fstmorph.learn.analogy import capitalised
from fstmorph.learn.compounds import Compounding, Modifier

HYPHEN = "-"
# The stock tools follow every path, and each `Stau·becken` or `Staub·ecken` doubles them. So only this many
# modifiers are looked up. Whatever follows them, up to the head, is one part.
MOST_MODIFIERS = 9
WEIGHT_OF_ANY_LETTER = 3.0
WEIGHT_OF_HYPHEN = 4.0

_START, _AFTER_HYPHEN, _IN_HYPHENATED, _AFTER_PARTICLE = "start", "after hyphen", "in hyphenated", "after particle"
_OWN, _NEXT = "lexicon ", "continue in "


def compile_built(
    compounding: Compounding, listed: Iterable[Entry], derived: Iterable[Entry], language: Language, generating: bool
) -> Fst:
    """Form to analysis, or the other way if `generating`. The `derived` entries are words as they stand."""
    lexicons = _Lexicons(generating)
    heads = _heads(compounding, listed)
    lexicons.add_words(_START, derived)
    for pos in language.compounds.heads:
        _add_compounds(lexicons, compounding, heads[pos], pos, pos in language.compounds.hyphenated)
    for pos in language.compounds.hyphenated:
        lexicons.add_words(_AFTER_HYPHEN, heads[pos])
    if language.compounds.hyphenated:
        lexicons.add(_START, [lexicons.any_letter], _IN_HYPHENATED, WEIGHT_OF_HYPHEN)
        lexicons.add(_IN_HYPHENATED, [lexicons.any_letter], _IN_HYPHENATED)
        for following in (_IN_HYPHENATED, _AFTER_HYPHEN):
            lexicons.add(_IN_HYPHENATED, [PART_END, HYPHEN, PART_START], following)
    lexicons.add_modifiers(_START, compounding.particles, _AFTER_PARTICLE)
    lexicons.add_words(_AFTER_PARTICLE, _after_particle(heads[language.particles.pos], language))
    return lexicons.compile()


class _Lexicons:
    any_letter = "any letter"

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
        return _connected(_with_any_letter(fst, self.any_letter))


def _heads(compounding: Compounding, listed: Iterable[Entry]) -> dict[str, list[Entry]]:
    heads = defaultdict(list)
    for lemma, form, tags, weight in listed:
        pos = tags[0].partition(".")[0]
        if (shift := compounding.heads.get((lemma, pos))) is not None and form.isalpha():
            heads[pos].append(Entry(lemma, form, tags, max(weight + shift, 0)))
    return heads


def _add_compounds(lexicons: _Lexicons, compounding: Compounding, heads: list[Entry], pos: str, hyphens: bool) -> None:
    """The lemma has the case of the head, `Rotwein` but `weinrot`, so each part of speech has its own modifiers."""
    has_capital = 2 * sum(head.lemma[0].isupper() for head in heads) > len(heads)
    seam, modifier, head, rest = (f"{pos} {place}" for place in ("seam", "modifier", "head", "rest"))
    taken = {stem + link for stem, link, _ in compounding.modifiers}
    firsts = compounding.modifiers + [prefix for prefix in compounding.prefixes if prefix.stem not in taken]
    if has_capital:
        firsts = [first._replace(stem=capitalised(first.stem)) for first in firsts]
    for lexicon in [_START, _AFTER_HYPHEN][: 1 + hyphens]:
        lexicons.add_modifiers(lexicon, firsts, seam)

    lexicons.add(seam, [], head)
    lexicons.add(seam, ["@D.PARTS@", "@P.PARTS.2@"], modifier)
    for count in range(2, MOST_MODIFIERS):
        lexicons.add(seam, [f"@R.PARTS.{count}@", f"@P.PARTS.{count + 1}@"], modifier)
    lexicons.add(seam, [f"@R.PARTS.{MOST_MODIFIERS}@"], rest)
    lexicons.add(rest, [lexicons.any_letter], rest, WEIGHT_OF_ANY_LETTER)
    lexicons.add(rest, [lexicons.any_letter, PART_START], head, WEIGHT_OF_ANY_LETTER)
    lexicons.add_modifiers(modifier, compounding.modifiers, seam)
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


def _with_any_letter(fst: Fst, name: str) -> Fst:
    """Spell out the arcs of that name: one for each letter but the hyphen, and one for all unknown ones."""
    if name not in fst.symbols:
        return fst
    number = fst.symbols.index(name)
    letters = [i for i, symbol in enumerate(fst.symbols) if len(symbol) == 1 and symbol != HYPHEN]
    wild = fst.arcs[fst.arcs["input"] == number]
    copies = np.repeat(wild, len(letters))
    copies["input"] = copies["output"] = np.tile(letters, len(wild))
    symbols = tuple(IDENTITY if symbol == name else symbol for symbol in fst.symbols)
    return Fst(symbols, np.concatenate([fst.arcs, copies]), fst.finals)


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
