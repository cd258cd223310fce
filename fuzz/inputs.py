"""Makes model files out of the fuzzer's bytes, so that most inputs get past the readers' first checks."""

import json
import random
import struct
from collections.abc import Iterator
from typing import Any
from zlib import crc32

from fstmorph.core import spellings, symbols

# Between the parts of an input.
SEPARATOR = b"\n~~\n"

FLAGS = [f"@{operation}.X{value}@" for operation in "PNUR" for value in (".1", ".2")] + ["@D.X@", "@C.X@", "@U.Y.1@"]
SYMBOLS = [symbols.EPSILON, "a", "b", "A", "ä", "ab", " ", "+N", "<pl>", "x" * 300, *FLAGS]
SYMBOLS += [symbols.IDENTITY, symbols.UNKNOWN, symbols.PART_END, symbols.PART_START]
WEIGHTS = [0, 0, 0, 0, 0.5, 1, 1, 0.1, 30, -1, 3e38, -3e38, float("inf"), float("-inf"), float("nan")]
STATES = 6
# Whether a state is final takes a byte, and an arc takes five.
MAX_ARCS = 48
ODD_VALUES = [None, True, -1, 0, 1, 255, 1 << 31, 1 << 64, 1e39, float("nan"), "", "\0", "\n", "\ud800", "abcde", {}]

_NONE, _IN_TRANSITIONS = 0xFFFF, 1 << 31
_INDEX_ENTRY, _TRANSITION = struct.Struct("<HI"), struct.Struct("<HHIf")


def transducer(data: bytes, properties: dict[str, str], names: list[str] = SYMBOLS, weighted: bool = True) -> bytes:
    """A sound .hfstol file with any cycles, flags and weights. Its size does not depend on the data."""
    finals, data = data[:STATES].ljust(STATES, b"\0"), data[STATES:]
    groups: dict[tuple[int, int], list[bytes]] = {}
    stride = len(names) + 1
    for source, reads, writes, target, weight in struct.iter_unpack("5B", data[: 5 * min(len(data) // 5, MAX_ARCS)]):
        reads %= len(names)
        arc = _TRANSITION.pack(reads, writes % len(names), target % STATES * stride, WEIGHTS[weight % len(WEIGHTS)])
        groups.setdefault((source % STATES, 0 if symbols.parse_flag(names[reads]) else reads), []).append(arc)
    index = [_INDEX_ENTRY.pack(_NONE, 0xFFFFFFFF)] * (STATES * stride)
    for state, final in enumerate(finals):
        if final % 2:
            index[state * stride] = struct.pack("<Hf", _NONE, WEIGHTS[final // 2 % len(WEIGHTS)])
    gap = _TRANSITION.pack(_NONE, _NONE, 0xFFFFFFFF, 0)
    # The spare room comes first, so that the last arc ends the file.
    arcs = [gap] * (2 * MAX_ARCS - sum(len(group) + 1 for group in groups.values()))
    for (state, symbol), group in groups.items():
        index[state * stride + 1 + symbol] = _INDEX_ENTRY.pack(symbol, _IN_TRANSITIONS + len(arcs) + 1)
        arcs += [gap, *group]
    pairs = {"version": "3.3", "type": "HFST_OLW" if weighted else "HFST_OL", **properties}
    header = "".join(f"{name}\0{value}\0" for name, value in pairs.items()).encode()
    sizes = struct.pack("<HHII8xI32x", len(names), len(names), len(index), len(arcs), weighted)
    tables = [*index, *(arc[: 12 if weighted else 8] for arc in arcs)]
    return b"".join(
        [b"HFST\0", struct.pack("<Hx", len(header)), header, sizes, "\0".join([*names, ""]).encode(), *tables]
    )


def spellings_input(model: spellings.SpellingModel) -> bytes:
    """The JSON, the automata, and four bytes that stand for all the feature weights."""
    fields = json.loads(spellings.dumps(model).split(b"\n")[1])
    del fields["blocks"]
    blocks = [block for automaton in model.automata for block in automaton]
    return SEPARATOR.join([json.dumps(fields).encode(), *blocks, bytes(4)])


def spellings_file(data: bytes) -> bytes:
    """The file for such an input, with checksums that hold."""
    fields, *blocks = data.split(SEPARATOR)
    if blocks:
        blocks[-1:] = b"", blocks[-1][:5] * spellings.FEATURE_COUNT, b""
    header = b'%s, "blocks": %s}\n' % (fields[:-1], json.dumps([(len(b), crc32(b)) for b in blocks]).encode())
    return b"".join([b"fstmorph-spellings %d %d\n" % (spellings.VERSION, crc32(header)), header, *blocks])


def with_json_changed(data: bytes, chance: random.Random) -> bytes:
    """One value of the JSON in the first part is replaced, doubled or dropped."""
    first, separator, rest = data.partition(SEPARATOR)
    try:
        root = [json.loads(first)]
        places = list(_places(root))
    except (ValueError, RecursionError):
        return data
    # Values near the root are few, and matter most.
    container, key = chance.choice(places[: chance.choice([16, len(places)])])
    other, other_key = chance.choice(places)
    old = container[key]
    choices = [chance.choice(ODD_VALUES), other[other_key], [old], old * 2 if isinstance(old, str | list) else []]
    container[key] = json.loads(json.dumps(chance.choice(choices)))
    if container is not root and chance.random() < 0.2:
        del container[key]
    return json.dumps(root[0]).encode() + separator + rest


def _places(root: list) -> Iterator[tuple[Any, Any]]:
    containers: list[Any] = [root]
    for container in containers:
        for key in container if isinstance(container, dict) else range(len(container)):
            yield container, key
            if isinstance(container[key], list | dict):
                containers.append(container[key])
