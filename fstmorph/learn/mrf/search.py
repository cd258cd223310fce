"""Composes one string with an edit transducer, and finds the likeliest strings on the other side.

From `springen`, for V;PST;3;SG, that may be `springte` and `sprang`.
"""

from heapq import heappop, heappush

import cython
from cython.cimports.fstmorph.learn.mrf.classifier import Cell, Classifier
from cython.cimports.fstmorph.learn.mrf.edits import Edit
from cython.cimports.libc.math import exp, log


def likeliest(
    classifier: Classifier,
    source: str,
    cell: Cell,
    beam: cython.int,
    margin: cython.double,
) -> dict[str, float]:
    """Probabilities of up to `beam` outputs, summed over the paths within `margin` nats of the best.

    It is best first, and at most `beam` paths are extended for each number of steps.
    """
    found: dict = {}
    queue: list = [(0.0, 0, Edit(source))]
    extended: dict = {}
    pushed: cython.int = 0
    limit: cython.double = float("inf")
    cost: cython.double
    action: cython.int
    edit: Edit
    following: Edit
    while queue and len(found) < beam:
        cost, _, edit = heappop(queue)
        if cost > limit:
            break
        if edit.finished():
            found[edit.output] = found.get(edit.output, 0.0) + exp(-cost)
            limit = min(limit, cost + margin)
            continue
        extended[edit.steps] = extended.get(edit.steps, 0) + 1
        if extended[edit.steps] > beam:
            continue
        classifier.score(edit, cell, 0)
        least: cython.double = exp(max(cost - limit, -margin))
        for action in range(classifier.action_count):
            if classifier.probabilities[action] > least:
                following = edit.after(action, classifier.alphabet)
                pushed += 1
                heappush(queue, (cost - log(classifier.probabilities[action]), pushed, following))
    return found


def path_probability(classifier: Classifier, source: str, cell: Cell, actions: list[int]) -> float:
    edit: Edit = Edit(source)
    probability: cython.double = 1
    action: cython.int
    for action in actions:
        classifier.score(edit, cell, 0)
        probability *= classifier.probabilities[action]
        edit = edit.after(action, classifier.alphabet)
    return probability
