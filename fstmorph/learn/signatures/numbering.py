"""Numbers hashes with no sorting, so that the parts of one word get numbers that lie together in memory."""

import cython
import numpy as np

MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


def numbered(keys: np.ndarray) -> np.ndarray:
    """The keys as numbers from 0 up, in the order of their first appearance."""
    wanted: cython.ulonglong[::1] = keys.astype(np.ulonglong)
    bits: cython.int = (3 * len(keys) // 2 + 1).bit_length()
    # Each slot has the place after a key's first, or 0.
    slots: cython.uint[::1] = np.zeros(cython.cast(cython.size_t, 1) << bits, np.uintc)
    numbers: cython.Py_ssize_t[::1] = np.empty(len(keys), np.intp)
    count: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t
    for i in range(len(wanted)):
        slot: cython.size_t = wanted[i] * MIXER >> 64 - bits
        while slots[slot] and wanted[slots[slot] - 1] != wanted[i]:
            slot = (slot + 1) & (slots.shape[0] - 1)
        if slots[slot]:
            numbers[i] = numbers[slots[slot] - 1]
        else:
            slots[slot], numbers[i] = i + 1, count
            count += 1
    return np.asarray(numbers)
