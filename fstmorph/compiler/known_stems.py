"""Reads a known stem with affixes that it was not seen with: `jumping` as a form of the listed `jump`.

    ge:-   s a g   -:en   t:-   -:+ge- -:+-t
    prefix  stem, which writes its lemma   suffix   tags

Stems whose lemmas have one pattern share their suffixes. A flag carries the prefix to there, past the stems.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from fstmorph.compiler.first_letter import in_either_case
from fstmorph.compiler.minimal import StandIns, minimal_transducer
from fstmorph.core.fst import Fst, FstBuilder
from fstmorph.core.patterns import Pattern
from fstmorph.core.symbols import EPSILON
from fstmorph.core.tags import Tags, feature_symbol


class Stem(NamedTuple):
    """`kind` is the pattern of the lemma."""

    text: str
    lemma: str
    kind: Pattern
    weight: float


class Affixing(NamedTuple):
    pattern: Pattern
    tags: Tags
    weight: float


def compile_known_stems(stems: Iterable[Stem], affixings: Mapping[Pattern, list[Affixing]]) -> Fst:
    """`affixings` says what each kind of stem takes."""
    stand_ins = StandIns()
    exits = {kind: f"@kind {number}@" for number, kind in enumerate(affixings)}
    pairs = ((text, lemma + stand_ins(exits[kind]), weight) for text, lemma, kind, weight in stems if kind in exits)
    middle = in_either_case(minimal_transducer(pairs, stand_ins))

    builder = FstBuilder()
    before_stem, end = builder.add_state(), builder.add_state()
    builder.set_final(end)
    prefixes = dict.fromkeys(affixing.pattern.prefix for found in affixings.values() for affixing in found)
    flags = {prefix: f"PREFIX.{number}@" for number, prefix in enumerate(prefixes, 1)}
    for prefix, flag in flags.items():
        builder.add_path(0, before_stem, [*prefix, f"@P.{flag}"], [*[EPSILON] * len(prefix), f"@P.{flag}"])
    entries = {exits[kind]: _add_suffixes(builder, found, flags, end) for kind, found in affixings.items()}
    edges = builder.build()

    # The stems' start becomes the state after the prefixes, and the arc that writes a kind leads to its suffixes.
    both = edges.beside(middle)
    arcs = both.arcs
    arcs["source"][arcs["source"] == edges.state_count] = before_stem
    entry = np.array([entries.get(symbol, -1) for symbol in both.symbols])[arcs["output"]]
    arcs["target"][entry >= 0] = entry[entry >= 0]
    return in_either_case(both.renamed([EPSILON if symbol in entries else symbol for symbol in both.symbols]))


def _add_suffixes(builder: FstBuilder, affixings: list[Affixing], flags: Mapping[str, str], end: int) -> int:
    states = {"": builder.add_state()}
    for (prefix, _, suffix), tags, weight in affixings:
        for length, letter in enumerate(suffix, 1):
            if suffix[:length] not in states:
                states[suffix[:length]] = builder.add_state()
                builder.add_arc(states[suffix[: length - 1]], states[suffix[:length]], letter, EPSILON)
        flag = f"@R.{flags[prefix]}"
        builder.add_path(states[suffix], end, [flag], [flag, *map(feature_symbol, tags)], weight)
    return states[""]
