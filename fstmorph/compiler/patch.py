"""Changes what a compiled lexicon answers for a few inputs, at a cost that follows their number."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from fstmorph.core.fst import ARC, Fst


def patched(lexicon: Fst, inputs: Iterable[Sequence[str]], replacement: Fst) -> Fst:
    """The lexicon without its paths for the inputs, and with all of the replacement's. No arc may enter its start."""
    return without(lexicon, inputs).union(replacement)


def without(fst: Fst, inputs: Iterable[Sequence[str]]) -> Fst:
    """States are shared between words, so those along the inputs are copied, and the copies made not final."""
    children, ends = _trie(fst, inputs)
    arcs = fst.arcs[np.argsort(fst.arcs["source"], kind="stable")]
    bounds = np.searchsorted(arcs["source"], np.arange(fst.state_count + 1)).tolist()
    silent = fst.silent.tolist()
    copies = {(0, 0): 0}
    waiting = [(0, 0)]
    new_arcs, new_finals = [], []
    for state, node in waiting:
        new_finals.append(np.inf if node in ends else fst.finals[state])
        for _, reads, writes, weight, target in arcs[bounds[state] : bounds[state + 1]].tolist():
            following = node if silent[reads] else children[node].get(reads)
            if following is not None:
                if (target, following) not in copies:
                    copies[target, following] = fst.state_count + len(waiting) - 1
                    waiting.append((target, following))
                target = copies[target, following]
            new_arcs.append((copies[state, node], reads, writes, weight, target))
    finals = np.concatenate([new_finals[:1], fst.finals[1:], new_finals[1:]]).astype(np.float32)
    return replace(fst, arcs=np.concatenate([arcs[bounds[1] :], np.array(new_arcs, ARC)]), finals=finals)


def _trie(fst: Fst, inputs: Iterable[Sequence[str]]) -> tuple[list[dict[int, int]], set[int]]:
    numbers = {name: number for number, name in enumerate(fst.symbols)}
    children: list[dict[int, int]] = [{}]
    ends = set()
    for symbols in inputs:
        node = 0
        for symbol in symbols:
            node = children[node].setdefault(numbers.get(symbol, -1), len(children))
            if node == len(children):
                children.append({})
        ends.add(node)
    return children, ends
