"""The listed words as UniMorph rows: `Haus⇥Häusern⇥N;NEUT;DAT;PL`."""

from collections.abc import Iterator
from functools import cache

from fstmorph.compiler.paths import all_words
from fstmorph.core.cell_order import cell_order
from fstmorph.core.tags import Tags, format_tags
from fstmorph.exports.tiers import listed_words
from fstmorph.progress import counted
from fstmorph.runtime.analyser import Analyser


def unimorph(model: Analyser) -> Iterator[str]:
    """Each lemma's rows, in the order of a grammar. Of the forms of one cell, the preferred one is first."""

    @cache
    def cell(symbols: Tags) -> tuple[tuple, str]:
        tags = tuple(symbol.removeprefix("+") for symbol in symbols)
        return cell_order(tags), format_tags(tags)

    for entries in counted(all_words(listed_words(model)), "Writing tables"):
        rows = sorted([(cell(tags), weight, form) for _, form, tags, weight in entries if tags])
        yield "".join(dict.fromkeys([f"{entries[0].lemma}\t{form}\t{tags}\n" for (_, tags), _, form in rows]))
