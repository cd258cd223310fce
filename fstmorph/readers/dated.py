"""Text in order of time, as rows `date⇥text`. A date is a number, such as a year or an age, or YYYY-MM-DD."""

import re
import sys
from collections.abc import Iterator

from fstmorph.errors import InputError
from fstmorph.readers.files import InputFile
from fstmorph.readers.headings import is_comment

_DATE = r"\d{4}-\d\d(?:-\d\d)?|\d{1,15}(?:\.\d+)?"
_ROW = re.compile(rf' *"?({_DATE})"? *(?:[\t,;](.*))?', re.ASCII)
_MOST_TITLE_LINES = 5


def date_order(date: str) -> tuple[float, ...]:
    if not re.fullmatch(_DATE, date, re.ASCII):
        raise InputError(f"'{date}' is no date. Give a number, such as a year or an age in days, or YYYY-MM-DD.")
    return tuple(map(float, date.split("-")))


def read_dated(file: InputFile, date: str | None = None) -> Iterator[tuple[int, str, str]]:
    """Each line's number, date and text. With a `date`, the file is plain text of that date."""
    started = False
    for number, line in enumerate(file.lines(), 1):
        if date:
            yield number, date, line
        elif row := _ROW.fullmatch(line):
            started = True
            yield number, row[1], row[2] or ""
        elif not line.strip(" \t,;") or is_comment([line]):
            continue
        elif started or number > _MOST_TITLE_LINES or line.lstrip()[:1].isdigit():
            raise InputError(
                f"{file.name}, line {number}: expected a date, a tab and text. For plain text, give its --date."
            )
        else:
            print(f"Skipping {file.name}, line {number}: it has no date, and is taken for a heading.", file=sys.stderr)
