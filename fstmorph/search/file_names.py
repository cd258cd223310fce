"""An index names the files in its own folder from there, so that the folder can be moved, and all others in full."""

from pathlib import Path


def stored_name(file: Path, index: Path) -> str:
    return _from(index.resolve().parent, file.resolve())


def shown_name(name: str, index: Path) -> str:
    """A name that an editor can open from the current folder."""
    return _from(Path.cwd(), index.resolve().parent / name)


def _from(folder: Path, file: Path) -> str:
    name = file.relative_to(folder) if file.is_relative_to(folder) else file
    return str(name).encode(errors="backslashreplace").decode()
