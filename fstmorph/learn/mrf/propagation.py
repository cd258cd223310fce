"""Sum-product belief propagation over variables whose values are strings.

From `bricht` alone, the lemma hears that it may be `brichen` or `brechen`. `brecht` sends a second message, with
`brechen` only, and the product of the two goes out to all the other cells.

A message is a finite weighted language, which is to say an acyclic acceptor, kept as a dictionary. To send it through
a factor is to compose the two and keep the other side. With no pruning, the marginals of a tree are exact.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache
from heapq import nlargest
from math import exp
from typing import Generic, TypeVar

Variable = TypeVar("Variable", bound=Hashable)
Value = TypeVar("Value")
Message = Mapping[str, float]
# Takes a value of the parent. Gives a weight for each value of the child, and leaves out those of no weight.
Factor = Callable[[str], Message]


def normalised(weights: Mapping[Value, float]) -> dict[Value, float]:
    """The likeliest first."""
    total = sum(weights.values())
    return {
        value: weights[value] / total
        for value in nlargest(len(weights), weights, key=weights.__getitem__)
        if weights[value]
    }


def probabilities(log_weights: Mapping[Value, float]) -> dict[Value, float]:
    best = max(log_weights.values(), default=0)
    return normalised({form: exp(weight - best) for form, weight in log_weights.items()})


class Tree(Generic[Variable]):
    """Messages are worked out when first needed. One that is sent down keeps `width` values, none below `least`."""

    def __init__(self, root: Variable, prior: Message, width: int | None = None, least: float = 0.0) -> None:
        self._root, self._prior, self._width, self._least = root, prior, width, least
        self._parents: dict[Variable, tuple[Variable, Factor]] = {}
        self._observed: dict[Variable, str] = {}
        # The children at or below which something is observed. Any other child sends up nothing of use.
        self._informed: dict[Variable, dict[Variable, None]] = defaultdict(dict)
        self._upward = cache(self._message_up)
        self._downward = cache(self._message_down)

    def link(self, parent: Variable, child: Variable, factor: Factor) -> None:
        """The factor is P(child | parent)."""
        self._parents[child] = parent, cache(factor)

    def observe(self, variable: Variable, value: str) -> None:
        self._observed[variable] = value
        while variable != self._root:
            child, variable = variable, self._parents[variable][0]
            self._informed[variable][child] = None
        self._upward.cache_clear()
        self._downward.cache_clear()

    def marginal(self, variable: Variable) -> dict[str, float]:
        return self._belief(variable, self._informed[variable])

    def _belief(self, variable: Variable, children: Iterable[Variable]) -> dict[str, float]:
        incoming = self._downward(variable)
        return normalised({value: p * self._evidence(variable, value, children) for value, p in incoming.items()})

    def _evidence(self, variable: Variable, value: str, children: Iterable[Variable]) -> float:
        weight = float(self._observed.get(variable, value) == value)
        for child in children:
            weight = weight and weight * self._upward(child, value)
        return weight

    def _message_up(self, child: Variable, parent_value: str) -> float:
        weights = self._parents[child][1](parent_value)
        return sum(weight * self._evidence(child, value, self._informed[child]) for value, weight in weights.items())

    def _message_down(self, child: Variable) -> Message:
        if child == self._root:
            return self._prior
        parent, factor = self._parents[child]
        belief = self._belief(parent, [other for other in self._informed[parent] if other != child])
        message: dict[str, float] = defaultdict(float)
        for rank, (parent_value, probability) in enumerate(list(belief.items())[: self._width]):
            if probability >= self._least or not rank:
                for value, weight in factor(parent_value).items():
                    message[value] += probability * weight
        return message
