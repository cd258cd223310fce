"""The incremental learner's file: NumPy arrays in a zip archive, read without pickles."""

import json
import zlib
from collections import Counter
from typing import BinaryIO
from zipfile import BadZipFile

import numpy as np

from fstmorph.core.contexts import Contexts
from fstmorph.errors import InputError, too_new
from fstmorph.learn.acquisition import Memory, Stage

MEMORY_VERSION = 1


def write_memory(file: BinaryIO, memory: Memory) -> None:
    record = {
        "fstmorph_memory": MEMORY_VERSION,
        "counts": memory.counts,
        "stages": memory.stages,
        "files": memory.files,
    }
    arrays = {"record": np.frombuffer(json.dumps(record).encode(), np.uint8), **memory.contexts.to_arrays()}
    np.savez_compressed(file, allow_pickle=False, **arrays)


def read_memory(file: BinaryIO, name: str) -> Memory:
    try:
        with np.load(file) as arrays:
            record = json.loads(arrays["record"].tobytes())
            if (version := record["fstmorph_memory"]) > MEMORY_VERSION:
                raise InputError(too_new(name, version, MEMORY_VERSION))
            stages = list(map(Stage._make, record["stages"]))
            return Memory(Counter(record["counts"]), Contexts.from_arrays(arrays), stages, record["files"])
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile, zlib.error):
        raise InputError(f"{name} is not from `fstmorph learn`, or is damaged. Give another file.") from None
