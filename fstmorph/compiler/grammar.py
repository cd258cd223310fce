"""Reads a grammar written by hand, and fits it to the cascade: `cats` to `cat+N+Pl`, and the other way.

The calls into HFST belong in a Child.
"""

import re
import struct
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from unicodedata import combining, decomposition, normalize

import numpy as np

from fstmorph.compiler import toolchain
from fstmorph.compiler.decompile import decompiled
from fstmorph.core.fst import WEIGHT_STEPS, Fst, FstBuilder
from fstmorph.core.symbols import EPSILON, IDENTITY, is_tag, parse_flag
from fstmorph.errors import InputError
from fstmorph.readers.files import InputFile
from fstmorph.runtime.hfstol import MAGIC, read_layout

_LEXC = re.compile(rb"^(?:\xef\xbb\xbf)?\s*(?:LEXICON|Multichar_Symbols)\s", re.MULTILINE)
_OPTIMIZED = re.compile(rb"HFST\0.{3,200}?type\0HFST_OL", re.DOTALL)
_FOMA = b"##foma-net"
_HIDDEN = "hidden "


def read_grammar(paths: Sequence[Path]) -> Fst:
    """From analysis to form, whichever way the files have it. Lexc files are one grammar, and the others join it."""
    lexc, parts = [], []
    for path in paths:
        with InputFile(path).binary() as file:
            data = file.read()
        if data.startswith((MAGIC, _FOMA)):
            parts.append((str(path), _compiled(data, str(path))))
        elif ".lexc" in path.suffixes or _LEXC.search(data):
            lexc.append(path)
        else:
            parts.append((str(path), toolchain.compile_rules(path, as_written=True)))
    if lexc:
        parts.append((", ".join(map(str, lexc)), toolchain.compile_lexc(lexc)))
    return reduce(toolchain.unite, [_rounded(_as_generator(fst, name), name) for name, fst in parts])


def for_lookup(fst: Fst) -> Fst:
    """As our other tiers are: it reads NFC, but not the empty string, and a flag is on both sides of its arc."""
    nothing = FstBuilder().build()
    return nothing.union(_with_paired_flags(_reading_composed_letters(fst)))


def _compiled(data: bytes, name: str) -> Fst:
    if _OPTIMIZED.match(data):
        try:
            several = read_layout(name, data, 0).end < len(data)
            found = [decompiled(data)]
        except (ValueError, IndexError, struct.error):
            raise InputError(f"{name} is cut short or damaged. Compile it or copy it again.") from None
    else:
        found = toolchain.read_compiled(data, name)
        several = len(found) != 1
    if several:
        raise InputError(
            f"{name} holds several transducers, and a grammar is one. Compose them, or take one with hfst-head."
        )
    return found[0]


def _as_generator(fst: Fst, name: str) -> Fst:
    """The analysis is the side with the tags."""
    if not len(fst.arcs):
        raise InputError(f"{name} has no words. Check that its entries lead to an end, which in lexc is #.")
    # A rule's `?` copies tags as well, so only the arcs that change something tell the sides apart.
    changes = fst.arcs[fst.arcs["input"] != fst.arcs["output"]]
    upper, lower = ({fst.symbols[number] for number in np.unique(changes[side])} for side in ("input", "output"))
    balance = sum(map(is_tag, upper)) - sum(map(is_tag, lower)) or ("+" in upper) - ("+" in lower)
    if not balance:
        raise InputError(
            f"{name} has no side with tags such as +Pl or <n>. Declare them as multi-character symbols. "
            "Rules need their lexicon: compose the two in the xfst script, after `read lexc FILE`."
        )
    if balance < 0:
        fst, upper, lower = fst.inverted(), lower, upper
    # Beside tags such as <n>, a plus joins clitics.
    if "+" in upper - lower and not any(is_tag(symbol) and symbol.startswith("<") for symbol in upper):
        raise InputError(
            f"{name}: the tag {_spelled_tag(fst)} is spelled letter by letter, so it would be part of the lemma. "
            "Add it to Multichar_Symbols, or in xfst put it in quotes."
        )
    return fst


def _spelled_tag(fst: Fst) -> str:
    """The letters that follow a plus of its own."""
    arc = fst.arcs[fst.arcs["input"] == fst.symbols.index("+")][0]
    tag = "+"
    for _ in range(20):
        following = fst.arcs[fst.arcs["source"] == arc["target"]]
        names = [fst.symbols[number].replace(EPSILON, "") for number in following["input"]]
        if not names or not (names[0].isalnum() or not names[0]):
            break
        arc, tag = following[0], tag + names[0]
    return tag


def _rounded(fst: Fst, name: str) -> Fst:
    arcs = fst.arcs.copy()
    arcs["weight"], finals = (np.rint(w * WEIGHT_STEPS) / WEIGHT_STEPS for w in (arcs["weight"], fst.finals))
    if (lowest := min(arcs["weight"].min(), finals.min())) < 0:
        raise InputError(f"{name} has a weight of {lowest:g}, and none may be negative. Raise them with hfst-reweight.")
    return replace(fst, arcs=arcs, finals=finals)


def _reading_composed_letters(fst: Fst) -> Fst:
    """Lookup composes `e` and a combining acute, so where the grammar reads the two it must also read `é`."""
    fst = fst.renamed([name if is_tag(name) else normalize("NFC", name) for name in fst.symbols])
    letters = {fst.symbols[number] for number in np.unique(fst.arcs["input"])}
    if not any(len(letter) == 1 and combining(letter) for letter in letters):
        return fst
    spelling = FstBuilder()
    spelling.set_final(0)
    spelling.add_arc(0, 0, IDENTITY, IDENTITY)
    composed = [letter for letter in map(chr, range(sys.maxunicode)) if decomposition(letter)]
    for letter in composed:
        pieces = normalize("NFD", letter)
        if len(pieces) > 1 and letters.issuperset(pieces) and normalize("NFC", pieces) == letter:
            spelling.add_path(0, 0, letter, pieces)
    for letter in spelling.build().symbols[2:]:
        spelling.add_arc(0, 0, letter, letter)
    # Under other names, the flags pass through the composition as letters do, and are then put back.
    hidden = fst.renamed([_HIDDEN + name if parse_flag(name) else name for name in fst.symbols])
    result = toolchain.compose(spelling.build(), hidden)
    return result.renamed([name.removeprefix(_HIDDEN) for name in result.symbols])


def _with_paired_flags(fst: Fst) -> Fst:
    """As in `hfst-lookup`, only the flags on the side that is read count."""
    is_flag = np.array([bool(parse_flag(name)) for name in fst.symbols])
    arcs = fst.arcs.copy()
    arcs["output"][is_flag[arcs["output"]]] = 0
    on_flag = is_flag[arcs["input"]]
    writing = on_flag & (arcs["output"] != 0)
    moved = arcs[writing]
    moved["source"] = arcs["target"][writing] = fst.state_count + np.arange(len(moved))
    moved["input"] = moved["weight"] = 0
    arcs["output"][on_flag] = arcs["input"][on_flag]
    finals = np.append(fst.finals, np.full(len(moved), np.inf, np.float32))
    return Fst(fst.symbols, np.concatenate([arcs, moved]), finals)
