"""Lists with a word a row: `lemma⇥part of speech` and `word⇥count`. The second column is optional."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fstmorph.core.tags import Tags
from fstmorph.errors import InputError
from fstmorph.readers.features import could_be_tags, typed_tags
from fstmorph.readers.files import FileOrPath, as_file
from fstmorph.readers.headings import (
    HEADINGS,
    LEMMA,
    TAGS,
    WORD,
    Column,
    find_columns,
    is_comment,
    note_skipped,
    says_total,
)
from fstmorph.readers.sheets import Sheet, read_sheets, unquoted

_COUNT = re.compile(r"[0-9]{1,15}(?:\.0)?|[1-9][0-9]{0,2}(?:[, '\u00a0\u202f][0-9]{3}){1,4}")
_COUNTS = Column("its count", HEADINGS["count"])
_SHORT_LIST = 10


class Lemma(NamedTuple):
    """A word whose table is to be predicted. `tags` may be empty, or hold more than the part of speech: N;FEM."""

    text: str
    tags: Tags

    @property
    def pos(self) -> str:
        return self.tags[0].partition(".")[0] if self.tags else ""


def read_lemmas(source: FileOrPath) -> list[Lemma]:
    pairs = _pairs(source, (LEMMA, TAGS), could_be_tags, "a part of speech such as V or N;FEM")
    return list(dict.fromkeys(Lemma(word, typed_tags(tags) if tags else ()) for _, word, tags in pairs))


def read_words(source: FileOrPath) -> Counter[str]:
    """A row with no count counts once."""
    file = as_file(source)
    counts: Counter[str] = Counter()
    for row in _pairs(file, (WORD, _COUNTS), lambda text: bool(_COUNT.fullmatch(text)), "a whole number"):
        number, word, typed = row
        counts[word] += (count := int(re.sub(r"\.0$|\D", "", typed)) if typed else 1)
    # A list in rising order may end 1, 1, 2, so a short one must also call its last row a total.
    if typed and 2 * count == counts.total() and len(counts) > (2 if says_total(word) else _SHORT_LIST):
        note_skipped(file.name, number, [word, typed], "a total")
        counts[word] -= count
        if not counts[word]:
            del counts[word]
    return counts


def _pairs(
    source: FileOrPath, wanted: tuple[Column, Column], fits: Callable[[str], bool], expected: str
) -> Iterator[tuple[int, str, str]]:
    """Each row's number, its word and what follows that."""
    file = as_file(source)
    found = False
    for sheet in read_sheets(file, quoted_tabs=False):
        columns = find_columns(sheet.name, sheet.unquoted_sample(), wanted, lambda _, value: fits(value))
        start, (word_column, value_column), header = columns
        width = columns.width
        if not header:
            _refuse_joined_columns(sheet, start, fits)
        for number, cells in sheet.rows:
            if number < start or cells == header or is_comment(cells):
                continue
            if len(cells) > width and any(map(str.strip, cells[width:])):
                raise sheet.error(number, width, f"expected only a word and {expected}. Remove this column.")
            cells = [*cells, *[""] * width]
            word, value = sheet.word(unquoted(cells[word_column]), number, word_column), unquoted(cells[value_column])
            if not word:
                raise sheet.error(number, word_column, "the word is missing.")
            if value and not fits(value):
                raise sheet.error(number, value_column, f"expected {expected}, and found '{value[:40]}'.")
            found = True
            yield number, word, value
    if not found:
        raise InputError(f"{file.name} has no words. Give a word a line.")


def _refuse_joined_columns(sheet: Sheet, start: int, fits: Callable[[str], bool]) -> None:
    sample = [row for row in sheet.sample if row[0] >= start and not is_comment(row[1])]
    rows = [cells for _, cells in sample]
    spaced = [pieces for cells in rows if len(pieces := cells[0].split()) > 1 and not any(cells[1:])]
    if 2 * sum(fits(pieces[0]) or fits(pieces[-1]) for pieces in spaced) > len(rows):
        raise sheet.error(sample[0][0], None, "the columns have spaces between them. Put a tab there.")
    for number, cells in sample:
        match = re.fullmatch(r"[^\d,;]+[,;](.+)", cells[0])
        if match and fits(match[1].strip()) and not any(cells[1:]):
            raise sheet.error(number, 0, f"'{cells[0]}' seems to be two columns. Put a tab between them.")
