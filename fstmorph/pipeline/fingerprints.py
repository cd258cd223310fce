"""Hashes of everything that a compiled tier depends on, so that a second build redoes only what changed."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from fstmorph.language import Language
from fstmorph.readers.files import file_hash

_PACKAGE = Path(__file__).parent.parent
# Steps that also serve a user's build name this module. It leads to every learner, and a language runs none of it.
_USER_SOURCES = _PACKAGE / "pipeline" / "user_sources.py"


def language_fingerprint(language: Language, settings: str, *modules: str) -> str:
    """The settings, the sources and their readers, the word lists, the sound rules, and the code of the modules."""
    code = imported_code([*modules, *(f"fstmorph.readers.{source.reader}" for source in language.sources)])
    own = [language.folder / name for name in (language.sounds.rules, *(source.path for source in language.sources))]
    return fingerprint(settings, [*code, *language.word_lists, *filter(Path.is_file, own)])


def fingerprint(earlier: str, files: Iterable[Path]) -> str:
    return hashlib.sha256("\n".join([earlier, *map(file_hash, files)]).encode()).hexdigest()[:32]


def imported_code(modules: Iterable[str]) -> list[Path]:
    """The files of these modules of ours, and of all that they import, directly or not."""
    found: set[Path] = set()
    waiting = list(modules)
    while waiting:
        package, *names = waiting.pop().removeprefix("cython.cimports.").split(".")
        if package != _PACKAGE.name:
            continue
        place = _PACKAGE.joinpath(*names)
        path = place / "__init__.py" if place.is_dir() else place.with_suffix(".py")
        if path not in found and path != _USER_SOURCES and path.is_file():
            found.add(path)
            waiting += _imports(path)
    return sorted(found)


def _imports(path: Path) -> Iterator[str]:
    """A name after `from … import` may be a module too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
