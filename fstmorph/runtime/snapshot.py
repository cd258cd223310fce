"""A build's files as they were at one moment, so that a new build in the folder never mixes with a loaded one."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from fstmorph.core.formats import PENDING_FOLDER
from fstmorph.errors import ModelError


def opened_together(folder: Path, openers: Mapping[str, Callable[[Path], Any]]) -> dict[str, Any]:
    """Those of the named files that exist. A folder at rest is not locked or written to, so it may be read-only."""
    while True:
        present = _identities(folder, openers)
        if PENDING_FOLDER in present:
            from fstmorph.runtime.replacement import settle

            settle(folder)
            continue
        try:
            opened = {name: openers[name](folder / name) for name in present}
            if _identities(folder, openers) == present:
                return opened
        except ModelError:
            if _identities(folder, openers) == present:
                raise


def _identities(folder: Path, names: Iterable[str]) -> dict[str, tuple[int, int]]:
    """The pending folder comes first, so that a second call looks for it between two looks at every file."""
    found = {}
    for name in (PENDING_FOLDER, *names):
        with suppress(OSError):
            status = (folder / name).stat()
            found[name] = status.st_ino, status.st_mtime_ns
    return found
