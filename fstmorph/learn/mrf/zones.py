"""Groups the cells that predict each other, so that a whole table can be predicted from a few principal parts.

In a German verb, `sprang` gives `sprangst`, `sprangen` and `sprangt` without fail, but not `gesprungen`. So the past
is one zone with `sprang` as its head, and the participle is another. The cells that follow from the lemma are a third.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.links import LEMMA, Links, overlap

# A cell follows a head if about the same lexemes change their stem in both, and no vowel changes between the two.
SAME_LEXEMES = 0.65
LIKELY_TWINS = 0.8
COMMON = 0.1
MOST_HEADS_TRIED = 8
# A cell that fewer of its kind's tables have, compared with the commonest cell, is predicted only when asked for.
USUAL_SHARE = 0.2


class Zone(NamedTuple):
    """Each member is a group of cells that are always spelled alike. The first has the head, unless that is LEMMA."""

    head: Tags
    members: list[list[Tags]]


class Kind(NamedTuple):
    """Lexemes with the same cells: a part of speech, or one gender of it."""

    pos: str
    cells: tuple[Tags, ...]
    lemmas: list[str]
    # The share of its tables' cells that have a form.
    fullness: float

    @property
    def dense(self) -> bool:
        return self.fullness >= 0.5

    def has(self, features: Iterable[str]) -> bool:
        return any({self.pos, *tags}.issuperset(features) for tags in self.cells)


def find_kinds(tables: Sequence[Table]) -> list[Kind]:
    """The commonest first. A feature is inherent if each table has it in all its cells or in none, as with gender."""
    by_pos: dict[str, list[Table]] = {}
    for table in tables:
        by_pos.setdefault(table.pos, []).append(table)
    kinds = []
    for pos, members in by_pos.items():
        inherent = _inherent_features(members)
        groups: dict[frozenset[str], list[Table]] = {}
        for table in members:
            groups.setdefault(inherent.intersection(next(iter(table.cells))), []).append(table)
        for group in groups.values():
            counts = Counter(tags for table in group for tags in table.cells)
            # Among single forms, every cell is rare.
            least = USUAL_SHARE * most if 2 * (most := max(counts.values())) > len(group) else 0
            cells = tuple(tags for tags, count in counts.items() if count >= least)
            fullness = sum(counts[tags] for tags in cells) / len(cells) / len(group)
            kinds.append(Kind(pos, cells, [table.lemma for table in group], fullness))
    return sorted(kinds, key=lambda kind: -len(kind.lemmas))


def _inherent_features(tables: Sequence[Table]) -> frozenset[str]:
    constant: Counter[str] = Counter()
    varying: set[str] = set()
    for table in tables:
        if len(table.cells) > 3:
            cells = [set(tags) for tags in table.cells]
            constant.update(set.intersection(*cells))
            varying |= set.union(*cells) - set.intersection(*cells)
    return frozenset(constant.keys() - varying)


def find_zones(cells: Sequence[Tags], links: Links, shares: Mapping[Tags, float]) -> list[Zone]:
    """The lemma's zone comes first. Cells with a larger share of the text are the first to become heads."""
    zones: dict[Tags, list[list[Tags]]] = {LEMMA: []}
    mistakes = cache(links.mistakes)

    @cache
    def changes(tags: Tags) -> frozenset[tuple[int, str | None]]:
        """The rows with a new vowel, marked None, and those with a change at the head, with the new head."""
        edges = links.edges(tags).items()
        vowels = {(row, None) for row, edge in edges if edge.changes_vowel}
        return frozenset(vowels | {(row, edge.head) for row, edge in edges if edge.old_head or edge.head})

    def follows(head: Tags, tags: Tags) -> bool:
        if overlap(changes(head), changes(tags)) < SAME_LEXEMES or (wrong := mistakes(head, tags)) is None:
            return False
        return not links.alternates(head, tags) and len(wrong) <= len(changes(tags)) + len(mistakes(LEMMA, tags) or ())

    for tags in sorted(cells, key=lambda tags: -shares.get(tags, 0.0)):
        regularities = links.regularities(tags)
        regular = mistakes(LEMMA, tags) == set() and not links.changing(tags).any()
        # The text may show irregular forms that no table does, so a common cell is free to differ, even from a twin.
        if regular and shares.get(tags, 0) >= COMMON and not links.are_twins(LEMMA, tags):
            zones[tags] = [[tags]]
            continue
        groups = zones[LEMMA] if regular else [group for members in zones.values() for group in members]
        likely = (group for group in groups if regularities[group[0]] > LIKELY_TWINS)
        if twins := next((group for group in likely if links.are_twins(group[0], tags)), None):
            twins.append(tags)
            continue
        heads = sorted(list(zones)[1:], key=lambda head: -regularities[head])[:MOST_HEADS_TRIED]
        fitting = [head for head in heads if follows(head, tags)]
        if fitting:
            zones[min(fitting, key=lambda head: len(mistakes(head, tags) or ()))].append([tags])
        else:
            zones.setdefault(LEMMA if regular else tags, []).append([tags])
    return [Zone(head, members) for head, members in zones.items()]
