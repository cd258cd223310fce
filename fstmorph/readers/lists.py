"""Lists with a word a row: `lemma⇥part of speech` and `word⇥count`. The second column is optional."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fstmorph.core.tags import Tags
from fstmorph.errors import InputError
from fstmorph.readers.features import looks_like_tags, typed_tags
from fstmorph.readers.files import FileOrPath, as_file
from fstmorph.readers.layout import has_title, is_comment, role_of
from fstmorph.readers.sheets import Sheet, note_heading, read_sheets, unquoted

_COUNT = re.compile(r"[0-9]{1,15}(?:\.0)?|[1-9][0-9]{0,2}(?:[, '\u00a0\u202f][0-9]{3}){1,4}")
_TOTAL = re.compile(r"(?i)\b(?:total|sum)\b")
_SHORT_LIST = 10
_HEADINGS = {"lemma", "word", "form"}


class Lemma(NamedTuple):
    """A word whose table is to be predicted. `tags` may be empty, or hold more than the part of speech: N;FEM."""

    text: str
    tags: Tags

    @property
    def pos(self) -> str:
        return self.tags[0].partition(".")[0] if self.tags else ""


def read_lemmas(source: FileOrPath) -> list[Lemma]:
    def is_tags(text: str) -> bool:
        return looks_like_tags(text) or (text.isupper() and text.isascii()) or text.lower() in ("adjective", "adverb")

    pairs = _pairs(source, {"pos", "tags"}, is_tags, "a part of speech such as V or N;FEM")
    return list(dict.fromkeys(Lemma(word, typed_tags(tags) if tags else ()) for word, tags in pairs))


def read_words(source: FileOrPath) -> Counter[str]:
    """A row with no count counts once."""
    file = as_file(source)
    counts: Counter[str] = Counter()
    for word, typed in _pairs(file, {"count"}, lambda text: bool(_COUNT.fullmatch(text)), "a whole number"):
        counts[word] += (count := int(re.sub(r"\.0$|\D", "", typed)) if typed else 1)
    # A list in rising order may end 1, 1, 2, so a short one must also call its last row a total.
    if typed and 2 * count == counts.total() and len(counts) > (2 if _TOTAL.search(word) else _SHORT_LIST):
        print(f"Skipping {file.name}, last row: '{word}' has the sum of all the others.", file=sys.stderr)
        counts[word] -= count
        if not counts[word]:
            del counts[word]
    return counts


def _pairs(
    source: FileOrPath, roles: set[str], fits: Callable[[str], bool], expected: str
) -> Iterator[tuple[str, str]]:
    """Each row's word and what follows it, which has one of the `roles`."""
    file = as_file(source)
    found = False
    for sheet in read_sheets(file, quoted_tabs=False):
        start, word_column, value_column, width = _columns(sheet, roles, fits)
        for number, cells in sheet.rows:
            if number < start or is_comment(cells):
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
            yield word, value
    if not found:
        raise InputError(f"{file.name} has no words. Give a word a line.")


def _columns(sheet: Sheet, roles: set[str], fits: Callable[[str], bool]) -> tuple[int, int, int, int]:
    """The first row of words, the columns of words and of values, and the number of columns."""
    for place, (number, cells) in enumerate(sheet.sample):
        found = [role_of(unquoted(cell)) for cell in cells]
        word = next((column for column, role in enumerate(found) if role in _HEADINGS), None)
        value = next((column for column, role in enumerate(found) if role in roles), None)
        if word is not None and value is not None:
            return number + 1, word, value, len(cells)
        if not place and word == 0 and not any(cells[1:]) and found[0] != "form":
            return _after_title(sheet, 1), 0, 1, 2
    rows = [cells for _, cells in sheet.sample]
    spaced = [pieces for cells in rows if len(pieces := cells[0].split()) > 1 and not any(cells[1:])]
    if 2 * sum(fits(pieces[0]) or fits(pieces[-1]) for pieces in spaced) > len(rows):
        raise sheet.error(sheet.sample[0][0], None, "the columns have spaces between them. Put a tab there.")
    for number, cells in sheet.sample:
        match = re.fullmatch(r"[^\d,;]+[,;](.+)", cells[0])
        if match and fits(match[1].strip()) and not any(cells[1:]):
            raise sheet.error(number, 0, f"'{cells[0]}' seems to be two columns. Put a tab between them.")
    pairs = [cells for cells in rows if len(cells) > 1 and cells[1]]
    swapped = sum(fits(cells[0]) and not fits(cells[1]) for cells in pairs) > len(rows) / 2
    # Where every later row has both columns, the rows before them are a title.
    lone = [sum(map(bool, cells)) == 1 for cells in rows]
    titles = sum(lone) if len(pairs) > max(sum(lone), 2) and not any(lone[sum(lone) :]) else 0
    titles = titles if any(" " in cells[0] for cells in rows[:titles]) else has_title(sheet)
    return _after_title(sheet, titles), int(swapped), int(not swapped), 2


def _after_title(sheet: Sheet, count: int) -> int:
    for row in sheet.sample[:count]:
        note_heading(sheet, *row)
    return sheet.sample[count - 1][0] + 1 if count else 0
