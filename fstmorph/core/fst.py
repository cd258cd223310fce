"""The weighted transducer that models give and the compiler takes, held as flat arrays."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from fstmorph.core.symbols import EPSILON, parse_flag

ARC = np.dtype([("source", "<i4"), ("input", "<i4"), ("output", "<i4"), ("weight", "<f4"), ("target", "<i4")])
# Weights are multiples of 1/16, so that their sums are exact and every tool ranks readings alike.
WEIGHT_STEPS = 16


@dataclass(frozen=True)
class Fst:
    """State 0 is the start and symbol 0 is epsilon. Weights add up along a path, and the lowest wins.

    `finals` has a weight for each state, infinite where the state is not final. An IDENTITY arc copies any
    character that is not among `symbols`.
    """

    symbols: tuple[str, ...]
    arcs: np.ndarray
    finals: np.ndarray

    @property
    def state_count(self) -> int:
        return len(self.finals)

    @property
    def silent(self) -> np.ndarray:
        """For each symbol, whether it takes no letter: epsilon and the flag diacritics."""
        return np.array([name == EPSILON or bool(parse_flag(name)) for name in self.symbols])

    def inverted(self) -> "Fst":
        arcs = self.arcs.copy()
        arcs["input"], arcs["output"] = self.arcs["output"], self.arcs["input"]
        return replace(self, arcs=arcs)

    def renamed(self, names: Sequence[str], first: Sequence[str] = ()) -> "Fst":
        """With a new name for each symbol. Those of one name become one, and those in `first` are numbered first."""
        numbers = {name: number for number, name in enumerate(dict.fromkeys([*first, *names]))}
        renumbered = np.array([numbers[name] for name in names], np.int32)
        arcs = self.arcs.copy()
        arcs["input"], arcs["output"] = renumbered[arcs["input"]], renumbered[arcs["output"]]
        return Fst(tuple(numbers), arcs, self.finals)

    def beside(self, other: "Fst") -> "Fst":
        """Both in one, not yet connected. The other's states follow ours. Each IDENTITY comes to match less."""
        other = other.renamed(other.symbols, first=self.symbols)
        other.arcs["source"] += self.state_count
        other.arcs["target"] += self.state_count
        return Fst(other.symbols, np.concatenate([self.arcs, other.arcs]), np.concatenate([self.finals, other.finals]))

    def union(self, other: "Fst") -> "Fst":
        """Our start also takes the arcs of the other's, so no arc may enter our start."""
        both = self.beside(other)
        first = both.arcs[both.arcs["source"] == self.state_count]
        first["source"] = 0
        return replace(both, arcs=np.concatenate([both.arcs, first]))


class FstBuilder:
    """Collects states and arcs in any order. State 0 exists from the start."""

    def __init__(self, symbols: Iterable[str] = ()) -> None:
        self._numbers = {EPSILON: 0}
        self._ends_and_labels = array("i")
        self._weights = array("f")
        self._finals = array("f", [np.inf])
        for symbol in symbols:
            self.number(symbol)

    def number(self, symbol: str) -> int:
        return self._numbers.setdefault(symbol, len(self._numbers))

    def add_state(self) -> int:
        self._finals.append(np.inf)
        return len(self._finals) - 1

    def set_final(self, state: int, weight: float = 0.0) -> None:
        self._finals[state] = weight

    def add_arc(self, source: int, target: int, reads: str, writes: str, weight: float = 0.0) -> None:
        self._ends_and_labels.extend((source, self.number(reads), self.number(writes), target))
        self._weights.append(weight)

    def add_path(
        self, source: int, target: int, reads: Iterable[str], writes: Iterable[str], weight: float = 0.0
    ) -> None:
        """A chain of arcs through new states, with the weight on the first."""
        *leading, last = list(zip_longest(reads, writes, fillvalue=EPSILON)) or [(EPSILON, EPSILON)]
        for pair in leading:
            state = self.add_state()
            self.add_arc(source, state, *pair, weight)
            source, weight = state, 0.0
        self.add_arc(source, target, *last, weight)

    def build(self) -> Fst:
        arcs = np.empty(len(self._weights), ARC)
        columns = np.array(self._ends_and_labels, np.int32).reshape(-1, 4).T
        arcs["source"], arcs["input"], arcs["output"], arcs["target"] = columns
        arcs["weight"] = self._weights
        return Fst(tuple(self._numbers), arcs, np.array(self._finals, np.float32))
