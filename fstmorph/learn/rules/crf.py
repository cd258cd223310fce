"""The semi-Markov CRF of Durrett and DeNero (2013), which predicts a whole table as a path of rules.

    w  i  n  d  e  n       Every known rule that matches somewhere in the lemma is an arc of a lattice, and so is
    =  i1 =  =  en2        keeping a letter. The features of an arc pair its rule with the 1- to 4-grams within five
    =  =  =  =  en1        letters of it, as in `i1 before nd`. Coarse features are shared among rules.

Builds use the edge model, which is more accurate. This is the reference that it is measured against.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fstmorph.core.tables import Table
from fstmorph.errors import InputError
from fstmorph.learn.optimise import Loss, train
from fstmorph.learn.rules.extract import Rule, apply_rules, extract_rules

REACH = 5
LONGEST_GRAM = 4
PENALTY = 0.1
KEEP = -1


class RuleKind(NamedTuple):
    """A rule apart from its place. One seen at an edge of a lemma matches only there."""

    letters: str
    replacements: tuple[str, ...]
    first: bool
    last: bool


class Lattices:
    """The arcs of many lemmas' lattices, as parallel arrays.

    A rule can't follow another at once, since extraction merges rules that touch. So the paths to each position
    are summed twice: those that are free to go on with a rule, and all of them.
    """

    def __init__(self, lemmas: Sequence[str], kinds: Sequence[RuleKind]) -> None:
        matching = defaultdict(list)
        for number, kind in enumerate(kinds):
            matching[kind.letters, kind.first, kind.last].append(number)
        self.arcs = [
            (word, start, end, number)
            for word, lemma in enumerate(lemmas)
            for start in range(len(lemma) + 1)
            for end in range(start, len(lemma) + 1)
            for number in matching.get((lemma[start:end], start == 0, end == len(lemma)), ())
        ]
        self.arcs += [(word, at, at + 1, KEEP) for word, lemma in enumerate(lemmas) for at in range(len(lemma))]
        self.words, self.starts, self.ends, self.kinds = np.array(self.arcs).T
        self.lengths = np.array([len(lemma) for lemma in lemmas])
        places = range(self.lengths.max() + 1)
        ruled = self.kinds != KEEP
        self._rules_to = [np.flatnonzero(ruled & (self.ends == at)) for at in places]
        self._rules_from = [np.flatnonzero(ruled & (self.starts == at)) for at in places]
        self._keeps_from = [np.flatnonzero(~ruled & (self.starts == at)) for at in places]

    def forward(self, scores: np.ndarray, plus: np.ufunc) -> tuple[np.ndarray, np.ndarray]:
        """The total score of the paths to each position that may go on with a rule, and of all the paths to it."""
        free = np.full((len(self.lengths), len(self._rules_to)), -np.inf)
        free[:, 0] = 0
        every = free.copy()
        for at, (rules, keeps) in enumerate(zip(self._rules_to, self._keeps_from, strict=True)):
            every[:, at] = free[:, at]
            plus.at(every[:, at], self.words[rules], free[self.words[rules], self.starts[rules]] + scores[rules])
            free[self.words[keeps], self.ends[keeps]] = every[self.words[keeps], at] + scores[keeps]
        return free, every

    def backward(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log-sum of the paths from each position, if a rule may come first and if none may."""
        bound = np.full((len(self.lengths), len(self._rules_to)), -np.inf)
        bound[np.arange(len(self.lengths)), self.lengths] = 0
        free = bound.copy()
        for at in reversed(range(len(self._rules_to))):
            rules, keeps = self._rules_from[at], self._keeps_from[at]
            bound[self.words[keeps], at] = free[self.words[keeps], self.ends[keeps]] + scores[keeps]
            free[:, at] = bound[:, at]
            np.logaddexp.at(free[:, at], self.words[rules], bound[self.words[rules], self.ends[rules]] + scores[rules])
        return free, bound

    def loss(self, right: np.ndarray) -> Loss:
        """The negative conditional log-likelihood of the arcs marked `right`, which are one path for each lemma."""

        def evaluate(scores: np.ndarray) -> tuple[float, np.ndarray]:
            (free_to, every_to), (free_from, bound_from) = self.forward(scores, np.logaddexp), self.backward(scores)
            totals = free_from[:, 0]
            by_rule = free_to[self.words, self.starts] + bound_from[self.words, self.ends]
            by_keeping = every_to[self.words, self.starts] + free_from[self.words, self.ends]
            chances = np.exp(np.where(self.kinds == KEEP, by_keeping, by_rule) + scores - totals[self.words])
            return float(totals.sum() - scores[right].sum()), chances - right

        return evaluate

    def best_rules(self, scores: np.ndarray) -> Iterator[list[tuple[int, int, int]]]:
        """For each lemma, the start, end and kind of each rule on its best path."""
        free, every = self.forward(scores, np.maximum)
        won = (self.kinds != KEEP) & (free[self.words, self.starts] + scores == every[self.words, self.ends])
        arriving = {
            (word, end): (start, end, kind) for word, start, end, kind in (self.arcs[n] for n in np.flatnonzero(won))
        }
        for word, at in enumerate(self.lengths.tolist()):
            path = []
            while at >= 0:
                if rule := arriving.get((word, at)):
                    path.append(rule)
                    at = rule[0]
                at -= 1
            yield path[::-1]


