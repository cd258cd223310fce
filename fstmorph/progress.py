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
    print(f"{name} ...", file=sys.stderr, flush=True)
    start = time.monotonic()
    yield
    if (seconds := time.monotonic() - start) >= 2:
        print(f"{name}: done in {seconds:.0f} s", file=sys.stderr, flush=True)


def counted(items: Iterable[Item], name: str, total: int | None = None) -> Iterable[Item]:
    """Show a bar on a terminal once the loop has run for two seconds."""
    return tqdm(items, desc=name, total=total, delay=2, leave=False, disable=None)
