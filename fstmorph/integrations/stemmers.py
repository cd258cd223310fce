"""Stand-ins for the stemmer objects of PyStemmer and NLTK. They give lemmas where Snowball gives stems.

>>> from fstmorph.integrations import stemmers as Stemmer
>>> Stemmer.Stemmer("german").stemWords(["Häuser", "ging"])
['Haus', 'gehen']
"""

import json
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, AnyStr, Protocol

from fstmorph.core.formats import MANIFEST_FILE
from fstmorph.errors import ModelError
from fstmorph.integrations.memo import Memo
from fstmorph.integrations.models import Model, opened
from fstmorph.runtime.analyser import Analyser
from fstmorph.runtime.locations import INSTALLED_BUILDS, builds_folder

# Longer than a language code, and no path.
_NAME = re.compile(r"[^\W\d_]{4,}(?: \w+)*|\w+(?: \w+)+")


class _StemWord(Protocol):
    def __call__(self, word: AnyStr, /) -> AnyStr: ...


class Stemmer:
    """As `Stemmer.Stemmer`. The lemma has the dictionary's case, and UTF-8 bytes give bytes."""

    def __init__(self, algorithm: Model, maxCacheSize: int = 10_000) -> None:
        self.model = _by_name(algorithm)
        self.maxCacheSize = maxCacheSize  # Callers may set it. The caches have their own bounds.
        self._lemmas: Memo[Any, Any] = Memo(self._lemma)
        self.stemWord: _StemWord = self._lemmas.__getitem__

    def __reduce__(self) -> tuple[type["Stemmer"], tuple[Analyser, int]]:
        return type(self), (self.model, self.maxCacheSize)

    def stemWords(self, words: Iterable[AnyStr]) -> list[AnyStr]:
        listed: Any = words if isinstance(words, list) else list(words)
        try:
            return self.model.stem_words(listed)  # type: ignore[return-value]
        except (AttributeError, TypeError):  # Some are bytes.
            return self._lemmas.each(listed)

    def _lemma(self, word: AnyStr) -> AnyStr:
        if isinstance(word, bytes):
            return self.model.stem(word.decode()).encode()
        return self.model.stem(str(word))


class SnowballStemmer:
    """As `nltk.stem.SnowballStemmer`, which answers in lower case."""

    def __init__(self, language: Model) -> None:
        self.model = model = _by_name(language)
        self.stem: Callable[[str], str] = Memo[str, str](lambda word: model.stem(str(word)).lower()).__getitem__

    def __reduce__(self) -> tuple[type["SnowballStemmer"], tuple[Analyser]]:
        return type(self), (self.model,)


def algorithms() -> list[str]:
    """The names of the languages that are built or installed."""
    return sorted(_builds_by_name())


def _by_name(language: Model) -> Analyser:
    """Snowball calls languages by their English names, as the manifests do."""
    if not isinstance(language, str) or not _NAME.fullmatch(language) or Path(language).exists():
        return opened(language)
    builds = _builds_by_name()
    if language.lower() not in builds:
        raise ModelError(
            f"There is no build named {language!r}, only: {', '.join(builds) or 'none'}. Make it with `fstmorph build`."
        )
    return Analyser(builds[language.lower()])


def _builds_by_name() -> dict[str, Path]:
    builds: dict[str, Path] = {}
    for folder in (builds_folder(), *(Path(entry, INSTALLED_BUILDS) for entry in sys.path)):
        for manifest in sorted(folder.glob(f"*/{MANIFEST_FILE}")):
            settings = json.loads(manifest.read_bytes()).get("settings", {})
            # A user's extension of a language has its name too, in another folder.
            if "name" in settings and settings.get("code") == manifest.parent.name:
                builds.setdefault(settings["name"].lower(), manifest.parent)
    return builds
