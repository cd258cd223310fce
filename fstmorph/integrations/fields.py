"""Stems one field of JSON Lines, or one column of CSV or TSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from types import SimpleNamespace
from typing import Any, NamedTuple

from fstmorph.errors import InputError
from fstmorph.runtime.analyser import Analyser
from fstmorph.runtime.streams import MAX_RECORD_LENGTH, Lines

_DECODER = json.JSONDecoder(parse_int=float)
_OPENING = re.compile(r"\s*\{\s*")
_COLON = re.compile(r"\s*:\s*")
_AFTER_MEMBER = re.compile(r"\s*(?:,\s*(?=\")|(?=\}))")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DELIMITERS = ",;\t|"


class _Member(NamedTuple):
    value: Any
    start: int
    end: int


def stem_json_lines(field: str, into: str | None, model: Analyser, lines: Lines) -> tuple[bytes, bool]:
    """The lines with only that value rewritten, and whether any of them has the field."""
    records = lines.text.split("\n")
    has_field = False
    for place, record in enumerate(records):
        try:
            members = _members(record, 0) if record.strip() else {}
            name = field
            # A name with dots is a path, unless the object has just that name.
            while name not in members and (outer := members.get(name.partition(".")[0])):
                members = _members(record, outer.start) if isinstance(outer.value, dict) else {}
                name = name.partition(".")[2]
        except (ValueError, RecursionError):
            raise InputError(
                f"{lines.name}, line {lines.number + place}: this is no JSON object. JSON Lines has one on each line."
            ) from None
        if name not in members:
            continue
        has_field = True
        value, start, end = members[name]
        where = f"{lines.name}, line {lines.number + place}"
        if into in members:
            raise InputError(f"{where}: there is a field {into!r} already. Give --into another name.")
        if isinstance(value, str):
            stemmed = _json(model.stem_text(value))
        elif isinstance(value, list) and all(isinstance(text, str) for text in value):
            stemmed = _json([model.stem_text(text) for text in value])
        elif isinstance(value, (list, dict)):
            raise InputError(f"{where}: {field!r} is neither text nor a list of texts. Name an inner field as `a.b`.")
        else:
            stemmed = record[start:end]
        before = f"{record[:end]}, {_json(into)}: " if into else record[:start]
        records[place] = before + stemmed + record[end:]
    return "\n".join(records).encode(), has_field


def _members(record: str, start: int) -> dict[str, _Member]:
    """Those of the object that starts there, with their places, so that the rest of the line need not be rewritten."""
    members = {}
    position = _after(_OPENING, record, start)
    while record.startswith('"', position):
        name, position = _DECODER.raw_decode(record, position)
        position = _after(_COLON, record, position)
        value, end = _DECODER.raw_decode(record, position)
        members[name] = _Member(value, position, end)
        position = _after(_AFTER_MEMBER, record, end)
    if not record.startswith("}", position) or (not start and record[position + 1 :].strip()):
        raise ValueError("not one whole object")
    return members


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    if match := pattern.match(text, position):
        return match.end()
    raise ValueError(f"expected {pattern.pattern}")


def _json(value: object) -> str:
    """Half of a surrogate pair, as in a cut-off emoji, can be written only as an escape."""
    text = json.dumps(value, ensure_ascii=False)
    return json.dumps(value) if _SURROGATE.search(text) else text


class Rows(NamedTuple):
    """Some rows of a table. `header` is empty after the first piece, and `dialect` is for the csv module."""

    header: list[str]
    rows: list[list[str]]
    column: int
    dialect: dict[str, Any]


def table_pieces(pieces: Iterable[str], name: str, field: str, into: str | None, kind: str | None) -> Iterator[Rows]:
    """`kind` is `csv`, `tsv`, or None to tell by the header, which is in the first piece. TSV has no quoting."""
    csv.field_size_limit(MAX_RECORD_LENGTH)
    pieces = iter(pieces)
    first = next(pieces)
    column, dialect = _layout(first, name, field, kind)
    lines_given = 0

    def lines() -> Iterator[str]:
        nonlocal lines_given
        for piece in chain([first], pieces):
            found = io.StringIO(piece, newline="").readlines()
            lines_given += len(found)
            yield from found

    reader = csv.reader(lines(), strict=True, **dialect)
    try:
        header = next(filter(None, reader))
        if into in header:
            raise InputError(f"{name} has a column {into!r} already. Give --into another name.")
        yield Rows([*header, into] if into else header, [], column, dialect)
        rows = []
        for row in reader:
            if len(row) != len(header) and "".join(row).strip():
                raise csv.Error(f"the row has {len(row)} cells, and the header {len(header)}")
            rows.append(row)
            if reader.line_num == lines_given or reader.line_num % 4096 == 0:
                yield Rows([], rows, column, dialect)
                rows = []
        yield Rows([], rows, column, dialect)
    except csv.Error as error:
        remedy = "Mend its quotes" if dialect.get("quotechar", '"') else "If cells are quoted, give --input csv"
        raise InputError(f"{name}, line {reader.line_num}: {error}. {remedy}.") from None


def stem_rows(adds_column: bool, model: Analyser, piece: Rows) -> bytes:
    rows = [piece.header] if piece.header else []
    for row in piece.rows:
        cells = row.copy()
        if piece.column < len(row):
            cells.append(model.stem_text(row[piece.column]))
            if not adds_column:
                cells[piece.column] = cells.pop()
        rows.append(cells)
    # The writer quotes only the line breaks that it ends its own lines with, so it must end them with both.
    lines: list[str] = []
    dialect = piece.dialect.copy()
    line_end, dialect["lineterminator"] = dialect["lineterminator"], "\r\n"
    csv.writer(SimpleNamespace(write=lines.append), **dialect).writerows(rows)
    return "".join([line[:-2] + line_end for line in lines]).encode()


def _layout(text: str, name: str, field: str, kind: str | None) -> tuple[int, dict[str, Any]]:
    """The field's column, and the dialect in which the first line names it."""
    line = io.StringIO(text.lstrip("\r\n"), newline="").readline()
    headers = {mark: next(csv.reader([line], delimiter=mark)) for mark in ("\t" if kind == "tsv" else _DELIMITERS)}
    for delimiter in sorted(headers, key=lambda mark: -len(headers[mark])):
        names = headers[delimiter]
        columns = [n for n, cell in enumerate(names) if cell == field] or [
            n for n, cell in enumerate(names) if cell.strip().casefold() == field.casefold()
        ]
        if len(columns) > 1:
            raise InputError(f"{name}, line 1: {len(columns)} columns are named {field!r}. Rename one.")
        if columns:
            dialect: dict[str, Any] = {"delimiter": delimiter, "lineterminator": line[len(line.rstrip("\r\n")) :]}
            if delimiter == "\t" and kind != "csv":
                dialect |= {"quoting": csv.QUOTE_NONE, "quotechar": None}
            return columns[0], dialect
    widest = max(headers.values(), key=len)
    found = ", ".join(map(repr, widest))[:200]
    raise InputError(f"{name}, line 1: the header has no column {field!r}, but {found}. It must be the first line.")
