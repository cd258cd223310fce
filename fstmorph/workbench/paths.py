"""The arcs that lookup takes through the analyser for each reading of a word."""

import cython
from cython.cimports.fstmorph.runtime.lookup import Lookup
from cython.cimports.fstmorph.runtime.search import Step
from cython.cimports.fstmorph.runtime.transducer import COPY, NO_SYMBOL, Transducer

IN_TRANSITIONS = cython.declare(cython.uint, 0x80000000)


def reading_paths(lookup: Lookup, word: str, most: int) -> list[dict]:
    """The path of each of the first readings, in the order of `analyse`. Every path begins in state 0.

    An arc's `reads` or `writes` is empty for epsilon. States are numbered by their place in the file's two tables.
    """
    text: bytes = word.encode("utf-8", "surrogatepass")
    count: cython.Py_ssize_t = min(lookup.find(text, len(text), len(lookup.tiers), False), most)
    return [_path(lookup, lookup.readings(0)[i].path) for i in range(count)]


@cython.cfunc
def _path(lookup: Lookup, last: cython.uint) -> dict:
    fst: Transducer = lookup.search.fst
    steps: cython.pointer[Step] = lookup.search.steps
    arcs = []
    final_weight = 0.0
    step: cython.pointer[Step] = steps + last
    while step.previous:
        before: cython.pointer[Step] = steps + step.previous
        if step.reads == NO_SYMBOL:
            final_weight = step.weight - before.weight
        else:
            reads, writes = [fst.names[symbol] if symbol else "" for symbol in (step.reads, step.writes)]
            if step.position > before.position:
                start, end = lookup.search.offsets[before.position], lookup.search.offsets[step.position]
                reads = lookup.batch.text[start:end].decode("utf-8", "replace")
                writes = reads if fst.symbols[step.writes].kind == COPY else writes
            state = step.state - IN_TRANSITIONS + fst.tables.index_count if step.state >= IN_TRANSITIONS else step.state
            arcs.append({"reads": reads, "writes": writes, "weight": step.weight - before.weight, "target": state})
        step = before
    return {"arcs": arcs[::-1], "final_weight": final_weight}
