"""Compiles listed words: `Häusern` to `Haus+N+NEUT+DAT+PL`, or the other way."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from fstmorph.compiler.minimal import StandIns, minimal_transducer
from fstmorph.core.analysis import Part
from fstmorph.core.fst import Fst
from fstmorph.core.symbols import PART_END, PART_START
from fstmorph.core.tables import Entry
from fstmorph.core.tags import Tags, feature_symbol


def compile_lexicon(entries: Iterable[Entry], parts: Mapping[str, tuple[Part, ...]] | None = None) -> Fst:
    """Form to analysis. The lemmas in `parts` are compounds, and their forms get seams."""
    stand_ins = StandIns()
    if parts:
        entries = _with_seams(entries, parts, stand_ins)
    return minimal_transducer(_pairs(entries, stand_ins), stand_ins)


def compile_generator(entries: Iterable[Entry]) -> Fst:
    """Analysis to form. Unlike the inverse of the lexicon, it reads the whole analysis before it writes an ending."""
    stand_ins = StandIns()
    pairs = ((analysis, form, weight) for form, analysis, weight in _pairs(entries, stand_ins))
    return minimal_transducer(pairs, stand_ins)


def _pairs(entries: Iterable[Entry], stand_ins: StandIns) -> Iterator[tuple[str, str, float]]:
    @cache
    def spell(tags: Tags) -> str:
        return "".join(stand_ins(feature_symbol(feature)) for feature in tags)

    return ((form, lemma + spell(tags), weight) for lemma, form, tags, weight in entries)


def _with_seams(
    entries: Iterable[Entry], parts: Mapping[str, tuple[Part, ...]], stand_ins: StandIns
) -> Iterator[Entry]:
    @cache
    def modifiers(lemma: str) -> tuple[str, str]:
        """All before the last part, plain and with seams."""
        seamed = ""
        for part, following in zip(parts[lemma], parts[lemma][1:], strict=False):
            link = lemma[part.end : following.start]
            seamed += part.text + (stand_ins(PART_END) + link if link else "") + stand_ins(PART_START)
        return lemma[: parts[lemma][-1].start], seamed

    for entry in entries:
        lemma, form, tags, weight = entry
        if lemma in parts:
            plain, seamed = modifiers(lemma)
            if form.startswith(plain):
                entry = Entry(seamed + lemma[len(plain) :], seamed + form[len(plain) :], tags, weight)
        yield entry
