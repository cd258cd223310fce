"""A build's files as they were at one moment, so that a new build in the folder never mixes with a loaded one."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from fstmorph.errors import ModelError

# This is in a folder while a new build's files take the place of the old ones.
REPLACING_FILE = ".fstmorph-replacing"
_TRIES, _PAUSE_SECONDS = 60, 0.05


def opened_together(folder: Path, openers: Mapping[str, Callable[[Path], Any]]) -> dict[str, Any]:
    """Those of the named files that exist. No lock is taken, so a folder may be read-only or locked for other work."""
    for _ in range(_TRIES):
        present = _identities(folder, openers)
        if REPLACING_FILE not in present:
            try:
                opened = {name: openers[name](folder / name) for name in present}
                if _identities(folder, openers) == present:
                    return opened
            except ModelError:
                if _identities(folder, openers) == present:
                    raise
        time.sleep(_PAUSE_SECONDS)
    raise ModelError(f"A build was killed while it replaced the files in {folder}. Build it again.")


def _identities(folder: Path, names: Iterable[str]) -> dict[str, tuple[int, int]]:
    """The mark comes first, so that a second call looks for it between two looks at every file."""
    found = {}
    for name in (REPLACING_FILE, *names):
        with suppress(OSError):
            status = (folder / name).stat()
            found[name] = status.st_ino, status.st_mtime_ns
    return found
