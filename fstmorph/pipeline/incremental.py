"""Adds dated text to a saved memory, a file at a time. A file is added whole or not at all."""

import fcntl
import gc
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fstmorph.atomic import locked, replacing
from fstmorph.compiler.child import Child
from fstmorph.errors import InputError
from fstmorph.learn.acquisition import Memory, Stage
from fstmorph.pipeline.memory import read_memory, write_memory
from fstmorph.progress import counted, step
from fstmorph.readers.corpus import count_texts
from fstmorph.readers.dated import date_order, read_dated
from fstmorph.readers.files import InputFile, file_hash

STAGES_AT_ONCE = 2
PIECE_LINES = 20_000


class _Piece(NamedTuple):
    """Lines of text, with the date of the last."""

    date: str
    text: str
    ends_chunk: bool


def continue_learning(path: Path, texts: Sequence[Path], date: str | None = None) -> Memory:
    # A second run waits, and then adds to the first.
    with locked(path.resolve().parent, fcntl.LOCK_EX):
        memory = _opened(path) if path.exists() or not texts else Memory()
        for file in map(InputFile, texts):
            if file.path.is_file() and file_hash(file.path) in memory.files:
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
    known = len(memory.stages)
    contexts = count_texts(_staged(memory, _pieces(memory, file, date)), with_contexts=True).contexts
    assert contexts is not None
    if len(memory.stages) == known:
        raise InputError(f"{file.name} has no dated words. Give rows of a date, a tab and text, or give --date.")
    if file.sha256 in memory.files:
        raise InputError(f"The text on {file.name} has been read already. Give only new text.")
    memory.contexts += contexts
    memory.files.append(file.sha256)


def _staged(memory: Memory, pieces: Iterator[_Piece]) -> Iterator[str]:
    """Passes the text on, and adds its words and a stage for each chunk. Children learn while it reads ahead."""
    learning: deque[Child[Stage]] = deque()
    staged = memory.counts.total()
    for date, text, ends_chunk in counted(pieces, "chunks"):
        memory.counts.update(count_texts([text]).words)
        yield text
        if ends_chunk and (tokens := memory.counts.total()) > staged:
            if len(learning) == STAGES_AT_ONCE:
                memory.stages.append(learning.popleft().result())
            learning.append(Child(_stage, memory, date))
            staged = tokens
    memory.stages += [child.result() for child in learning]


def _stage(memory: Memory, date: str) -> Stage:
    # Many small objects are made, with no cycles.
    gc.disable()
    return memory.stage(date)


def _pieces(memory: Memory, file: InputFile, whole_date: str | None) -> Iterator[_Piece]:
    last_date = memory.stages[-1].date if memory.stages else "0"
    lines: list[str] = []
    wanted = memory.next_chunk
    for number, date, text in read_dated(file, whole_date):
        if date != last_date and date_order(date) < date_order(last_date):
            raise InputError(
                f"{file.name}, line {number}: {date} is before {last_date}, which has been read. "
                "Sort the text by date, and give only what is new."
            )
        last_date = date
        lines.append(text)
        wanted -= text.count(" ") + 1
        if wanted <= 0 or len(lines) == PIECE_LINES:
            yield _Piece(date, "\n".join(lines), wanted <= 0)
            lines, wanted = [], wanted if wanted > 0 else memory.next_chunk
    yield _Piece(last_date, "\n".join(lines), True)
