"""A model's transducers, which threads share, and each thread's tools for searching them."""

import threading
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from fstmorph.core.formats import ANALYSER_FILE, GENERATOR_FILE, OLD_SPELLINGS_FILE, ROLE_PROPERTY
from fstmorph.errors import ModelError
from fstmorph.runtime.generation import Generation
from fstmorph.runtime.hfstol import Layout, read_layouts
from fstmorph.runtime.lookup import Lookup
from fstmorph.runtime.stemmer import Stemmer
from fstmorph.runtime.transducer import Transducer

if TYPE_CHECKING:
    from fstmorph.runtime.normaliser import Normaliser
    from fstmorph.runtime.phonetiser import Phonetiser
    from fstmorph.runtime.segmenter import Segmenter

Cascade = tuple[Transducer, ...]


class Transducers:
    """The analyser and the generator are mapped at once, so that they stay a pair if the build is replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.folder = self.path if path.is_dir() else None
        self._layouts: dict[str, list[Layout]] = {}
        self._cascades: dict[str, Cascade | None] = {}
        if self.folder:
            names = [name for name in (ANALYSER_FILE, GENERATOR_FILE) if (path / name).exists()]
            self._layouts = {name: read_layouts(str(path / name)) for name in names}
        else:
            layouts = read_layouts(str(path))
            # Someone else's transducer may go either way.
            role = layouts[0].properties.get(ROLE_PROPERTY)
            self._layouts = dict.fromkeys([f"{role}.hfstol"] if role else [ANALYSER_FILE, GENERATOR_FILE], layouts)

    def cascade(self, name: str) -> Cascade | None:
        if name not in self._cascades:
            if name not in self._layouts and self.folder and (self.folder / name).exists():
                self._layouts[name] = read_layouts(str(self.folder / name))
            self._cascades[name] = tuple(map(Transducer, self._layouts.get(name, ()))) or None
        return self._cascades[name]


class Tools(threading.local):
    """The working memory of each thread, made when it is first needed. `folder` is None for a lone file."""

    def __init__(self, transducers: Transducers) -> None:
        self.path, self.folder, self.cascade = transducers.path, transducers.folder, transducers.cascade

    @cached_property
    def lookup(self) -> Lookup:
        has_spellings = self.folder and (self.folder / OLD_SPELLINGS_FILE).exists()
        return Lookup(self._required(ANALYSER_FILE), self._new_normaliser if has_spellings else None)

    @cached_property
    def stemmer(self) -> Stemmer:
        return Stemmer(self.lookup)

    @cached_property
    def generation(self) -> Generation:
        return Generation(Lookup(self._required(GENERATOR_FILE)))

    @cached_property
    def segmenter(self) -> "Segmenter":
        from fstmorph.runtime.segmenter import Segmenter

        return Segmenter(self)

    @cached_property
    def phonetiser(self) -> "Phonetiser":
        from fstmorph.runtime.phonetiser import Phonetiser

        return Phonetiser(self)

    @cached_property
    def normaliser(self) -> "Normaliser":
        return self._new_normaliser()

    def _new_normaliser(self) -> "Normaliser":
        from fstmorph.runtime.normaliser import Normaliser

        return Normaliser(self)

    def _required(self, name: str) -> Cascade:
        if cascade := self.cascade(name):
            return cascade
        role = Path(name).stem
        if self.folder:
            raise ModelError(f"{self.folder} has no {role}. Build with --tables to get one.")
        raise ModelError(f"{self.path} is no {role}. Give the build's folder, with its {name}.")
