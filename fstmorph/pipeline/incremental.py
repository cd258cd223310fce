"""Adds dated text to a saved memory, a file at a time. A file is added whole or not at all."""

import fcntl
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from fstmorph.atomic import locked, replacing
from fstmorph.errors import InputError
from fstmorph.learn.acquisition import Memory
from fstmorph.pipeline.memory import read_memory, write_memory
from fstmorph.progress import counted, step
from fstmorph.readers.corpus import count_texts
from fstmorph.readers.dated import date_order, read_dated
from fstmorph.readers.files import InputFile


def continue_learning(path: Path, texts: Sequence[Path], date: str | None = None) -> Memory:
    # A second run waits, and then adds to the first.
    with locked(path.resolve().parent, fcntl.LOCK_EX):
        memory = _opened(path) if path.exists() or not texts else Memory()
        for file in map(InputFile, texts):
            if file.path.is_file() and InputFile(file.path).hashed() in memory.files:
                print(f"Skipping {file.name}: {path} has read it already.", file=sys.stderr)
                continue
            with step(f"Learning from {file.name}"):
                _learn(memory, file, date)
            with replacing(path) as saved:
                write_memory(saved, memory)
    return memory


def _opened(path: Path) -> Memory:
    with path.open("rb") as file:
        return read_memory(file, str(path))


def _learn(memory: Memory, file: InputFile, date: str | None) -> None:
    known = memory.counts.total()
    for last_date, lines in counted(_chunks(memory, file, date), "chunks"):
        counts = count_texts(lines, with_contexts=True)
        assert counts.contexts is not None
        if counts.words:
            memory.learn(last_date, counts.words, counts.contexts)
    if memory.counts.total() == known:
        raise InputError(f"{file.name} has no dated words. Give rows of a date, a tab and text, or give --date.")
    if file.sha256 in memory.files:
        raise InputError(f"The text on {file.name} has been read already. Give only new text.")
    memory.files.append(file.sha256)


def _chunks(memory: Memory, file: InputFile, whole_date: str | None) -> Iterator[tuple[str, list[str]]]:
    last_date = memory.stages[-1].date if memory.stages else "0"
    lines: list[str] = []
    words = 0
    for number, date, text in read_dated(file, whole_date):
        if date != last_date and date_order(date) < date_order(last_date):
            raise InputError(
                f"{file.name}, line {number}: {date} is before {last_date}, which has been read. "
                "Sort the text by date, and give only what is new."
            )
        last_date = date
        lines.append(text)
        words += text.count(" ") + 1
        if words >= memory.next_chunk:
            yield last_date, lines
            lines, words = [], 0
    yield last_date, lines
