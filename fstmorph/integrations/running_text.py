"""Writes the analyses of running text as CoNLL-U, as a CG-3 stream, or as an Apertium stream."""

import re
from collections.abc import Iterable
from itertools import chain, count

from fstmorph.core.analysis import Analysis
from fstmorph.core.tags import format_tags
from fstmorph.core.tiers import TIERS
from fstmorph.integrations.annotator import Annotator, Word
from fstmorph.integrations.choice import symbol_class
from fstmorph.integrations.memo import BatchMemo, Memo
from fstmorph.integrations.sentences import STOPS, tokens
from fstmorph.runtime.analyser import Analyser

_SPACES = re.compile(r"(\s+)")
_APERTIUM_ESCAPES = str.maketrans({mark: "\\" + mark for mark in "^$/<>{}[]\\@"})
# These have a meaning only inside a reading.
_APERTIUM_LEMMA_ESCAPES = _APERTIUM_ESCAPES | str.maketrans({mark: "\\" + mark for mark in "*#+~"})


class Conllu:
    """One reading for each word. XPOS has the model's own tags."""

    def __init__(self, model: Analyser, join_particles: bool) -> None:
        self._model = model
        self._annotator = Annotator(model)
        self._join_particles = join_particles
        self._words = BatchMemo[str, Word](lambda texts: self._annotator.words([(text, "", "") for text in texts]))
        self._tokens = Memo(self._tokens_and_spaces)

    def write(self, sentences: Iterable[tuple[int, str]]) -> bytes:
        return "".join([self._sentence(number, text) for number, text in sentences]).encode()

    def _sentence(self, number: int, text: str) -> str:
        forms, miscs = zip(*chain.from_iterable(self._tokens.each(text.split())), strict=True)
        words = self._words.each(forms)
        lemmas, links = self._annotator.lemmas(words, self._annotator.brackets(words) if self._join_particles else [])
        rows = [
            f"{place}\t{form}\t{lemma}\t{upos or '_'}\t{format_tags(tags) or '_'}\t{feats or '_'}\t_\t_\t_\t{misc}"
            for place, form, lemma, (upos, feats, tags), misc in zip(
                count(1), forms, lemmas, self._annotator.cells(words, links), miscs
            )
        ]
        return "\n".join([f"# sent_id = {number}", f"# text = {text}", *rows, "\n"])

    def _tokens_and_spaces(self, stretch: str) -> list[tuple[str, str]]:
        *joined, last = tokens(self._model, stretch)
        return [*((token, "SpaceAfter=No") for token in joined), (last, "_")]


class _AllReadings:
    """A format in which each token has all its readings, best first, whatever its neighbours."""

    def __init__(self, model: Analyser) -> None:
        self._model = model
        self._tokens = Memo(self._token)
        self._stretches = Memo(self._stretch)

    def write(self, text: str) -> bytes:
        return "".join(self._stretches.each(_SPACES.split(text))).encode()

    def _stretch(self, stretch: str) -> str:
        if not stretch or stretch.isspace():
            return self._blank(stretch)
        return "".join(self._tokens.each(tokens(self._model, stretch)))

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
                " ".join([_cg_lemma(analysis.lemma or token), *_tags(analysis), f"<W:{analysis.weight:f}>"])
                for analysis in self._model.analyse(token)
            ]
        return "\n\t".join([f'"<{token}>"', *(readings or [f"{_cg_lemma(token)} ?"])]) + "\n"

    def _blank(self, spaces: str) -> str:
        return ""


class Apertium(_AllReadings):
    def _token(self, token: str) -> str:
        if kind := symbol_class(token):
            readings = [_apertium_reading(token, ["sent" if token[0] in STOPS else kind])]
        else:
            readings = [_apertium_reading(a.lemma or token, _tags(a)) for a in self._model.analyse(token)]
        surface = token.translate(_APERTIUM_ESCAPES)
        return f"^{surface}/{'/'.join(readings) or '*' + surface}$"

    def _blank(self, spaces: str) -> str:
        return spaces


def _tags(analysis: Analysis) -> list[str]:
    """With the tier's mark, as `analyse` prints it."""
    mark = TIERS[analysis.tier].mark if analysis.tier in TIERS else ""
    return [tag.strip("<>").replace(" ", "_") for tag in (*analysis.tags, mark) if tag]


def _cg_lemma(lemma: str) -> str:
    """`vislcg3` takes quotes between the quotes, but a backslash would hide the last."""
    return '"' + lemma.replace("\\", "\\\\") + '"'


def _apertium_reading(lemma: str, tags: list[str]) -> str:
    return lemma.translate(_APERTIUM_LEMMA_ESCAPES) + "".join([f"<{tag.translate(_APERTIUM_ESCAPES)}>" for tag in tags])
