"""The log-linear distribution over a transducer's next step.

After `sag` in `sagen`, for V;PST;3;SG, nearly all of it goes to DELETE. After both deletions it goes to `t`.

It learns online, by AdaGrad with dropout. The batch trainer in learn/optimise.py would need a matrix row for
every action of every step: over a billion entries for 10,000 forms.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from zlib import crc32

import cython
import numpy as np
from cython.cimports.fstmorph.learn.mrf.edits import INSERT, Alphabet, Edit
from cython.cimports.fstmorph.learn.mrf.weights import Weights, member, mix
from cython.cimports.fstmorph.learn.mrf.windows import describe
from cython.cimports.libc.math import expf

from fstmorph.core.tags import Tags
from fstmorph.learn.mrf import templates
from fstmorph.learn.mrf.windows import ATOMS

MOST_FEATURES = 30
MOST_PAIRED = 10
# Beside its own weights, an insertion has those of its kind of letter, and any vowel has those of kind 1.
KINDS = cython.declare(cython.int, 4)
DROPOUT = cython.declare(cython.float, 0.1)
# An error below this changes no weight.
SLIGHT = cython.declare(cython.float, 0.05)
FORBIDDEN = cython.declare(cython.float, -1e30)


class Cell:
    """Hashes of a cell's tags, in the order of a template's rates."""

    def __init__(self, tags: Tags) -> None:
        features = sorted(tags[1:] if tags[0].isalpha() else tags)[:MOST_FEATURES]
        pairs = [";".join(pair) for pair in combinations(features[:MOST_PAIRED], 2)]
        scopes = [[""], ["^" + tags[0].partition(".")[0]], ["=" + ";".join(sorted(tags))], features, pairs]
        self.keys = np.array([crc32(name.encode()) for scope in scopes for name in scope], np.uint64)
        self.starts = np.cumsum([0, *map(len, scopes)]).tolist()


@cache
def _template_arrays(backwards: bool) -> tuple[np.ndarray, np.ndarray]:
    """A row for each template of its phases and atoms, ended by -1, and a row of its rates."""
    chosen = templates.BACKWARD if backwards else templates.FORWARD
    rows = [[phases, *map(ATOMS.index, atoms.split())] for phases, atoms, *_ in chosen]
    width = max(map(len, rows)) + 1
    padded = np.array([row + [-1] * (width - len(row)) for row in rows], np.int32)
    return padded, np.array([template[2:] for template in chosen], np.float32)


class Classifier:
    """For one thread. Its own weights are added to any inherited ones, which it never changes."""

    def __init__(self, alphabet: Alphabet, backwards: bool, inherited: Weights = None) -> None:
        self.alphabet, self.weights, self.inherited = alphabet, Weights(), inherited
        self.action_count = INSERT + len(alphabet.letters)
        self.kinds = np.array([0] * INSERT + [alphabet.kind(letter) for letter in alphabet.letters], np.int32)
        self.probabilities = np.zeros(self.action_count + KINDS, np.float32)
        self.steep = np.zeros(self.action_count + KINDS, np.int32)
        self.templates, self.template_rates = _template_arrays(backwards)
        self.atoms = np.zeros(len(ATOMS), np.uint64)
        self.families = np.zeros(len(self.templates), np.uint64)
        most_fired = len(self.templates) * (3 + MOST_FEATURES + MOST_PAIRED**2 // 2)
        self.fired, self.rates = np.empty(most_fired, np.uint64), np.empty(most_fired, np.float32)

    def train(self, examples: Sequence[tuple[str, Cell, list[int]]], epochs: int, rate: float) -> None:
        """An example is a source, a cell and the actions. Steps that are already easy are seldom visited again."""
        steps: list = []
        edit: Edit
        for source, cell, actions in examples:
            edit = Edit(source)
            for action in actions:
                steps.append((edit, cell, action))
                edit = edit.after(action, self.alphabet)
        errors: cython.float[:] = np.ones(len(steps) + 1, np.float32)
        i: cython.Py_ssize_t
        shuffler = np.random.default_rng(0)
        for epoch in range(epochs):
            slowed: cython.float = rate * min(1.0, 2 - 2 * epoch / epochs)
            for i in shuffler.permutation(len(steps)).tolist():
                if self.random() < 0.03 + 50 * errors[i]:
                    edit, cell, action = steps[i]
                    errors[i] = max(self.learn(edit, cell, action, slowed), errors[i] / 4 if epoch else 0)

    def load(self, arrays: dict[str, np.ndarray]) -> None:
        """Take the weights that `Weights.arrays` gave."""
        if arrays["labels"].dtype != np.uint16 or arrays["labels"].max(initial=0) >= self.action_count + KINDS:
            raise ValueError("a weight is for an action that does not exist")
        self.weights.load(arrays)

    def fire(self, edit: Edit, dropout: cython.float) -> cython.void:
        """Sets each template's family of features for the state, or 0 if it is out of phase or dropped out."""
        phase: cython.int = 2 if edit.inserted else 1
        number: cython.int
        i: cython.int
        key: cython.ulonglong
        describe(edit, self.alphabet, cython.address(self.atoms[0]))
        for number in range(self.templates.shape[0]):
            key = 0
            if self.templates[number, 0] & phase and not (dropout and self.random() < dropout):
                key, i = number, 1
                while self.templates[number, i] >= 0:
                    key = mix(key, self.atoms[self.templates[number, i]])
                    i += 1
            self.families[number] = key

    def join(self, cell: Cell, weights: Weights | None) -> cython.int:
        """Lists and counts the fired features: all, or only those that the weights may have."""
        count: cython.int = 0
        number: cython.int
        scope: cython.int
        i: cython.int
        for number in range(self.templates.shape[0]):
            family: cython.ulonglong = self.families[number]
            if family and (weights is None or weights.may_have(family)):
                for scope in range(5):
                    if self.template_rates[number, scope]:
                        for i in range(cell.starts[scope], cell.starts[scope + 1]):
                            self.fired[count] = member(family, cell.keys[i])
                            self.rates[count] = self.template_rates[number, scope]
                            count += 1
        return count

    def score(self, edit: Edit, cell: Cell, dropout: cython.float) -> cython.void:
        """Sets `probabilities`."""
        scores: cython.p_float = cython.address(self.probabilities[0])
        by_kind: cython.p_float = scores + self.action_count
        i: cython.int
        self.fire(edit, dropout)
        for i in range(self.action_count + KINDS):
            scores[i] = 0
        self.weights.add_to(cython.address(self.fired[0]), self.join(cell, self.weights), scores)
        if self.inherited is not None:
            self.inherited.add_to(cython.address(self.fired[0]), self.join(cell, self.inherited), scores)
        by_kind[2] += by_kind[1]
        by_kind[3] += by_kind[1]

        best: cython.float = FORBIDDEN
        total: cython.float = 0
        for i in range(self.action_count):
            scores[i] += by_kind[self.kinds[i]] if i >= INSERT else 0
            scores[i] = scores[i] / (1 - dropout) if edit.allows(i) else FORBIDDEN
            best = max(best, scores[i])
        for i in range(self.action_count):
            scores[i] = expf(max(scores[i] - best, -40)) if scores[i] > FORBIDDEN else 0
            total += scores[i]
        for i in range(self.action_count):
            scores[i] /= total

    def learn(self, edit: Edit, cell: Cell, action: cython.int, rate: cython.float) -> cython.float:
        """One step down the slope. Gives the probability that the wrong actions had."""
        self.score(edit, cell, DROPOUT)
        slopes: cython.p_float = cython.address(self.probabilities[0])
        by_kind: cython.p_float = slopes + self.action_count
        count: cython.int = 0
        i: cython.int
        slopes[action] -= 1
        by_kind[0] = by_kind[1] = by_kind[2] = by_kind[3] = 0
        for i in range(INSERT, self.action_count):
            by_kind[self.kinds[i]] += slopes[i]
        by_kind[1] += by_kind[2] + by_kind[3]
        for i in range(self.action_count + KINDS):
            if abs(slopes[i]) > SLIGHT:
                self.steep[count] = i
                count += 1
        fired: cython.int = self.join(cell, None) if count else 0
        self.weights.touch(cython.address(self.fired[0]), fired)
        for i in range(fired):
            self.weights.descend(self.fired[i], slopes, cython.address(self.steep[0]), count, rate * self.rates[i])
        return -slopes[action]

    def random(self) -> cython.float:
        self.chance = mix(self.chance, 0)
        return (self.chance >> 40) / cython.cast(cython.float, 1 << 24)
