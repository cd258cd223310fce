"""Classes of related words: a class a line with tabs between, or a word a line with empty lines between classes."""

from fstmorph.errors import InputError
from fstmorph.readers.files import FileOrPath, as_file
from fstmorph.readers.headings import WORD, after_titles, is_comment
from fstmorph.readers.sheets import read_sheets


def read_classes(source: FileOrPath) -> list[list[str]]:
    file = as_file(source)
    classes: list[list[str]] = []
    for sheet in read_sheets(file):
        start = after_titles(sheet.name, sheet.sample, WORD)
        rows = [
            (number, [sheet.word(cell, number, column) for column, cell in enumerate(cells) if cell.strip()])
            for number, cells in sheet.rows
            if number >= start and not is_comment(cells)
        ]
        in_blocks = all(len(words) == 1 for _, words in rows)
        previous = -1
        for number, words in rows:
            if in_blocks and number == previous + 1:
                classes[-1] += words
            else:
                classes.append(words)
            previous = number
    if len(classes) < 2:
        raise InputError(f"{file.name} has fewer than two classes. Give a class a line, with tabs between its words.")
    return classes
