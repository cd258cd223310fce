"""Hashes of everything that a compiled tier depends on, so that a second build redoes only what changed."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from fstmorph.language import Language
from fstmorph.pipeline.sources import file_hash

_PACKAGE = Path(__file__).parent.parent
_BUILD_CODE = ("core", "readers", "learn", "compiler", "pipeline")


def words_fingerprint(language: Language, settings: str) -> str:
    """The sources, the word lists, the settings, and the code that compiles them."""
    code = sorted(path for name in _BUILD_CODE for path in (_PACKAGE / name).rglob("*.py"))
    local_sources = [language.folder / source.path for source in language.sources if source.path]
    return fingerprint(settings, [*code, *language.word_lists, *filter(Path.is_file, local_sources)])


def fingerprint(earlier: str, files: Iterable[Path]) -> str:
    return hashlib.sha256("\n".join([earlier, *map(file_hash, files)]).encode()).hexdigest()[:32]
