"""What the reader of a source returns, and how readers are found.

A reader is a module of this package with `read_source(path, code) -> Material`, where `code` is the language's.
"""

import csv
import importlib
import importlib.util
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from fstmorph.core.tables import Table
from fstmorph.errors import InputError


@dataclass
class Material:
    """`headwords` are lemmas and `spellings` are any forms, both in standard spelling and with no analysis.

    `frequencies` gives the probability of each case-folded word.
    """

    tables: list[Table] = field(default_factory=list)
    headwords: set[str] = field(default_factory=set)
    spellings: set[str] = field(default_factory=set)
    frequencies: dict[str, float] = field(default_factory=dict)


def read_material(reader: str, path: Path, code: str) -> Material:
    name = f"{__package__}.{reader}"
    read_source = importlib.util.find_spec(name) and getattr(importlib.import_module(name), "read_source", None)
    if not read_source:
        raise InputError(f"There is no reader '{reader}' for {path.name}. docs/languages.md lists the readers.")
    try:
        return read_source(path, code)
    except (OSError, EOFError, KeyError, ValueError, csv.Error, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"The reader '{reader}' can't read {path} ({error}). Check `reader` and the file.") from error


def archive_member(archive: Path, name: str) -> bytes:
    with zipfile.ZipFile(archive) as files:
        return files.read(name)
