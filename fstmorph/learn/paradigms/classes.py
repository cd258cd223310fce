"""Inflection classes: a cut through the tree of each part of speech."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.errors import InputError
from fstmorph.learn.paradigms.description import shortest_cut
from fstmorph.learn.paradigms.patterns import by_part_of_speech, fold, inherent_features
from fstmorph.learn.paradigms.stems import Definition, Stem, find_stems
from fstmorph.learn.paradigms.templates import shown
from fstmorph.learn.paradigms.tree import Branch, grow_tree, split_into

# The share of a class that makes a second template worth showing.
USUAL = 0.25


@dataclass(frozen=True)
class InflectionClass:
    """`name` is the part of speech and the rank by size, such as V2."""

    name: str
    branch: Branch

    @property
    def size(self) -> int:
        return self.branch.size

    @property
    def members(self) -> list[Stem]:
        """Those with the class's commonest pattern come first."""
        return [stem for pattern in self.branch.patterns for stem in pattern.stems]

    @property
    def example(self) -> Stem:
        return self.branch.pattern.example

    @cached_property
    def pattern(self) -> dict[Tags, str]:
        """The example's templates, with X for the stem, and any that many others have instead: `ge-X-t or X-t`."""
        patterns = self.branch.patterns
        described = {}
        for tags, own in self.branch.pattern.cells.items():
            counts: Counter[tuple[str, ...]] = Counter()
            for pattern in patterns:
                counts[pattern.cells.get(tags, own)] += len(pattern.stems)
            usual = [own, *(other for other, count in counts.most_common() if count >= USUAL * self.size)]
            described[tags] = " or ".join("|".join(map(shown, variants)) for variants in dict.fromkeys(usual))
        return described


@dataclass(frozen=True)
class Taxonomy:
    """The tree of one part of speech, and its classes, largest first."""

    pos: str
    root: Branch
    classes: list[InflectionClass]

    @property
    def summary(self) -> str:
        counts = {"table": self.root.size, "pattern": len(self.root.patterns), "class": len(self.classes)}
        nouns = (noun if count == 1 else f"{noun}{'e' * noun.endswith('s')}s" for noun, count in counts.items())
        return f"{self.pos}: " + ", ".join(
            f"{count:,} {noun}" for noun, count in zip(nouns, counts.values(), strict=True)
        )

    def telling_cells(self, count: int) -> list[Tags]:
        """The few cells that best tell the classes apart, as a dictionary's principal parts do."""
        patterns = [found.pattern for found in self.classes]
        cells = list(dict.fromkeys(tags for pattern in patterns for tags in pattern))
        chosen = cells[:1]

        def told_apart(tags: Tags) -> tuple[int, int]:
            groups = {tuple(pattern.get(cell) for cell in (*chosen, tags)) for pattern in patterns}
            return len(groups), len({pattern.get(tags) for pattern in patterns})

        while len(chosen) < min(count, len(cells)):
            chosen.append(max((tags for tags in cells if tags not in chosen), key=told_apart))
        return sorted(chosen, key=cells.index)


def classify(
    tables: Sequence[Table], definition: Definition = "subsequence", classes: int | None = None
) -> list[Taxonomy]:
    """A taxonomy for each part of speech, with at most so many `classes`, or else as description length chooses."""
    if classes is not None and classes < 1:
        raise InputError(f"There must be at least one class, and not {classes}.")
    taxonomies = []
    for pos, group in by_part_of_speech(tables).items():
        root = grow_tree(fold(find_stems(group, definition), inherent_features(group)))
        cut = split_into(classes, [root]) if classes else shortest_cut(root)
        ranked = sorted((branch for branch in root.walk(cut) if branch in cut), key=lambda branch: -branch.size)
        found = [InflectionClass(f"{pos}{rank}", branch) for rank, branch in enumerate(ranked, 1)]
        taxonomies.append(Taxonomy(pos, root, found))
    return taxonomies