class SemiMarkovCrf:
    """For one part of speech. It learns from the tables that have the commonest set of cells, without variants."""

    def __init__(self, tables: Sequence[Table]) -> None:
        if not tables:
            raise InputError("Expected at least one table to learn from, but found none.")
        self.cells = Counter(tuple(table.cells) for table in tables).most_common(1)[0][0]
        tables = [table for table in tables if table.cells.keys() == set(self.cells)]
        lemmas = [table.lemma for table in tables]
        numbers: dict[RuleKind, int] = {}
        paths = set()
        for word, table in enumerate(tables):
            kept = set(range(len(table.lemma)))
            for start, end, new in extract_rules(table.lemma, [table.cells[tags][0] for tags in self.cells]):
                kind = RuleKind(table.lemma[start:end], new, start == 0, end == len(table.lemma))
                paths.add((word, start, end, numbers.setdefault(kind, len(numbers))))
                kept -= set(range(start, end))
            paths.update((word, at, at + 1, KEEP) for at in kept)
        self._kinds = list(numbers)

        lattices = Lattices(lemmas, self._kinds)
        right = np.array([arc in paths for arc in lattices.arcs])
        self._grams: dict[Hashable, int] = {}
        self._labels = self._labels_of_kinds()
        # Only the features of right arcs get weights.
        self._keys = np.unique(self._feature_keys(lemmas, lattices, np.flatnonzero(right), learning=True)[1])
        self.features, self.loss = self._features(lemmas, lattices), lattices.loss(right)
        self.weights = train(self.features, self.loss, PENALTY)

    def predict(self, lemmas: Sequence[str]) -> list[Table]:
        lattices = Lattices(lemmas, self._kinds)
        tables = []
        for lemma, path in zip(
            lemmas, lattices.best_rules(self._features(lemmas, lattices) @ self.weights), strict=True
        ):
            rules = [Rule(start, end, self._kinds[kind].replacements) for start, end, kind in path]
            forms = apply_rules(lemma, rules, len(self.cells))
            tables.append(Table(lemma, dict(zip(self.cells, zip(forms), strict=True))))
        return tables

    def _labels_of_kinds(self) -> csr_array:
        """What a gram is paired with: the rule, and coarsely the letters it changes. The last row is for KEEP."""
        numbers: dict[Hashable, int] = {}
        rows = [[kind, (kind.letters, kind.first, kind.last)] for kind in self._kinds] + [["keep"]]
        entries = [
            (row, numbers.setdefault(label, len(numbers))) for row, labels in enumerate(rows) for label in labels
        ]
        return csr_array((np.ones(len(entries)), tuple(zip(*entries, strict=True))))

    def _feature_keys(
        self, lemmas: Sequence[str], lattices: Lattices, arcs: np.ndarray, learning: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each pair of a gram and a label on these arcs, as the arc and a number for the pair."""
        spans: dict[tuple[int, int, int], int] = {}
        span_of = np.array([spans.setdefault(lattices.arcs[arc][:3], len(spans)) for arc in arcs])
        columns, starts = [], [0]
        for word, start, end in spans:
            for gram in _grams(lemmas[word], start, end):
                if learning or gram in self._grams:
                    columns.append(self._grams.setdefault(gram, len(self._grams)))
            starts.append(len(columns))
        grams = csr_array((np.ones(len(columns), bool), columns, starts), (len(spans), len(self._grams)))
        labels = self._labels[lattices.kinds[arcs]].tocoo()
        pairs = grams[span_of[labels.row]].tocoo()
        return arcs[labels.row[pairs.row]], pairs.col.astype(np.int64) * self._labels.shape[1] + labels.col[pairs.row]

    def _features(self, lemmas: Sequence[str], lattices: Lattices) -> csr_array:
        rows, columns = [], []
        for arcs in np.array_split(np.arange(len(lattices.arcs)), len(lattices.arcs) // 100_000 + 1):
            owners, keys = self._feature_keys(lemmas, lattices, arcs)
            places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
            known = self._keys[places] == keys
            rows.append(owners[known].astype(np.int32))
            columns.append(places[known].astype(np.int32))
        where = np.concatenate(rows), np.concatenate(columns)
        return csr_array((np.ones(len(where[0])), where), (len(lattices.arcs), len(self._keys)))


def _grams(lemma: str, start: int, end: int) -> Iterator[Hashable]:
    """The stretch itself, and each gram on either side with its distance. `#` is the edge of the word."""
    yield "any"
    yield "itself", lemma[start:end]
    for side, letters in enumerate((("#" + lemma[:start])[::-1][:REACH], (lemma[end:] + "#")[:REACH])):
        for offset in range(len(letters)):
            for stop in range(offset + 1, min(offset + LONGEST_GRAM, len(letters)) + 1):
                yield side, offset, letters[offset:stop]
