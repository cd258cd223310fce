"""UniMorph rows: `Haus⇥Häusern⇥N;DAT;PL`."""

from fstmorph.core.tables import Table
from fstmorph.core.tags import parse_tags
from fstmorph.errors import InputError
from fstmorph.readers.files import FileOrPath, as_file


def read_tables(source: FileOrPath) -> list[Table]:
    tables: dict[tuple[str, str], Table] = {}
    file = as_file(source)
    for piece in ["".join(file.pieces())]:
        for number, line in enumerate(piece.split("\n"), 1):
            if not line.strip():
                continue
            fields = line.rstrip("\n").split("\t")
            if len(fields) != 3 or not (tags := parse_tags(fields[2])):
                raise InputError(f"{file.name}, line {number}: expected a lemma, a form and tags, separated by tabs.")
            cells = tables.setdefault((fields[0], tags[0].partition(".")[0]), Table(fields[0], {})).cells
            cells[tags] = tuple(dict.fromkeys((*cells.get(tags, ()), fields[1])))
    return list(tables.values())
