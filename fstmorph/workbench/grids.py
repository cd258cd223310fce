"""A lemma's forms laid out as a grammar would print them, with a column for each number."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from fstmorph.core.analysis import Form
from fstmorph.core.cell_order import NUMBERS, cell_order
from fstmorph.core.tags import Tags
from fstmorph.core.tiers import LISTED
from fstmorph.runtime.generation import INHERENT_IN_NOUNS, NOUNS


@dataclass
class Row:
    label: str
    cells: list[list[str]]


@dataclass
class Grid:
    """`shared` is the part of speech and a noun's gender. `tiers` names the fall-back tiers that gave forms."""

    shared: Tags
    tiers: list[str]
    columns: list[str]
    sections: list[list[Row]]


def grids(forms: Iterable[Form]) -> list[Grid]:
    """A grid for each part of speech, and for each gender of a noun."""
    lexemes: dict[Tags, list[Form]] = defaultdict(list)
    for form in forms:
        pos = "".join(form.tags[:1]).partition(".")[0]
        lexemes[pos, *(feature for feature in form.tags if pos in NOUNS and feature in INHERENT_IN_NOUNS)].append(form)
    return [_grid(cells, shared) for shared, cells in lexemes.items()]


def _grid(forms: list[Form], shared: Tags) -> Grid:
    rows: dict[Tags, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for form in forms:
        number = next((feature for feature in form.tags if feature in NUMBERS), "")
        rows[tuple(feature for feature in form.tags if feature != number)][number].append(form.text)
    numbers = [number for number in NUMBERS if any(number in row for row in rows.values())] or [""]

    def row(tags: Tags) -> Row:
        label = " ".join(feature.removeprefix(f"{shared[0]}.") for feature in tags if feature not in shared)
        # A form that has no number goes in the first column.
        first = list(dict.fromkeys(rows[tags][""] + rows[tags][numbers[0]]))
        return Row(label, [first, *(rows[tags][number] for number in numbers[1:])])

    blocks = groupby(sorted(rows, key=cell_order), lambda tags: cell_order(tags)[:2])
    tiers = sorted({form.tier for form in forms} - {LISTED.name})
    return Grid(shared, tiers, numbers, [[row(tags) for tags in block] for _, block in blocks])
