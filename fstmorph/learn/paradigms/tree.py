"""The tree of patterns, by Ward's linkage. It may be thousands deep, so nothing here recurses."""

import heapq
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.cluster.hierarchy import linkage

from fstmorph.errors import InputError
from fstmorph.learn.paradigms.distance import distances
from fstmorph.learn.paradigms.patterns import Pattern

# The distances of so many take 400 MB, and SciPy copies them.
MAX_PATTERNS = 10_000


@dataclass(eq=False)
class Branch:
    """A leaf holds the tables of one pattern. For any other branch, `pattern` is the largest below it."""

    pattern: Pattern = field(repr=False)
    size: int
    height: float = 0.0
    children: tuple["Branch", ...] = field(default=(), repr=False)

    def walk(self, stops: Collection["Branch"] = ()) -> Iterator["Branch"]:
        """Each branch before its children, going no deeper than the `stops`."""
        waiting = [self]
        while waiting:
            yield (branch := waiting.pop())
            if branch not in stops:
                waiting.extend(reversed(branch.children))

    @property
    def patterns(self) -> list[Pattern]:
        """Largest first."""
        leaves = [branch.pattern for branch in self.walk() if not branch.children]
        return sorted(leaves, key=lambda pattern: (pattern is not self.pattern, -len(pattern.stems)))

    @property
    def lemmas(self) -> list[str]:
        return [stem.table.lemma for pattern in self.patterns for stem in pattern.stems]

    @property
    def label(self) -> str:
        """The best example and one more, with the number of others: `walk, jump +12`."""
        named = list(dict.fromkeys([self.pattern.example.table.lemma, *self.lemmas[:2]]))[:2]
        return ", ".join(named) + (f" +{self.size - len(named)}" if self.size > len(named) else "")


def grow_tree(patterns: Sequence[Pattern]) -> Branch:
    if len(patterns) > MAX_PATTERNS:
        raise InputError(
            f"The tables have {len(patterns):,} different patterns, and {MAX_PATTERNS:,} can be clustered. "
            "Tables that lack different cells differ in pattern, so fill them in first, or take a sample."
        )
    branches = [Branch(pattern, len(pattern.stems)) for pattern in patterns]
    if len(patterns) > 1:
        # The root of a cosine distance is Euclidean, as Ward's method needs.
        unlike = distances(patterns)
        for first, second, height, _ in linkage(np.sqrt(unlike, out=unlike), "ward"):
            pair = sorted((branches[int(first)], branches[int(second)]), key=lambda branch: -branch.size)
            largest = max((branch.pattern for branch in pair), key=lambda pattern: len(pattern.stems))
            branches.append(Branch(largest, pair[0].size + pair[1].size, float(height), tuple(pair)))
    return branches[-1]


def split_into(count: int, branches: Sequence[Branch], stops: Collection[Branch] = ()) -> set[Branch]:
    """Undo the highest merges until there are `count` branches, or only leaves and `stops`."""
    finished: set[Branch] = set()
    heap = [(-branch.height, order, branch) for order, branch in enumerate(branches)]
    heapq.heapify(heap)
    order = len(heap)
    while heap and len(heap) + len(finished) < count:
        branch = heapq.heappop(heap)[2]
        if not branch.children or branch in stops:
            finished.add(branch)
            continue
        for child in branch.children:
            heapq.heappush(heap, (-child.height, order := order + 1, child))
    return finished | {branch for _, _, branch in heap}
