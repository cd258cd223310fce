"""Files that say something of a word in each row: its pronunciation, its modern spelling or its morphs."""

import re
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fstmorph.errors import InputError
from fstmorph.readers.files import FileOrPath, as_file
from fstmorph.readers.layout import is_comment
from fstmorph.readers.sheets import Cells, Sheet, read_sheets, unquoted


class Column(NamedTuple):
    """`headings` is a pattern for the names that a header may give the column."""

    name: str
    headings: str


class Row(NamedTuple):
    """`cells` are in the order of the columns asked for. An optional one may be empty."""

    sheet: Sheet
    number: int
    cells: Cells


WORD = Column("word", "words?|forms?|word ?forms?|tokens?|spellings?|orthography|graphemes?")


def read_pairs(
    source: FileOrPath, columns: tuple[Column, ...], looks_swapped: Callable[[str, str], bool]
) -> Iterator[Row]:
    """The rows that have the first two columns. A header may put the columns in any order."""
    file = as_file(source)
    layout = f"Give rows of {columns[0].name}, a tab, and {columns[1].name}."
    found = 0
    for sheet in read_sheets(file, quoted_tabs=False):
        start, places, has_header = _layout(sheet, columns, looks_swapped)
        whole, lacking = 0, []
        for number, cells in sheet.rows:
            if number < start or is_comment(cells):
                continue
            if not has_header and any(map(str.strip, cells[max(places) + 1 :])):
                raise sheet.error(number, max(places) + 1, f"this is a column too many. {layout}")
            picked = [unquoted(cells[place]) if 0 <= place < len(cells) else "" for place in places]
            if picked[0] and picked[1]:
                whole += 1
                yield Row(sheet, number, [sheet.word(picked[0], number, places[0]), *picked[1:]])
            else:
                lacking.append(number)
        if len(lacking) > whole:
            raise sheet.error(lacking[0], None, f"expected two columns. {layout}")
        if lacking:
            others = f" and {len(lacking) - 1:,} more" if lacking[1:] else ""
            print(f"Skipping {sheet.name}, row {lacking[0]}{others}: a column is empty.", file=sys.stderr)
        found += whole
    if not found:
        raise InputError(f"{file.name} has no words. {layout}")


def _layout(
    sheet: Sheet, columns: tuple[Column, ...], looks_swapped: Callable[[str, str], bool]
) -> tuple[int, list[int], bool]:
    """The first row of words, each column's place or -1, and whether a header gave them."""
    rows = [(number, [*map(unquoted, cells)]) for number, cells in sheet.sample if not is_comment(cells)]
    full = [(number, cells) for number, cells in rows if sum(map(bool, cells)) > 1]
    if not full:
        return 0, list(range(len(columns))), False
    number, cells = full[0]
    names = [re.sub(r"[\s_-]+", " ", cell.lower()) for cell in cells]
    places = [next((i for i, name in enumerate(names) if re.fullmatch(c.headings, name)), -1) for c in columns]
    if min(places[:2]) >= 0 and places[0] != places[1]:
        return number + 1, places, True
    first = min(next(place for place, cell in enumerate(cells) if cell) for _, cells in full)
    places = list(range(first, first + len(columns)))
    pairs = [cells[first : first + 2] for _, cells in full]
    if 2 * sum(looks_swapped(*pair) for pair in pairs) > len(pairs):
        places[:2] = first + 1, first
    return 0, places, False
