"""Accuracy with its confidence interval, and mistakes gathered by kind."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from fstmorph.core.align import changes
from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.runtime.analyser import Analyser

CONFIDENCE = 0.95


class Accuracy(NamedTuple):
    """`low` and `high` bound the share that is right."""

    right: int
    total: int
    low: float
    high: float


class Mistake(NamedTuple):
    """`found` is empty if the generator gave nothing."""

    lemma: str
    tags: Tags
    expected: str
    found: str


class MistakeKind(NamedTuple):
    description: str
    forms: int
    lemmas: int
    example: Mistake


@dataclass
class Scores:
    """`tallies` has the number of right cells and of all cells for each table."""

    tallies: list[tuple[int, int]] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    cell_totals: Counter[Tags] = field(default_factory=Counter)

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(
            self.tallies + other.tallies, self.mistakes + other.mistakes, self.cell_totals + other.cell_totals
        )

    @property
    def forms(self) -> Accuracy:
        return accuracy(self.tallies)

    @property
    def tables(self) -> Accuracy:
        return accuracy([(right == total, 1) for right, total in self.tallies])

    def commonest_mistakes(self) -> list[MistakeKind]:
        """Those that most lemmas share come first, since one odd word can be wrong in fifty cells."""
        by_kind = defaultdict(list)
        for mistake in self.mistakes:
            by_kind[_describe(mistake)].append(mistake)
        kinds = [
            MistakeKind(description, len(found), len({mistake.lemma for mistake in found}), found[0])
            for description, found in by_kind.items()
        ]
        return sorted(kinds, key=lambda kind: (-kind.lemmas, -kind.forms, kind.description))

    def hardest_cells(self) -> list[tuple[Tags, int, int]]:
        """Each cell that has mistakes, with how many and of how many forms."""
        wrong = Counter(mistake.tags for mistake in self.mistakes)
        return [(tags, count, self.cell_totals[tags]) for tags, count in wrong.most_common()]


def score(model: Analyser, tables: Sequence[Table]) -> Scores:
    """A cell is right if the generator's first form is one of its variants, or of a homograph's."""
    homographs = defaultdict(list)
    for table in tables:
        homographs[table.lemma].append(table.cells)
    scores = Scores()
    for table in tables:
        before = len(scores.mistakes)
        for tags, forms in table.cells.items():
            found = next(iter(model.generate(table.lemma, tags)), "")
            if not any(found in cells.get(tags, ()) for cells in homographs[table.lemma]):
                scores.mistakes.append(Mistake(table.lemma, tags, forms[0], found))
        scores.tallies.append((len(table.cells) - len(scores.mistakes) + before, len(table.cells)))
        scores.cell_totals.update(table.cells.keys())
    return scores


def accuracy(tallies: Sequence[tuple[int, int]]) -> Accuracy:
    """Wilson's interval. A table's cells tend to fail together, so they count as fewer independent trials."""
    right, total = map(sum, zip(*tallies, strict=True))
    share, tables = right / total, len(tallies)
    spread = sum((hits - share * size) ** 2 for hits, size in tallies)
    trials = min(share * (1 - share) * total**2 / spread, total) if spread > 1e-9 else tables
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    centre = (share + z * z / (2 * trials)) / (1 + z * z / trials)
    margin = z * sqrt(share * (1 - share) / trials + (z / (2 * trials)) ** 2) / (1 + z * z / trials)
    return Accuracy(right, total, min(max(centre - margin, 0.0), share), max(min(centre + margin, 1.0), share))


def _describe(mistake: Mistake) -> str:
    """Such as `-te for -ete`, or `a for ä`."""
    if not mistake.found:
        return "no form"
    parts = []
    for start, end, found_start, found_end in changes(mistake.expected, mistake.found):
        expected, found = mistake.expected[start:end], mistake.found[found_start:found_end]
        shape = "{}-" if not start else "-{}" if end == len(mistake.expected) else "{}"
        expected, found = (shape.format(text.replace(" ", "␣")) if text else "" for text in (expected, found))
        parts.append(
            f"{found} for {expected}" if expected and found else f"extra {found}" if found else f"no {expected}"
        )
    return ", ".join(parts)
