"""Composes one string with an edit transducer, and finds the likeliest strings on the other side.

From `springen`, for V;PST;3;SG, that may be `springte` and `sprang`.
"""

from heapq import heappop, heappush

import cython
from cython.cimports.fstmorph.learn.mrf.classifier import Cell, Classifier
from cython.cimports.fstmorph.learn.mrf.edits import Edit
from cython.cimports.libc.math import exp, log


@cython.final
@cython.cclass
class _Node:
    """`chances` has a C float for each action, once the state has been scored."""

    edit: Edit
    chances: bytes
    children: dict


@cython.final
@cython.cclass
class Paths:
    """The tree of all edits of one source. It grows as it is asked, and no state is scored twice."""

    classifier: Classifier
    cell: Cell
    root: _Node

    def __init__(self, classifier: Classifier, source: str, cell: Cell) -> None:
        self.classifier, self.cell, self.root = classifier, cell, _Node()
        self.root.edit = Edit(source)

    def likeliest(self, beam: cython.int, margin: cython.double) -> dict[str, float]:
        """Probabilities of up to `beam` outputs, summed over the paths within `margin` nats of the best.

        It is best first, and at most `beam` paths are extended for each number of steps.
        """
        found: dict = {}
        queue: list = [(0.0, 0, self.root, -1)]
        extended: dict = {}
        pushed: cython.int = 0
        limit: cython.double = float("inf")
        cost: cython.double
        action: cython.int
        node: _Node
        while queue and len(found) < beam:
            cost, _, node, action = heappop(queue)
            if cost > limit:
                break
            if action >= 0:
                node = self._child(node, action)
            if node.edit.finished():
                found[node.edit.output] = found.get(node.edit.output, 0.0) + exp(-cost)
                limit = min(limit, cost + margin)
                continue
            extended[node.edit.steps] = extended.get(node.edit.steps, 0) + 1
            if extended[node.edit.steps] > beam:
                continue
            chances = self._chances(node)
            least: cython.double = exp(max(cost - limit, -margin))
            for action in range(self.classifier.action_count):
                if chances[action] > least:
                    pushed += 1
                    heappush(queue, (cost - log(chances[action]), pushed, node, action))
        return found

    def probability(self, actions: list[int], least: cython.double) -> float:
        """That of one path, or 0 as soon as it falls below `least`."""
        node: _Node = self.root
        probability: cython.double = 1
        action: cython.int
        for action in actions:
            probability *= self._chances(node)[action]
            if probability < least:
                return 0.0
            node = self._child(node, action)
        return probability

    @cython.cfunc
    def _chances(self, node: _Node) -> cython.p_float:
        if node.chances is None:
            self.classifier.score(node.edit, self.cell, 0)
            scored = cython.cast(cython.p_char, cython.address(self.classifier.probabilities[0]))
            node.chances, node.children = scored[: self.classifier.action_count * cython.sizeof(cython.float)], {}
        return cython.cast(cython.p_float, cython.cast(cython.p_char, node.chances))

    @cython.cfunc
    def _child(self, node: _Node, action: cython.int) -> _Node:
        if action in node.children:
            return node.children[action]
        child: _Node = _Node.__new__(_Node)
        child.edit = node.edit.after(action, self.classifier.alphabet)
        node.children[action] = child
        return child
