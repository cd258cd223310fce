"""Turns a transducer into a tier of a cascade, in the formats of HFST and foma."""

import re
from dataclasses import dataclass, replace

import numpy as np

from fstmorph.compiler import toolchain
from fstmorph.compiler.graph import ordered, pushed
from fstmorph.core import formats
from fstmorph.core.fst import ARC, Fst
from fstmorph.core.symbols import IDENTITY
from fstmorph.core.tags import feature_symbol
from fstmorph.core.tiers import Tier
from fstmorph.errors import BuildError

MAX_SYMBOLS = 65_000


@dataclass(frozen=True)
class CompiledTier:
    """Tiers of one format are joined end to end to make a file. Only an analyser's has foma."""

    name: str
    hfstol: bytes
    foma: bytes
    states: int
    arcs: int


def analyser_tier(tier: Tier, fst: Fst) -> CompiledTier:
    fst, tail_state = _prepared(tier, _marked(fst, feature_symbol(tier.mark)) if tier.mark else fst)
    hfstol = _hfstol(tier, "analyser", fst, tail_state)
    return CompiledTier(tier.name, hfstol, toolchain.foma(fst, tier.name), fst.state_count, len(fst.arcs))


def generator_tier(tier: Tier, fst: Fst) -> CompiledTier:
    return role_tier("generator", tier, fst)


def role_tier(role: str, tier: Tier, fst: Fst) -> CompiledTier:
    """A tier with no mark, for .hfstol alone."""
    fst, tail_state = _prepared(tier, fst)
    return CompiledTier(tier.name, _hfstol(tier, role, fst, tail_state), b"", fst.state_count, len(fst.arcs))


def _prepared(tier: Tier, fst: Fst) -> tuple[Fst, int]:
    if len(fst.symbols) > MAX_SYMBOLS:
        raise BuildError(f"The sources have {len(fst.symbols)} different characters, and the limit is {MAX_SYMBOLS}.")
    return ordered(pushed(fst, tier.weight))


def _marked(fst: Fst, mark: str) -> Fst:
    finals = np.flatnonzero(np.isfinite(fst.finals))
    marking = np.zeros(len(finals), ARC)
    marking["source"], marking["weight"] = finals, fst.finals[finals]
    marking["output"], marking["target"] = len(fst.symbols), fst.state_count
    only_last = np.append(np.full(fst.state_count, np.inf), 0).astype(np.float32)
    return Fst((*fst.symbols, mark), np.concatenate([fst.arcs, marking]), only_last)


def _hfstol(tier: Tier, role: str, fst: Fst, tail_state: int) -> bytes:
    # In the transition table, each state but the first takes one entry, and so does each arc.
    tail_entry = tail_state - 1 + int((fst.arcs["source"] < tail_state).sum())
    properties = {
        formats.VERSION_PROPERTY: str(formats.FORMAT_VERSION),
        formats.TIER_PROPERTY: tier.name,
        formats.ROLE_PROPERTY: role,
        formats.TAIL_PROPERTY: str(tail_entry),
        formats.FOLLOWING_PROPERTY: "0",
    }
    return toolchain.optimized_lookup(_with_whole_alphabet(fst), properties)


def _with_whole_alphabet(fst: Fst) -> Fst:
    """In .hfstol, IDENTITY also matches the letters that no arc reads. A state that is never reached reads them."""
    if IDENTITY not in fst.symbols:
        return fst
    letters = [number for number, symbol in enumerate(fst.symbols) if len(symbol) == 1]
    unread = np.setdiff1d(letters, fst.arcs["input"])
    arcs = np.zeros(len(unread), ARC)
    arcs["input"] = unread
    arcs["source"] = arcs["target"] = fst.state_count
    return replace(fst, arcs=np.concatenate([fst.arcs, arcs]), finals=np.append(fst.finals, np.float32(np.inf)))


def joined_hfstol(tiers: list[bytes]) -> bytes:
    """One file in which each tier but the last says that another follows, so that a copy cut short is noticed."""
    flag = re.compile(b"(?<=%s\0)[01]" % formats.FOLLOWING_PROPERTY.encode())
    return b"".join(flag.sub(b"1" if number < len(tiers) else b"0", tier, 1) for number, tier in enumerate(tiers, 1))
