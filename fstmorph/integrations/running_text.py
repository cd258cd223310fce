"""Writes the analyses of running text as CoNLL-U, as a CG-3 stream, or as an Apertium stream."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer

from fstmorph.core.tags import Tags
from fstmorph.core.tiers import TIERS
from fstmorph.integrations.annotator import Annotator, Word, brackets, cells_of, lemmas_of
from fstmorph.integrations.choice import Cell, symbol_class
from fstmorph.integrations.memo import BatchMemo, Memo
from fstmorph.integrations.sentences import STOPS, tokens
from fstmorph.runtime.analyser import Analyser

# So many fit the processor's cache.
_SENTENCES_AT_ONCE = 200
_SPACES = re.compile(r"(\s+)")
_APERTIUM_ESCAPES = str.maketrans({mark: "\\" + mark for mark in "^$/<>{}[]\\@"})
# These have a meaning only inside a reading.
_APERTIUM_LEMMA_ESCAPES = _APERTIUM_ESCAPES | str.maketrans({mark: "\\" + mark for mark in "*#+~"})


class Conllu:
    """One reading for each word. XPOS has the model's own tags."""

    def __init__(self, model: Analyser, join_particles: bool) -> None:
        self._model = model
        self._annotator = annotator = Annotator(model)
        self._join_particles = join_particles
        self._words = BatchMemo[str, Word](lambda texts: annotator.words([(text, "", "") for text in texts]))
        self._stretches = BatchMemo(self._words_of)
        self._columns = Memo(_columns)
        # It follows each sentence, so that all can be annotated as one.
        self._stop = tuple(annotator.words([(".", "PUNCT", "")]))

    def write(self, sentences: list[tuple[int, str]]) -> bytes:
        starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
        return b"".join([self._write_some(sentences[start : start + _SENTENCES_AT_ONCE]) for start in starts])

    def _write_some(self, sentences: list[tuple[int, str]]) -> bytes:
        stretches: list = self._stretches.each(" ".join([f"{text} " for _, text in sentences]).split(" "))
        stretch: tuple
        words = [word for stretch in stretches for word in stretch]
        verbs = self._annotator.particle_verbs(words, brackets(words)) if self._join_particles else []
        lemmas: list = lemmas_of(words, verbs)
        columns: list = self._columns.each(cells_of(words, verbs))
        out: Buffer = Buffer()
        remaining, stop = iter(stretches), self._stop
        place: cython.Py_ssize_t = 0
        for number, text in sentences:
            _append(out, f"# sent_id = {number}\n# text = {text}\n".encode())
            first: cython.Py_ssize_t = place
            while (stretch := next(remaining)) is not stop:
                end: cython.Py_ssize_t = place + len(stretch)
                while place < end:
                    out.append_number(place - first + 1)
                    _append_cell(out, words[place].text)
                    _append_cell(out, lemmas[place])
                    _append(out, columns[place])
                    place += 1
                    _append(out, b"_\n" if place == end else b"SpaceAfter=No\n")
            out.append_byte(ord("\n"))
            place += 1
        return out.take()

    def _words_of(self, stretches: list[str]) -> list[tuple[Word, ...]]:
        """An empty stretch is the end of a sentence."""
        forms = tokens(self._model, stretches)
        words = iter(self._words.each(list(chain.from_iterable(forms))))
        return [tuple(islice(words, len(some))) or self._stop for some in forms]


def _columns(cell: Cell) -> bytes:
    """All between LEMMA and MISC."""
    return f"\t{cell.upos or '_'}\t{cell.xpos or '_'}\t{cell.feats or '_'}\t_\t_\t_\t".encode()


@cython.cfunc
def _append_cell(out: Buffer, text: str) -> cython.int:
    out.append_byte(ord("\t"))
    return _append(out, text.encode())


@cython.cfunc
def _append(out: Buffer, data: bytes) -> cython.int:
    return out.append(data, len(data))


class _AllReadings:
    """A format in which each token has all its readings, best first, whatever its neighbours."""

    def __init__(self, model: Analyser) -> None:
        self._model = model
        self._tokens = Memo(self._token)
        self._stretches = BatchMemo(self._new_stretches)

    def write(self, text: str) -> bytes:
        return "".join(chain.from_iterable(self._stretches.each(_SPACES.split(text)))).encode()

    def _new_stretches(self, stretches: list[str]) -> Iterator[tuple[str]]:
        for stretch, found in zip(stretches, tokens(self._model, list(map(str.strip, stretches))), strict=True):
            yield ("".join(self._tokens.each(found)) if found else self._blank(stretch),)

    def _token(self, token: str) -> str:
        raise NotImplementedError

    def _blank(self, spaces: str) -> str:
        raise NotImplementedError


class Cg3(_AllReadings):
    def _token(self, token: str) -> str:
        if kind := symbol_class(token):
            readings = [f"{_cg_lemma(token)} {kind}"]
        else:
            readings = [
                f"{_cg_lemma(lemma or token)}{_cg_tags(tags, tier)} <W:{weight:f}>"
                for lemma, tags, weight, tier, _ in self._model.analyse(token)
            ]
        return "\n\t".join([f'"<{token}>"', *(readings or [f"{_cg_lemma(token)} ?"])]) + "\n"

    def _blank(self, spaces: str) -> str:
        return ""


class Apertium(_AllReadings):
    def _token(self, token: str) -> str:
        if kind := symbol_class(token):
            readings = [_apertium_reading(token, ("sent" if token[0] in STOPS else kind,), "")]
        else:
            readings = [_apertium_reading(a.lemma or token, a.tags, a.tier) for a in self._model.analyse(token)]
        surface = token.translate(_APERTIUM_ESCAPES)
        return f"^{surface}/{'/'.join(readings) or '*' + surface}$"

    def _blank(self, spaces: str) -> str:
        return spaces


def _names(tags: Tags, tier: str) -> list[str]:
    """With the tier's mark, as `analyse` prints it."""
    mark = TIERS[tier].mark if tier in TIERS else ""
    return [tag.strip("<>").replace(" ", "_") for tag in (*tags, mark) if tag]


@lru_cache(maxsize=1 << 14)
def _cg_tags(tags: Tags, tier: str) -> str:
    return "".join([f" {name}" for name in _names(tags, tier)])


def _cg_lemma(lemma: str) -> str:
    """`vislcg3` takes quotes between the quotes, but a backslash would hide the last."""
    return '"' + lemma.replace("\\", "\\\\") + '"'


def _apertium_reading(lemma: str, tags: Tags, tier: str) -> str:
    return (lemma if lemma.isalpha() else lemma.translate(_APERTIUM_LEMMA_ESCAPES)) + _apertium_tags(tags, tier)


@lru_cache(maxsize=1 << 14)
def _apertium_tags(tags: Tags, tier: str) -> str:
    return "".join([f"<{name.translate(_APERTIUM_ESCAPES)}>" for name in _names(tags, tier)])
