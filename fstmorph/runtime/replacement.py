"""The second half of replacing a build, which whoever next uses the folder completes if the builder was killed.

The builder writes all new files into a folder inside the build's, and renames that to PENDING_FOLDER. Before that
rename the build is the old one, and after it the new one. Each step from there on can be taken again.
"""

import fcntl
import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from fstmorph.atomic import locked, sync_folder
from fstmorph.core.formats import EDITABLE_SUFFIX, MANIFEST_FILE, PENDING_FOLDER
from fstmorph.errors import ModelError


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """The folder has one whole build or none, and nobody else replaces it."""
    with locked(folder, fcntl.LOCK_EX):
        move_in(folder)
        yield


def settle(folder: Path) -> None:
    """Wait for a replacement that is under way, or complete one that was killed."""
    if (folder / PENDING_FOLDER).exists():
        with held(folder):
            pass


def move_in(folder: Path) -> None:
    """For the holder of the folder. The old manifest goes last, since it tells which files are the old build's."""
    pending = folder / PENDING_FOLDER
    if pending.is_symlink():
        raise ModelError(f"{pending} is a link, which no build makes. Remove it.")
    if not pending.exists():
        return
    try:
        if (pending / MANIFEST_FILE).exists():
            _clear_the_way(folder, pending)
            for path in [path for path in pending.iterdir() if path.name != MANIFEST_FILE]:
                path.replace(folder / path.name)
            sync_folder(folder)
            (pending / MANIFEST_FILE).replace(folder / MANIFEST_FILE)
        pending.rmdir()
    except OSError as error:
        raise ModelError(
            f"A new build waits in {pending}, and can't be moved in: {error.strerror}. "
            "Use the build once as the user who made it, which moves it in."
        ) from None


def _clear_the_way(folder: Path, pending: Path) -> None:
    """Remove the files that the new build lacks. Tables that the user has corrected are kept under another name."""
    later = _hashes(pending)
    for name, sha256 in _hashes(folder).items():
        path = folder / name
        is_moved_in = name in later and not (pending / name).exists()
        if is_moved_in or not path.is_file():
            continue
        if path.suffix == EDITABLE_SUFFIX and hashlib.sha256(path.read_bytes()).hexdigest() != sha256:
            names = (path.with_suffix(f".edited-{number}{path.suffix}") for number in count(1))
            kept = path.rename(next(name for name in names if not name.exists()))
            print(f"Your edits to {path.name} are kept as {kept}.", file=sys.stderr)
        elif name not in later:
            path.unlink()


def _hashes(folder: Path) -> dict[str, str]:
    try:
        files = json.loads((folder / MANIFEST_FILE).read_bytes())["files"]
        return {Path(name).name: entry["sha256"] for name, entry in files.items()}
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return {}
