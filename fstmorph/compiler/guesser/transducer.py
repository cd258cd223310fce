"""Turns edge tries into a transducer that accepts any string.

    ge:-   l e a k   t:-   -:en   -:+V.PTCP -:+PST
    head   copying   stripping    exit

The scanner runs through the whole word. A path may turn from copying letters to stripping them wherever
that can still lead to a line, and leaves by the lines that strip just so many. An exit reads no letters.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from fstmorph.compiler.guesser.exits import Direction, Exits
from fstmorph.compiler.guesser.scanner import DEAD, Scanner, build_scanner
from fstmorph.compiler.reduce import merge_equal_states
from fstmorph.core.fst import ARC, Fst, FstBuilder
from fstmorph.core.symbols import EPSILON, IDENTITY
from fstmorph.learn.rules.tries import EdgeTries, Phrasing

# Letters that make up less of the endings than this are copied by way of a state that many others share.
RARE_LETTER_SHARE = 0.003


def compile_tries(parts: Sequence[EdgeTries], direction: Direction) -> Fst:
    """The union of the parts. An analyser writes each line's tags, and a generator reads them."""
    letters = sorted({letter for tries in parts for letter in _letters(tries)})
    builder = FstBuilder([*letters, IDENTITY])
    particles = sorted({b.after for tries in parts for o in tries.openings.values() for b in o.branches} - {""})
    exits = Exits(builder, direction, letters, particles)
    heads = {"": 0}
    stem_arcs: list[np.ndarray] = []
    for tries in parts:
        scanner = build_scanner(tries, letters)
        copying = _add_stem(
            builder, scanner, _exits_by_strip(scanner, exits, tries.phrasing), _rare_columns(tries, letters), stem_arcs
        )
        for (reads, before, after), state in scanner.entries.items():
            if copying[state] < 0:
                continue
            for end in range(1, len(reads) + 1):
                if reads[:end] not in heads:
                    heads[reads[:end]] = builder.add_state()
                    builder.add_arc(heads[reads[: end - 1]], heads[reads[:end]], reads[end - 1], EPSILON)
            flag = exits.flags_for(after)
            builder.add_path(heads[reads], int(copying[state]), flag, [*flag, *before])
    fst = builder.build()
    return merge_equal_states(Fst(fst.symbols, np.concatenate([fst.arcs, *stem_arcs]), fst.finals))


def _letters(tries: EdgeTries) -> set[str]:
    """All that the tries read or write: a letter known to any arc is no longer copied by IDENTITY."""
    texts = {*tries.openings, *tries.tracker.classes, "" if tries.phrasing == "whole" else " "}
    texts.update(b.before + b.after for opening in tries.openings.values() for b in opening.branches)
    for endings in tries.endings:
        for trie in endings:
            texts.update(trie, (line.add for lines in trie.values() for line in lines))
    return set("".join(texts))


def _rare_columns(tries: EdgeTries, letters: Sequence[str]) -> np.ndarray:
    counts = Counter("".join(suffix for endings in tries.endings for trie in endings for suffix in trie))
    return np.array([counts[letter] for letter in letters] + [0]) <= RARE_LETTER_SHARE * counts.total()


def _add_stem(
    builder: FstBuilder, scanner: Scanner, leaving: np.ndarray, rare: np.ndarray, arcs: list[np.ndarray]
) -> np.ndarray:
    """Adds the copying and stripping states. Gives each scanner state's copying state, or -1 if it has none."""
    moves = scanner.moves
    numbers = []
    for useful in _useful_states(scanner, leaving >= 0):
        numbers.append(np.full(len(moves), -1, np.int32))
        numbers[-1][useful] = [builder.add_state() for _ in range(useful.sum())]

    symbols = np.arange(1, moves.shape[1] + 1)
    for stripped, here in enumerate(numbers):
        states = np.flatnonzero(here >= 0)
        arcs.append(_arcs(here[states], leaving[stripped, states, None], np.array([0]), copied=False))
        if stripped + 1 < len(numbers):
            arcs.append(_arcs(here[states], numbers[stripped + 1][moves[states]], symbols, copied=False))

    copying = numbers[0]
    states = np.flatnonzero(copying >= 0)
    targets = copying[moves[states]]
    arcs.append(_arcs(copying[states], targets[:, ~rare], symbols[~rare], copied=True))
    rows, row_numbers = np.unique(targets[:, rare], axis=0, return_inverse=True)
    shared = np.array([builder.add_state() if row.max() >= 0 else -1 for row in rows], np.int32)
    arcs.append(_arcs(copying[states], shared[row_numbers.reshape(-1, 1)], np.array([0]), copied=False))
    arcs.append(_arcs(shared, rows, symbols[rare], copied=True))
    return copying


def _exits_by_strip(scanner: Scanner, exits: Exits, phrasing: Phrasing) -> np.ndarray:
    """The exit for each number of stripped letters and each scanner state, or -1."""
    distinct = {id(lines): lines for lines in scanner.lines}
    columns = {key: column for column, key in enumerate(distinct)}
    longest = max((line.strip for lines in distinct.values() for line in lines), default=0)
    table = np.full((longest + 1, len(distinct)), -1, np.int32)
    for column, lines in enumerate(distinct.values()):
        for strip, group in groupby(sorted(lines), key=lambda line: line.strip):
            table[strip, column] = exits.state(list(group), phrasing)
    return table[:, [columns[id(lines)] for lines in scanner.lines]]


def _useful_states(scanner: Scanner, can_leave: np.ndarray) -> np.ndarray:
    """For each number of stripped letters, the scanner states that lie between an entry and an exit."""
    moves = scanner.moves
    alive = can_leave.copy()
    for stripped in reversed(range(len(alive) - 1)):
        alive[stripped] |= alive[stripped + 1][moves].any(axis=1)
    while (more := ~alive[0] & alive[0][moves].any(axis=1)).any():
        alive[0] |= more

    reached = np.zeros_like(alive)
    frontier = np.array([DEAD, *scanner.entries.values()])
    while len(frontier := frontier[alive[0, frontier] & ~reached[0, frontier]]):
        reached[0, frontier] = True
        frontier = np.unique(moves[frontier])
    for stripped in range(1, len(alive)):
        reached[stripped, moves[reached[stripped - 1]]] = True
        reached[stripped] &= alive[stripped]
    return reached


def _arcs(sources: np.ndarray, targets: np.ndarray, symbols: np.ndarray, copied: bool) -> np.ndarray:
    """An arc for each target that is not -1, in a table with a row for each source and a column for each symbol."""
    rows, columns = np.nonzero(targets >= 0)
    arcs = np.zeros(len(rows), ARC)
    arcs["source"], arcs["target"], arcs["input"] = sources[rows], targets[rows, columns], symbols[columns]
    if copied:
        arcs["output"] = arcs["input"]
    return arcs
