"""Which column of a sheet holds what.

long                               wide
Haus   Häuser    N;NOM;PL          lemma   pos   NOM;PL   DAT;PL
Haus   Häusern   N;DAT;PL          Haus    N     Häuser   Häusern
"""

from dataclasses import dataclass, field

from fstmorph.errors import InputError
from fstmorph.readers.features import looks_like_tags
from fstmorph.readers.headings import MAX_TITLE_ROWS, Cells, NumberedRow, is_comment, refuse_data_above, role_of
from fstmorph.readers.sheets import Sheet

INHERENT_ROLES = ("pos", "tags", "gender")


class NoTablesError(InputError):
    """The sheet has neither layout."""


@dataclass
class Long:
    """Rows before `start` are titles. `inherent` gives columns by their roles."""

    start: int
    lemma: int
    form: int
    tags: int
    width: int = 3
    header: Cells = field(default_factory=list)
    inherent: dict[str, int] = field(default_factory=dict)


@dataclass
class Wide:
    start: int
    lemma: int
    cells: list[int]
    header: Cells
    inherent: dict[str, int]


def find_layout(sheet: Sheet) -> Long | Wide:
    rows = [row for row in sheet.sample if not is_comment(row[1])]
    for place, (number, cells) in enumerate(rows[:MAX_TITLE_ROWS]):
        if sum(map(bool, cells)) > 1 and (
            layout := _long_header(number, cells) or _wide_header(sheet, number, cells, rows[place + 1 :])
        ):
            if isinstance(layout, Long):
                places = layout.lemma, layout.tags
                refuse_data_above(sheet.name, rows[:place], number, places, lambda _, tags: looks_like_tags(tags))
            return layout
    return _bare_rows(sheet, rows)


def _long_header(number: int, cells: Cells) -> Long | None:
    roles = [role_of(cell) for cell in cells]
    if "word" in roles:
        roles[roles.index("word")] = "form" if "lemma" in roles else "lemma"
    if not {"lemma", "form", "tags"}.issubset(roles):
        return None
    inherent: dict[str, int] = {role: roles.index(role) for role in ("pos", "gender") if role in roles}
    return Long(number + 1, roles.index("lemma"), roles.index("form"), roles.index("tags"), len(cells), cells, inherent)


def _wide_header(sheet: Sheet, number: int, cells: Cells, below: list[NumberedRow]) -> Wide | None:
    roles = [role_of(cell) for cell in cells]
    lemma = next((roles.index(role) for role in ("lemma", "word") if role in roles), None)
    named = [column for column, cell in enumerate(cells) if cell and not roles[column]]
    tagged = [column for column in named if looks_like_tags(cells[column])]
    if not named or (lemma is None and (len(tagged) < 2 or 2 * len(tagged) <= len(named))):
        return None
    if not below and tagged == [2] and len(cells) == 3 and len(named) == 2:
        return None  # The one row of a long table, whose lemma is `word`.
    if any(not roles[column] for column in _tag_columns(below, len(cells))):
        return None
    if lemma is None:
        filled = (column for column in range(len(cells)) if any(any(row[column : column + 1]) for _, row in below))
        lemma = next((column for column in filled if not roles[column]), named[0])
        named = [column for column in named if column != lemma or column in tagged]
    if tagged:
        for column in named:
            if column not in tagged and not cells[column].isupper():
                raise sheet.error(
                    number,
                    column,
                    f"is '{cells[column]}' a cell of the tables? If so, write it as tags, such as V;PST;3;SG. "
                    "If not, put # before it.",
                )
    inherent = {role: roles.index(role) for role in INHERENT_ROLES if role in roles}
    return Wide(number + 1, lemma, named, cells, inherent)


def _tag_columns(rows: list[NumberedRow], width: int) -> list[int]:
    found = []
    for column in range(width):
        values = [cells[column] for _, cells in rows if column < len(cells) and cells[column]]
        if 2 * len(values) >= len(rows) and 2 * sum(map(looks_like_tags, values)) > len(values):
            found.append(column)
    return found


def _bare_rows(sheet: Sheet, rows: list[NumberedRow]) -> Long:
    """Long rows with no header: the tags may be in any column, and the lemma comes before the form."""
    full = [row for row in rows if sum(map(bool, row[1])) > 1]
    if not full:
        raise NoTablesError(
            f"{sheet.name} has only one column. Put tabs, commas or semicolons between lemma, form and tags."
        )
    first = min(next(column for column, cell in enumerate(cells) if cell) for _, cells in full)
    columns = [first, first + 1, first + 2]
    capitals = all(cells[first + 2].isupper() for _, cells in full if len(cells) > first + 2)
    candidates = [column for column in _tag_columns(full, first + 3) if column >= first]
    if not candidates and not (capitals and len(full[0][1]) == first + 3):
        raise NoTablesError(
            f"{sheet.name}, row {full[0][0]}: found no tags such as V;PST;3;SG in a column or a header. Start with "
            "the header `lemma, form, tags` for a form a row, or with `lemma` and each cell's tags for a lemma a row."
        )
    tags = max(candidates, default=first + 2)
    number, cells = full[0]
    values = [cells[tags] for _, cells in full if len(cells) > tags]
    odd = "".join(cells[tags : tags + 1])
    is_in_capitals = odd.isalpha() and "".join(cells).isupper() and not "".join(full[-1][1]).isupper()
    if values.count(odd) == 1 and (odd != odd.upper() or is_in_capitals) and not looks_like_tags(odd):
        raise sheet.error(number, tags, f"expected tags, and found '{odd}'. A header reads `lemma, form, tags`.")
    # A row that was typed with spaces is an error, and must not pass for a title.
    mistyped = (row for row, cells in rows if ";" in (last := " ".join(cells).split()[-1]) and looks_like_tags(last))
    columns.remove(tags)
    return Long(min(number, next(mistyped, number)), columns[0], columns[1], tags, first + 3)
