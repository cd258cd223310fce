"""Merges the states of a cyclic transducer that have the same future.

After `…ung` and `…heit` a guesser of German nouns may do just the same, and then one state serves both.
"""

import numpy as np

from fstmorph.core.fst import Fst


def _scrambled(values: np.ndarray) -> np.ndarray:
    """The SplitMix64 finaliser. Two different futures get one hash with a chance of about 2^-64."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def merge_equal_states(fst: Fst) -> Fst:
    """Moore's refinement, with an arc's input, output and weight as its label. No path is added or lost."""
    arcs = fst.arcs[np.argsort(fst.arcs["source"], kind="stable")]
    labels = np.zeros(len(arcs), np.uint64)
    for column in arcs["input"], arcs["output"], arcs["weight"].view(np.uint32):
        labels = _scrambled(labels + column.astype(np.uint64))
    sources, starts = np.unique(arcs["source"], return_index=True)
    targets = arcs["target"].astype(np.intp)
    futures = _scrambled(fst.finals.view(np.uint32).astype(np.uint64))
    count = 0
    # Sorting counts the different futures many times faster than `np.unique`, which hashes them.
    while len(arcs) and count < (count := 1 + int(np.count_nonzero(np.diff(np.sort(futures))))):
        onward = np.add.reduceat(_scrambled(labels + futures[targets]), starts)
        futures[sources] = _scrambled(futures[sources] + onward)

    _, firsts, classes = np.unique(futures, return_index=True, return_inverse=True)
    kept = np.sort(firsts)
    numbers = np.searchsorted(kept, firsts[classes])
    arcs = arcs[kept[numbers[arcs["source"]]] == arcs["source"]]
    arcs["source"], arcs["target"] = numbers[arcs["source"]], numbers[arcs["target"]]
    return Fst(fst.symbols, arcs, fst.finals[kept])
