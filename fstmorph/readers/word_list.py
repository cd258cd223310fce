"""Our own format for words, a statement a line (see docs/languages.md):

Kaktus⇥Kakteen|Kaktusse⇥N;MASC;NOM|ACC|GEN;PL
like segeln: googeln doodeln
ADV: gern|gerne sehr
keep: Windows
remove N: Ist
prefer: weiß=wissen
"""

import re
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags, parse_tags
from fstmorph.errors import InputError
from fstmorph.readers.files import InputFile
from fstmorph.readers.material import Material

_BEYOND_TABLES = re.compile(
    rb"(?m)^[ \t]*(?:(?:like|keep|remove|prefer)\b[^\t:\n]*|[A-Z][A-Z0-9.;|]*):\s|\t[A-Z][\w.;]*;\w+\|[\w.;|]+\s*$"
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


def is_word_list(path: Path) -> bool:
    """Whether the file has any statement that a plain table of forms can't have."""
    with InputFile(path).binary() as stream:
        text = stream.read()
    return not text.startswith(b"PK") and bool(_BEYOND_TABLES.search(text.removeprefix(BOM_UTF8)))


def read_word_list(path: Path) -> list[Statement]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8. Save the file in that encoding.") from error
    statements: list[Statement] = []
    for number, row in enumerate(unicodedata.normalize("NFC", text).split("\n"), 1):
        if (row := row.partition(" #")[0].strip()) and not row.startswith("#"):
            parse = _parse_directive if ":" in row.partition("\t")[0] and row.count("\t") != 2 else _parse_row
            statements.extend(parse(row, f"{path}, line {number}"))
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
    for word in tail.split():
        match head.split():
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
            case [tags] if tags[0].isupper():
                forms = _variants(word, place)
                yield from (Cell(place, forms[0], features, forms) for features in _tag_choices(tags, place))
            case _:
                raise InputError(f"{place}: found '{head}:'. Write {_FORMATS}.")


def _variants(text: str, place: str) -> tuple[str, ...]:
    if not all(forms := text.split("|")):
        raise InputError(f"{place}: '{text}' has an empty variant. Remove the spare `|`.")
    return tuple(dict.fromkeys(forms))


def _tag_choices(text: str, place: str) -> list[Tags]:
    """`N;NOM|ACC;PL` stands for two cells."""
    choices = [feature.split("|") for feature in parse_tags(text)]
    if not choices or not all(name.split() == [name] for names in choices for name in names) or text[0].islower():
        raise InputError(f"{place}: expected tags such as N;NEUT;DAT;PL, and found '{text}'. Put `;` between features.")
    return list(product(*choices))
