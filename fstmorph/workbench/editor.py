"""The words to annotate, with the model's proposals, and how well the model has done on those that are finished."""

import threading
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from fstmorph.core.limits import MAX_WORD_LENGTH
from fstmorph.core.tags import format_tags
from fstmorph.evaluate.boundaries import boundary_scores
from fstmorph.readers.segmentations import Segmented
from fstmorph.runtime.analyser import Analyser
from fstmorph.search.corpus import Corpus
from fstmorph.search.keys import tidied
from fstmorph.search.words import pronounce
from fstmorph.workbench.analyses import Json
from fstmorph.workbench.gold import Gold, line_of

OPEN, ACCEPTED, CORRECTED = "open", "accepted", "corrected"
STATES = {
    "all": (OPEN, ACCEPTED, CORRECTED),
    "done": (ACCEPTED, CORRECTED),
    **{state: (state,) for state in (OPEN, ACCEPTED, CORRECTED)},
}
# Words come commonest first, and sorting keeps that order among equals.
ORDERS: dict[str, Callable[[str], Any]] = {
    "frequency": lambda word: 0,
    "alphabet": str.lower,
    "ending": lambda word: word.lower()[::-1],
    "random": lambda word: zlib.crc32(word.encode()),
}
MAX_PROPOSALS = 9


class Editor:
    def __init__(self, model: Analyser, gold: Gold, corpus: Corpus | None) -> None:
        self._model, self._gold, self._corpus = model, gold, corpus
        self._segment = lru_cache(maxsize=1 << 18)(lambda word: tuple(model.segment(word)))
        self._lock = threading.Lock()
        self._counted: object = None
        self._frequencies: dict[str, int] = {}

    def words(self, text: str, state: str, least: int, order: str, after: str | None, limit: int) -> Json:
        """The next words that pass the filters. `text` may begin with `^` and end in `$`."""
        rows, frequencies = self._gold.rows(), self._count_words()
        words = [word for word, count in frequencies.items() if count >= least]
        words += sorted(word for word in rows if word not in frequencies and not least)
        if text := tidied(text).strip():
            lower = text.lower()
            words = [word for word in words if lower in f"^{word.lower()}$"]
            # What was typed may be a word to add.
            new = text.removeprefix("^").removesuffix("$")
            if new and new not in rows and new not in frequencies and not (self._corpus and words):
                words.append(new)
        words.sort(key=ORDERS[order])
        start = words.index(after) + 1 if after in words else 0
        wanted = STATES[state]
        passed = {word for word, row in rows.items() if self._state(row) in wanted}
        is_wanted = [word in passed if word in rows else OPEN in wanted for word in words]
        page = [word for word, is_in in zip(words[start:], is_wanted[start:], strict=True) if is_in]
        entries = [self._entry(word, rows.get(word)) for word in page[:limit]]
        return {"total": sum(is_wanted), "more": len(page) > limit, "words": entries}

    def entry(self, word: str) -> Json:
        if self._counted is None:
            self._count_words()
        return self._entry(word, self._gold.rows().get(word))

    def scores(self) -> Json:
        """Over the boundaries between morphs, as `evaluate --segmentations` counts them."""
        rows = self._gold.every_row()
        pairs = [(self._segment(row.word), row.morphs) for row in rows]
        overlap = boundary_scores(pairs)
        return {
            "words": len(rows),
            "accepted": sum(found == true for found, true in pairs),
            "precision": overlap.precision if overlap.found else None,
            "recall": overlap.recall if overlap.true else None,
            "f1": overlap.f1 if overlap.found or overlap.true else None,
        }

    def _entry(self, word: str, row: Segmented | None) -> Json:
        readings = self._model.analyse(word)[:MAX_PROPOSALS]
        return {
            "word": word,
            "frequency": self._frequencies.get(word, 0),
            "state": self._state(row),
            "line": line_of(row),
            "proposals": [" ".join(morphs) for morphs in self._model.segmentations(word, MAX_PROPOSALS)],
            "readings": [{"lemma": reading.lemma, "tags": format_tags(reading.tags)} for reading in readings],
            "pronunciation": pronounce(self._model, [word])[0],
        }

    def _state(self, row: Segmented | None) -> str:
        return OPEN if not row else ACCEPTED if row.morphs == self._segment(row.word) else CORRECTED

    def _count_words(self) -> dict[str, int]:
        with self._lock:
            if self._corpus and (contents := self._corpus.contents()) != self._counted:
                counts = self._corpus.counts("*")
                self._frequencies = {word: count for word, count in counts if len(word) <= MAX_WORD_LENGTH}
                self._counted = contents
            return self._frequencies
