"""Builds the minimal transducer of a list of weighted string pairs, in one pass over them in sorted order.

The pair `Häuser`, `Haus+N+PL` becomes one path: copy `H`, read `äuser`, write `aus+N+PL`. Writing late keeps
lookup nearly deterministic, and lets all words that end alike share their states. A state is closed once no
later pair can pass through it. Its lowest weight then moves to the arc that enters it, and it is replaced by
an equal state if there is one (the method of Daciuk, Mihov, Watson and Watson, with weights).
"""

from collections.abc import Iterable

import cython
import numpy as np
from cython.cimports.fstmorph.runtime.buffer import Buffer

from fstmorph.core.fst import ARC, WEIGHT_STEPS, Fst
from fstmorph.core.symbols import EPSILON
from fstmorph.errors import BuildError

# Surrogates never occur in text, so in a path they can stand for marks and multi-character symbols.
READ, WRITE, END = "\ud800", "\ud801", "\ud802"
FIRST_MARK = cython.declare(cython.uint, 0xD800)
FIRST_STAND_IN, LAST_STAND_IN = 0xD803, 0xDFFF
# A label is a code point, and above it how the arc treats it.
MODE_SHIFT = cython.declare(cython.int, 24)
COPYING, READING, WRITING, ENDING = range(4)

# What to read, what to write, and a weight.
Pair = tuple[str, str, float]
OpenArc = cython.struct(label=cython.int, weight=cython.int, target=cython.int)


class StandIns:
    """Gives each multi-character symbol one character, so that a path can be a string."""

    def __init__(self) -> None:
        self.characters: dict[str, str] = {}

    def __call__(self, symbol: str) -> str:
        if symbol not in self.characters:
            code = FIRST_STAND_IN + len(self.characters)
            if code > LAST_STAND_IN:
                raise BuildError(f"There are over {len(self.characters)} different features. Split the compound ones.")
            self.characters[symbol] = chr(code)
        return self.characters[symbol]


def minimal_transducer(pairs: Iterable[Pair], stand_ins: StandIns) -> Fst:
    """Of equal pairs, the lightest is kept."""
    paths = sorted([_path(reads, writes, weight) for reads, writes, weight in pairs])
    if not paths:
        return Fst((EPSILON,), np.empty(0, ARC), np.full(1, np.inf, np.float32))
    return _to_fst(_closed_states(paths), stand_ins)


@cython.cfunc
def _path(reads: str, writes: str, weight: cython.double) -> str:
    shared: cython.Py_ssize_t = 0
    shorter: cython.Py_ssize_t = min(len(reads), len(writes))
    while shared < shorter and reads[shared] == writes[shared]:
        shared += 1
    return f"{reads[:shared]}{READ}{reads[shared:]}{WRITE}{writes[shared:]}{END}{chr(round(weight * WEIGHT_STEPS))}"


@cython.cfunc
def _closed_states(paths: list[str]) -> list[bytes]:
    """Each state's arcs as OpenArc records, with the start last. A final state has an arc that is ENDING."""
    longest: cython.Py_ssize_t = max(map(len, paths))
    labels: cython.int[::1] = np.zeros(longest, np.intc)
    previous: cython.int[::1] = np.zeros(longest, np.intc)
    previous_length: cython.Py_ssize_t = 0
    # The arcs of the open states, and where those of each depth begin.
    stack: Buffer = Buffer()
    starts: cython.Py_ssize_t[::1] = np.zeros(longest + 1, np.intp)
    closed: dict[bytes, int] = {}
    depth: cython.Py_ssize_t
    path: str
    for path in paths:
        length: cython.Py_ssize_t = 0
        mode: cython.int = 0
        for depth in range(len(path) - 2):
            code: cython.uint = ord(path[depth])
            if FIRST_MARK <= code < FIRST_MARK + 2:
                mode += 1
            else:
                labels[length] = mode << MODE_SHIFT | code
                length += 1
        labels[length] = (mode + 1) << MODE_SHIFT
        length += 1

        shared: cython.Py_ssize_t = 0
        while shared < min(length, previous_length) and labels[shared] == previous[shared]:
            shared += 1
        for depth in range(previous_length - 1, shared, -1):
            _close(stack, starts[depth], closed)
        for depth in range(shared, length):
            if depth > shared:
                starts[depth] = stack.size
            weight: cython.int = ord(path[len(path) - 1]) if depth == length - 1 else 0
            arc = OpenArc(label=labels[depth], weight=weight, target=0)
            stack.append(cython.cast(cython.p_uchar, cython.address(arc)), cython.sizeof(OpenArc))
            previous[depth] = labels[depth]
        previous_length = length
    for depth in range(previous_length - 1, 0, -1):
        _close(stack, starts[depth], closed)
    return [*closed, stack.take()]


@cython.cfunc
def _close(stack: Buffer, start: cython.Py_ssize_t, closed: dict[bytes, int]) -> cython.int:
    """Take the topmost state off the stack, and point the arc below it at its one copy."""
    arcs: cython.pointer[OpenArc] = cython.cast(cython.pointer[OpenArc], stack.data + start)
    count: cython.Py_ssize_t = (stack.size - start) // cython.sizeof(OpenArc)
    lowest: cython.int = arcs[0].weight
    i: cython.Py_ssize_t
    for i in range(count):
        lowest = min(lowest, arcs[i].weight)
    for i in range(count):
        arcs[i].weight -= lowest
    entering: cython.pointer[OpenArc] = arcs - 1
    entering.weight = lowest
    entering.target = closed.setdefault(stack.data[start : stack.size], len(closed))
    stack.size = start
    return 0


def _to_fst(states: list[bytes], stand_ins: StandIns) -> Fst:
    labels, weights, targets = np.frombuffer(b"".join(states), np.intc).reshape(-1, 3).T
    last = len(states) - 1
    sources = np.repeat(last - np.arange(len(states)), [len(state) // cython.sizeof(OpenArc) for state in states])
    modes = labels >> MODE_SHIFT
    finals = np.full(len(states), np.inf, np.float32)
    finals[sources[modes == ENDING]] = weights[modes == ENDING] / WEIGHT_STEPS

    real = modes != ENDING
    codes, numbers = np.unique(labels[real] & ((1 << MODE_SHIFT) - 1), return_inverse=True)
    arcs = np.empty(len(numbers), ARC)
    arcs["source"], arcs["target"], arcs["weight"] = sources[real], last - targets[real], weights[real] / WEIGHT_STEPS
    arcs["input"] = np.where(modes[real] == WRITING, 0, numbers + 1)
    arcs["output"] = np.where(modes[real] == READING, 0, numbers + 1)
    names = {character: symbol for symbol, character in stand_ins.characters.items()}
    return Fst((EPSILON, *[names.get(chr(code), chr(code)) for code in codes.tolist()]), arcs, finals)
