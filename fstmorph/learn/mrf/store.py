"""The file that keeps a build's transducers and tables for `fstmorph complete`.

It is a NumPy archive with no pickles in it. The array `header` is JSON, with the version, the alphabet, the styles
and the tables. The arrays `0.keys`, `0.sizes`, `0.labels` and `0.values` are the weights of the first transducer.
"""

import io
import json
import zlib
from collections.abc import Sequence
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np

from fstmorph.core.tables import Table
from fstmorph.core.tags import format_tags, parse_tags
from fstmorph.errors import ModelError
from fstmorph.learn.mrf.edits import Alphabet
from fstmorph.learn.mrf.transducer import EditTransducer, Style

FIELD_FILE = "field.npz"
# Beside it, a build with text has the tables that it found there.
DISCOVERED_FILE = "discovered.tsv"
# The keys of the weights are hashes of the templates, so any change to those needs a new version.
FIELD_VERSION = 2
_ARRAYS = "keys", "sizes", "labels", "values"


def write_field(tables: Sequence[Table], transducers: Sequence[EditTransducer]) -> bytes:
    alphabet = transducers[0].alphabet
    cells = {tags: n for n, tags in enumerate(dict.fromkeys(tags for table in tables for tags in table.cells))}
    header = {
        "version": FIELD_VERSION,
        "alphabet": [alphabet.letters, alphabet.vowels, alphabet.harmony],
        "styles": [transducer.style for transducer in transducers],
        "cells": [format_tags(tags) for tags in cells],
        "tables": [[table.lemma, [[cells[tags], *forms] for tags, forms in table.cells.items()]] for table in tables],
    }
    arrays = {"header": np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8)}
    for number, transducer in enumerate(transducers):
        arrays |= {f"{number}.{name}": array for name, array in transducer.classifier.weights.arrays().items()}
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            # Unlike `np.savez`, a bare ZipInfo has a fixed date.
            with archive.open(ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, array, allow_pickle=False)
    return file.getvalue()


def read_field(data: bytes, name: str) -> tuple[list[Table], list[EditTransducer]]:
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["version"] != FIELD_VERSION:
                raise ModelError(f"{name} has version {header['version']}, not {FIELD_VERSION}. Build it again.")
            letters, vowels, harmony = header["alphabet"]
            alphabet = Alphabet(letters, vowels, tuple(harmony))
            transducers = [EditTransducer(alphabet, Style(*style)) for style in header["styles"]]
            for number, transducer in enumerate(transducers):
                transducer.classifier.load({part: arrays[f"{number}.{part}"] for part in _ARRAYS})
        cells = [parse_tags(text) for text in header["cells"]]
        tables = [Table(lemma, {cells[n]: tuple(forms) for n, *forms in rows}) for lemma, rows in header["tables"]]
    except (ValueError, LookupError, TypeError, EOFError, OSError, BadZipFile, zlib.error):
        raise ModelError(f"{name} is damaged. Build it again.") from None
    return tables, transducers
