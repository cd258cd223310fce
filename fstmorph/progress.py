"""Progress of long work, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


@contextmanager
def step(name: str) -> Iterator[None]:
    """Announce a stage of the build, and say how long it took if the wait was noticeable."""
    _say(f"{name} ...")
    start = time.monotonic()
    yield
    if (seconds := time.monotonic() - start) >= 2:
        _say(f"{name}: done in {seconds:.0f} s")


def counted(items: Iterable[Item], name: str, total: int | None = None) -> Iterable[Item]:
    """Show a bar on a terminal once the loop has run for two seconds."""
    return tqdm(items, desc=name, total=total, delay=2, leave=False, disable=None)


def _say(line: str) -> None:
    # In one write, so that the lines of two processes do not run together.
    print(line + "\n", end="", file=sys.stderr, flush=True)
