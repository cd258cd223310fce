"""The one aligner: which stretches of a word change on the way to another.

    s i ng en        `singen` becomes `gesungen` by two changes, nothing to `ge` and `i` to `u`.
  ges u ng en

It is edit distance with a charge for each change that opens inside the word, so that changes gather into
few stretches and prefer the edges, as affixes do. Time and memory grow with the product of the lengths.
"""

from array import array
from typing import NamedTuple

import cython

EDIT = cython.declare(cython.int, 2)
OPENING = 1
NEVER = cython.declare(cython.int, 1 << 28)


class Change(NamedTuple):
    """`source[start:end]` becomes `target[target_start:target_end]`. Either may be empty."""

    start: int
    end: int
    target_start: int
    target_end: int


def changes(source: str, target: str, opening: cython.int = OPENING) -> list[Change]:
    """The cheapest changes, left to right, with at least one kept letter between any two."""
    rows: cython.int = len(source)
    columns: cython.int = len(target)
    width: cython.int = columns + 1
    i: cython.int
    j: cython.int
    at: cython.int
    best: cython.int
    if target.startswith(source):
        return [Change(rows, rows, rows, columns)] if columns > rows else []

    # The cost of aligning source[i:] with target[j:], if the first step keeps a letter and if it edits one.
    keeping: cython.int[:] = array("i", [NEVER]) * ((rows + 1) * width)
    editing: cython.int[:] = array("i", [NEVER]) * ((rows + 1) * width)
    keeping[rows * width + columns] = 0
    for i in range(rows, -1, -1):
        for j in range(columns, -1, -1):
            at = i * width + j
            best = NEVER
            if i < rows:
                best = min(best, keeping[at + width], editing[at + width])
            if j < columns:
                best = min(best, keeping[at + 1], editing[at + 1])
            if i < rows and j < columns:
                best = min(best, keeping[at + width + 1], editing[at + width + 1])
                if source[i] == target[j]:
                    keeping[at] = min(
                        keeping[at + width + 1],
                        editing[at + width + 1] + opening,
                        EDIT * max(rows - i - 1, columns - j - 1),
                    )
            editing[at] = best + EDIT

    found = []
    i = j = 0
    while i < rows or j < columns:
        at = i * width + j
        best = editing[at] + (opening if at else 0)
        if EDIT * max(rows - i, columns - j) < min(keeping[at], best + 1):
            found.append(Change(i, rows, j, columns))
            break
        if keeping[at] < best:
            i, j = i + 1, j + 1
            continue
        start, target_start = i, j
        while True:
            best = editing[at] - EDIT
            # Inserting first makes `bergen` into `ge-borgen`, and not `b` into `g`.
            if j < columns and min(keeping[at + 1], editing[at + 1]) == best:
                j += 1
            elif i < rows and j < columns and min(keeping[at + width + 1], editing[at + width + 1]) == best:
                i, j = i + 1, j + 1
            else:
                i += 1
            at = i * width + j
            if keeping[at] == best:
                break
        found.append(Change(start, i, target_start, j))
        if i < rows:
            i, j = i + 1, j + 1
    return found


def shared_start(one: str, other: str) -> int:
    """How many letters the words have in common at the front."""
    length: cython.Py_ssize_t = 0
    while length < len(one) and length < len(other) and one[length] == other[length]:
        length += 1
    return length
