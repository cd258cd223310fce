"""UniMorph rows: `Haus⇥Häusern⇥N;DAT;PL`."""

import gzip
from pathlib import Path

from fstmorph.core.tables import Table
from fstmorph.core.tags import parse_tags
from fstmorph.errors import InputError


def read_tables(path: Path) -> list[Table]:
    tables: dict[tuple[str, str], Table] = {}
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            fields = line.rstrip("\n").split("\t")
            if len(fields) != 3 or not (tags := parse_tags(fields[2])):
                raise InputError(f"{path}, line {number}: expected a lemma, a form and tags, separated by tabs.")
            cells = tables.setdefault((fields[0], tags[0].partition(".")[0]), Table(fields[0], {})).cells
            cells[tags] = tuple(dict.fromkeys((*cells.get(tags, ()), fields[1])))
    return list(tables.values())
