"""A word's morphs: from the build's segmenter if it has one, and otherwise from the word's analyses."""

import json
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING

from fstmorph.core.formats import MANIFEST_FILE, SEGMENTER_FILE
from fstmorph.core.letters import written_offset
from fstmorph.core.limits import MAX_WORD_LENGTH
from fstmorph.errors import ModelError
from fstmorph.runtime.batch import normalised
from fstmorph.runtime.halves import Halves
from fstmorph.runtime.lookup import Lookup
from fstmorph.runtime.morphs import Morphs

if TYPE_CHECKING:
    from fstmorph.runtime.tools import Tools

KNOWN_WORDS = 1 << 16


class Segmenter:
    """For one thread. The words of a phrase are cut one by one, and its spaces belong to no morph."""

    def __init__(self, tools: "Tools") -> None:
        self._tools = tools
        cascade = tools.cascade(SEGMENTER_FILE)
        self._halves = Halves(Lookup(cascade)) if cascade else None
        self._segmentations = lru_cache(KNOWN_WORDS)(self._find_segmentations)

    def segment_words(self, words: list[str]) -> list[str]:
        """Each word with a space between its morphs."""
        if not self._halves:
            return [" ".join(self.segmentations(word, 1)[0]) for word in words]
        answers = self._halves.best_lemmas([word.encode("utf-8", "surrogatepass") for word in words])
        texts = (answer[0].decode("utf-8", "surrogatepass") for answer in answers)
        return [
            text if text.replace(" ", "") == word else " ".join(self.segmentations(word, 1)[0])
            for word, text in zip(words, texts, strict=True)
        ]

    def segmentations(self, word: str, most: int) -> list[tuple[str, ...]]:
        pieces = word.split()
        if pieces != [word]:
            return [tuple(morph for piece in pieces for morph in self.segmentations(piece, 1)[0])]
        composed = normalised(word)
        return [(word,)] if len(composed) > MAX_WORD_LENGTH else list(self._segmentations(word, composed, most))

    def _find_segmentations(self, word: str, composed: str, most: int) -> tuple[tuple[str, ...], ...]:
        found: dict[tuple[str, ...], None] = {}
        for cuts in chain(self._proposals(composed), [()]):
            if composed != word:
                cuts = {written_offset(word, cut) for cut in cuts} - {0, len(word)}
            found[tuple([word[start:end] for start, end in pairwise([0, *sorted(cuts), len(word)])])] = None
            if len(found) >= most:
                break
        return tuple(found)

    def _proposals(self, word: str) -> Iterable[Iterable[int]]:
        if self._halves:
            return (accumulate(map(len, path.lemma.split()[:-1])) for path in self._halves.lookup.analyse(word))
        return self._morphs.proposals(word)

    @cached_property
    def _morphs(self) -> Morphs:
        manifest = self._tools.files.get(MANIFEST_FILE)
        try:
            return Morphs(self._tools.lookup, {} if manifest is None else json.loads(manifest[:])["settings"])
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ModelError(f"{self._tools.path / MANIFEST_FILE} is damaged. Build it again.") from None
