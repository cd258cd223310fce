"""Tables that differ only in their stems, folded into one pattern."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from fstmorph.core.cell_order import cell_order
from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.paradigms.stems import Stem

# Filling and checking treat the lemma as one more cell.
LEMMA: Tags = ()


@dataclass(eq=False)
class Pattern:
    """`cells` gives each cell's templates, one for each variant."""

    cells: dict[Tags, tuple[str, ...]]
    stems: list[Stem]

    @property
    def example(self) -> Stem:
        """A short word, though not so short that its stem is hard to see."""
        return min(self.stems, key=lambda stem: (abs(len("".join(stem.pieces)) - 4), len(stem.table.lemma)))


def fold(stems: Iterable[Stem], ignored: Collection[str] = ()) -> list[Pattern]:
    """The patterns, largest first. `ignored` features are dropped from their cells."""

    @cache
    def ordered(cells: tuple[Tags, ...]) -> tuple[tuple[Tags, ...], tuple[Tags, ...]]:
        own = tuple(sorted(cells, key=cell_order))
        return own, tuple(tuple(feature for feature in tags if feature not in ignored) for tags in own)

    groups = defaultdict(list)
    for stem in stems:
        own, shared = ordered(tuple(stem.table.cells))
        templates = tuple([tuple(map(stem.templates.__getitem__, stem.table.cells[tags])) for tags in own])
        groups[shared, templates].append(stem)
    patterns = [Pattern(dict(zip(*key, strict=True)), members) for key, members in groups.items()]
    return sorted(patterns, key=lambda pattern: -len(pattern.stems))


def by_part_of_speech(tables: Iterable[Table]) -> dict[str, list[Table]]:
    groups = defaultdict(list)
    for table in tables:
        groups[table.pos if table.cells else ""].append(table)
    return groups


def with_lemma(table: Table) -> Table:
    return Table(table.lemma, table.cells | {LEMMA: (table.lemma,)})


def inherent_features(tables: Sequence[Table]) -> set[str]:
    """Those that no table varies, such as a noun's gender. The part of speech is not among them."""
    constant: set[str] = set()
    varying: set[str] = set()
    for cells in {tuple(table.cells) for table in tables if len(table.cells) > 1}:
        varying.update(tags[0] for tags in cells)
        for feature, count in Counter(feature for tags in cells for feature in set(tags)).items():
            (constant if count == len(cells) else varying).add(feature)
    # What every table has, as PRS in a file of present tenses, tells no two apart and can stay.
    return {name for name in constant - varying if not all(name in next(iter(table.cells)) for table in tables)}
