"""Transducers as text: AT&T's format for HFST and OpenFst, and foma's with weights for pyfoma."""

import re
from collections.abc import Iterable, Iterator
from math import inf

import numpy as np

from fstmorph.core.fst import Fst
from fstmorph.core.symbols import EPSILON, IDENTITY, UNKNOWN, parse_flag
from fstmorph.errors import ModelError

_PYFOMA_OPERATORS = {"P": "=", "C": "=", "R": "==", "D": "!=", "U": "?="}


def att(tiers: Iterable[tuple[str, Fst]]) -> Iterator[str]:
    """A line `source⇥target⇥input⇥output⇥weight` for each arc and `state⇥weight` for each end. `--` divides tiers."""
    for number, (_, fst) in enumerate(tiers):
        if number:
            yield "--\n"
        names = ["@0@", *(name.replace(" ", "@_SPACE_@").replace("\t", "@_TAB_@") for name in fst.symbols[1:])]
        for state, final, arcs in _states(fst):
            rows = [f"{state}\t{target}\t{names[a]}\t{names[b]}\t{weight}\n" for a, b, weight, target in arcs]
            yield "".join(rows) + (f"{state}\t{final}\n" if final < inf else "")


def pyfoma(tiers: Iterable[tuple[str, Fst]]) -> Iterator[str]:
    """What `FST.load_foma` reads: a net for each tier, under its name. The input side is the upper one."""
    seen: list[str] = []
    for tier, fst in tiers:
        seen.append(tier)
        name = tier if seen.count(tier) == 1 else f"{tier}-{seen.count(tier)}"
        fst = fst.renamed(_pyfoma_names(fst.symbols), first=(EPSILON, UNKNOWN, IDENTITY))
        rows, weights = [], []
        for state, final, arcs in _states(fst):
            is_final = int(final < inf)
            for a, b, weight, target in arcs:
                rows.append(f"{state} {a if a == b else f'{a} {b}'} {target} {is_final}\n")
                weights.append(f"{weight} {final}\n")
            if not arcs:
                rows.append(f"{state} -1 -1 {is_final}\n")
                weights.append(f"{final}\n")
        # After the counts, -1 and 2 stand for properties that are not known, and 64 says that there are weights.
        counts = f"2 {len(fst.arcs)} {fst.state_count} {len(rows) + 1} {np.isfinite(fst.finals).sum()}"
        yield f"##foma-net 1.0##\n##props##\n{counts} -1 2 2 2 2 2 64 {name}\n##weights##\n{''.join(weights)}"
        yield "##sigma##\n" + "".join(f"{number} {symbol}\n" for number, symbol in enumerate(fst.symbols))
        yield f"##states##\n{''.join(rows)}-1 -1 -1 -1 -1\n##end##\n"


def _states(fst: Fst) -> Iterator[tuple[int, float, list[tuple[int, int, float, int]]]]:
    """Each state with its final weight, and its arcs as input, output, weight and target."""
    arcs = fst.arcs[np.argsort(fst.arcs["source"], kind="stable")]
    rows = arcs[["input", "output", "weight", "target"]].tolist()
    starts = np.searchsorted(arcs["source"], np.arange(fst.state_count + 1)).tolist()
    for state, final in enumerate(fst.finals.tolist()):
        yield state, final, rows[starts[state] : starts[state + 1]]


def _pyfoma_names(symbols: tuple[str, ...]) -> list[str]:
    """In pyfoma, `@U.CASE.DAT@` is `[[$CASE?=DAT]]`. A flag that nothing tests becomes epsilon."""
    flags = [parse_flag(name) for name in symbols]
    tested = {flag[1] for flag in flags if flag and flag[0] in "RDU"}
    names = []
    for name, flag in zip(symbols, flags, strict=True):
        if flag and flag[1] not in tested:
            name = EPSILON
        elif flag:
            operation, feature, value = (re.sub(r"[\W_]", lambda mark: f"_{ord(mark[0])}_", part) for part in flag)
            if operation not in _PYFOMA_OPERATORS:
                raise ModelError(f"pyfoma has no flag diacritic like {name}. Use P and D flags, or export to att.")
            if operation in "RD" and not value:
                name = f"[[{'!' * (operation == 'D')}${feature}]]"
            else:
                name = f"[[${feature}{_PYFOMA_OPERATORS[operation]}{value * (operation != 'C')}]]"
        names.append(name)
    return names
