"""The object that `fstmorph.load` gives."""

import os
import threading
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from fstmorph.core.analysis import Analysis, Form, Token
from fstmorph.core.formats import ANALYSER_FILE, GENERATOR_FILE, ROLE_PROPERTY
from fstmorph.core.tags import Tags, parse_tags
from fstmorph.errors import ModelError
from fstmorph.runtime.generation import Generation
from fstmorph.runtime.hfstol import read_layouts
from fstmorph.runtime.locations import locate
from fstmorph.runtime.lookup import Lookup
from fstmorph.runtime.stemmer import Stemmer
from fstmorph.runtime.transducer import Transducer

Cascade = tuple[Transducer, ...]


class Analyser:
    """A build, or one .hfstol file, mapped into memory.

    Threads may share it. It pickles as its path, so the files must be there when it is unpickled.
    Words of over 1,024 bytes have no analysis.
    """

    def __init__(self, model: str | os.PathLike[str]) -> None:
        path = locate(model)
        self.path = path.absolute()
        if path.is_dir():
            analyser = _open(path / ANALYSER_FILE)
            generator = _open(path / GENERATOR_FILE) if (path / GENERATOR_FILE).exists() else analyser
        else:
            analyser = generator = _open(path)
        self.tools = Tools(analyser, generator)

    def __reduce__(self) -> tuple[type["Analyser"], tuple[Path]]:
        return Analyser, (self.path,)

    def __repr__(self) -> str:
        return f"fstmorph.load({str(self.path)!r})"

    def analyse(self, word: str) -> list[Analysis]:
        """The readings from the first tier that has any, best first."""
        return self.tools.lookup.analyse(word)

    analyze = analyse

    def generate(self, lemma: str, tags: str | Sequence[str]) -> list[str]:
        """The forms for features in any order, such as `N;DAT;PL`, best first. A noun's gender may be left out."""
        return [form.text for form in self.tools.generation.forms(lemma, _as_tags(tags))]

    def inflect(self, lemma: str, tags: str | Sequence[str] = ()) -> list[Form]:
        """The lemma's table, or its cells with the given features, likeliest first."""
        return self.tools.generation.table(lemma, _as_tags(tags))

    def stem(self, word: str) -> str:
        """The best lemma, or the word itself if it has no analysis."""
        return self.tools.stemmer.stem_word(word)

    def stem_words(self, words: Iterable[str]) -> list[str]:
        if isinstance(words, str):
            raise TypeError("stem_words takes several words. Use stem for one word, or stem_text for running text.")
        return self.tools.stemmer.stem_words(words)

    def stem_text(self, text: str) -> str:
        """The text with each word replaced by its best lemma, and all else as it came."""
        return self.tools.stemmer.stem_bytes(text.encode("utf-8", "surrogatepass")).decode("utf-8", "surrogatepass")

    def tokens(self, text: str) -> list[Token]:
        """The words of the text, with their offsets and best lemmas."""
        stemmer = self.tools.stemmer
        stemmer.characters = 0
        return stemmer.tokens(text.encode("utf-8", "replace"))


class Tools(threading.local):
    """The working memory of each thread, made when it is first needed."""

    def __init__(self, analyser: Cascade, generator: Cascade) -> None:
        self._analyser, self._generator = analyser, generator

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(_in_role(self._analyser, "analyser", ANALYSER_FILE))

    @cached_property
    def stemmer(self) -> Stemmer:
        return Stemmer(self.lookup)

    @cached_property
    def generation(self) -> Generation:
        return Generation(Lookup(_in_role(self._generator, "generator", GENERATOR_FILE)))


def _open(path: Path) -> Cascade:
    return tuple(map(Transducer, read_layouts(str(path))))


def _in_role(cascade: Cascade, role: str, right_file: str) -> Cascade:
    layout = cascade[0].layout
    if layout.properties.get(ROLE_PROPERTY, role) != role:
        raise ModelError(f"{layout.path} is no {role}. Give the build's folder, with its {right_file}.")
    return cascade


def _as_tags(tags: str | Sequence[str]) -> Tags:
    return parse_tags(tags) if isinstance(tags, str) else tuple(tags)
