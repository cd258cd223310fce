"""Our own format for words, a statement a line (see docs/languages.md):

Kaktus⇥Kakteen|Kaktusse⇥N;MASC;NOM|ACC|GEN;PL
like segeln: googeln doodeln
ADV: gern|gerne sehr
keep: Windows
remove N: Ist
prefer: weiß=wissen
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path

from fstmorph.core.limits import MAX_CELLS, MAX_FEATURES, MAX_WORD_LENGTH
from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags, parse_tags
from fstmorph.errors import InputError
from fstmorph.readers.features import looks_like_tags
from fstmorph.readers.files import FileOrPath, InputFile, as_file
from fstmorph.readers.material import Material
from fstmorph.readers.sheets import cleaned, is_workbook
from fstmorph.readers.tables import read_tables

_BEYOND_TABLES = re.compile(
    r"^\s*(?:(?i:like|keep|remove|prefer)\b[^\t:]*|[A-Z][A-Z0-9.;|]* *):(?:\s|[^\t,;]+$)"
    r"|\t[A-Z][\w.;]*;\w+\|[\w.;|]+\s*$"
)
UNINFLECTED = ("X",)
_FORMATS = (
    "`lemma<tab>form<tab>tags`, `like MODEL: words`, `TAGS: words`, `keep: words`, `remove TAGS: words` "
    "or `prefer: form=lemma`"
)


@dataclass(frozen=True)
class Cell:
    place: str
    lemma: str
    tags: Tags
    forms: tuple[str, ...]


@dataclass(frozen=True)
class Analogy:
    """`model` is a lemma, with tags after a space where it has homographs."""

    place: str
    lemma: str
    model: str


@dataclass(frozen=True)
class Removal:
    place: str
    lemma: str
    tags: Tags


@dataclass(frozen=True)
class Preference:
    """The lemma comes first for `form`, or else for every form that it has in the word class `tags`."""

    place: str
    lemma: str
    form: str = ""
    tags: Tags = ()


Statement = Cell | Analogy | Removal | Preference


def read_own_words(source: FileOrPath) -> list[Statement]:
    """A word list, or tables in any layout."""
    file = as_file(source)
    if not _is_word_list(file):
        cells = ((table.lemma, *cell) for table in read_tables(file) for cell in table.cells.items())
        return [
            Cell(file.name, lemma, one, forms) for lemma, tags, forms in cells for one in _each_cell(tags, file.name)
        ]
    if statements := read_word_list(file):
        return statements
    raise InputError(f"{file.name} has no words. Write a line such as `like segeln: googeln`.")


def read_word_list(source: FileOrPath) -> list[Statement]:
    file = as_file(source)
    statements: list[Statement] = []
    for number, line in enumerate(file.lines(), 1):
        if (row := cleaned(line).partition(" #")[0].strip()) and not row.startswith("#"):
            place = f"{file.name}, line {number}"
            if max(map(len, re.split(r"[\s|;]", row))) > MAX_WORD_LENGTH:
                raise InputError(f"{place}: a word may have {MAX_WORD_LENGTH} characters, and no more.")
            parse = _parse_directive if ":" in row.partition("\t")[0] and row.count("\t") != 2 else _parse_row
            statements.extend(parse(row, place))
    return statements


def read_source(path: Path, code: str) -> Material:
    """As a source, a file holds rows of tables only: a UniMorph file, for one."""
    tables: dict[tuple[str, str], Table] = {}
    for cell in read_word_list(path):
        if not isinstance(cell, Cell):
            raise InputError(f"{cell.place}: a source holds only table rows. Name this file in [words] `lists`.")
        table = tables.setdefault((cell.lemma, cell.tags[0].partition(".")[0]), Table(cell.lemma, {}))
        table.cells[cell.tags] = tuple(dict.fromkeys(table.cells.get(cell.tags, ()) + cell.forms))
    return Material(list(tables.values()))


def _is_word_list(file: InputFile) -> bool:
    """Whether the file has any statement that a plain table of forms can't have."""
    with file.binary() as stream:
        if is_workbook(stream, file.name):
            return False
    return any(_BEYOND_TABLES.search(line) for line in file.lines())


def _each_cell(tags: Tags, place: str) -> list[Tags]:
    """`N;NOM|ACC;PL` stands for two cells."""
    choices = [feature.split("|") for feature in tags]
    if len(choices) > MAX_FEATURES or prod(map(len, choices)) > MAX_CELLS:
        raise InputError(f"{place}: tags may have {MAX_FEATURES} features, and stand for {MAX_CELLS:,} cells.")
    return list(product(*choices))


def _parse_row(row: str, place: str) -> Iterator[Statement]:
    fields = [field.strip() for field in row.split("\t")]
    if len(fields) != 3 or not all(fields):
        raise InputError(f"{place}: found '{row}'. Write {_FORMATS}.")
    lemma, forms, tags = fields
    if ";" in lemma + forms or '"' in row:
        raise InputError(
            f"{place}: found '{row}'. Write the lemma, the form and the tags in that order, with no quotes."
        )
    if len(lemma.split()) > 1 or len(forms.split()) > 1:
        raise InputError(f"{place}: a word can't hold a space. Put `|` between the variants of a form.")
    for features in _tag_choices(tags, place):
        yield Cell(place, lemma, features, _variants(forms, place))


def _parse_directive(row: str, place: str) -> Iterator[Statement]:
    head, _, tail = row.partition(":")
    if not tail.split():
        raise InputError(f"{place}: no words follow '{head}:'. Put them on the same line.")
    keyword, *rest = head.split() or [""]
    if keyword.lower() in ("like", "keep", "remove", "prefer"):
        keyword = keyword.lower()
    # A comma after a word parts it from the next.
    for word in re.sub(r"(?<=\w),(?=\s|$|[^\W\d])", " ", tail).split():
        match [keyword, *rest]:
            case ["like", *model] if len(model) in (1, 2):
                yield Analogy(place, word, " ".join(model))
            case ["remove", tags]:
                yield from (Removal(place, word, features) for features in _tag_choices(tags, place))
            case ["keep"]:
                yield from (Cell(place, word, UNINFLECTED, (word,)), Preference(place, word, word))
            case ["prefer"]:
                form, _, lemma = word.partition("=")
                yield Preference(place, lemma or form, form)
            case ["prefer", tags]:
                yield from (Preference(place, word, tags=features) for features in _tag_choices(tags, place))
            case [tags] if tags.isupper() or looks_like_tags(tags):
                forms = _variants(word, place)
                yield from (Cell(place, forms[0], features, forms) for features in _tag_choices(tags, place))
            case _:
                raise InputError(f"{place}: found '{head}:'. Write {_FORMATS}.")


def _variants(text: str, place: str) -> tuple[str, ...]:
    if not all(forms := text.split("|")):
        raise InputError(f"{place}: '{text}' has an empty variant. Remove the spare `|`.")
    return tuple(dict.fromkeys(forms))


def _tag_choices(text: str, place: str) -> list[Tags]:
    tags = parse_tags(text.upper())
    is_spaced = any(name.split() != [name] for feature in tags for name in feature.split("|"))
    if not tags or is_spaced or not (text.isupper() or looks_like_tags(text)):
        raise InputError(f"{place}: expected tags such as N;NEUT;DAT;PL, and found '{text}'. Put `;` between features.")
    return _each_cell(tags, place)
