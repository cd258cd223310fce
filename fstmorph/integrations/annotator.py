"""Gives each word of a sentence one reading, with what its neighbours tell.

In `Er nahm an den Spielen teil`, `den` and `Spielen` settle on the dative plural, and `nahm` becomes `teilnehmen`.
No language is built in: words agree only in features that the model gives both, and a particle is one only if the
model knows the verb with it.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer
from cython.cimports.fstmorph.runtime.lookup import Lookup, Reading

from fstmorph.core.tiers import BUILT, LISTED
from fstmorph.errors import ModelError
from fstmorph.integrations.choice import Cell, as_name, chosen, is_uninflected, without_reading
from fstmorph.integrations.memo import MAX_ANSWERS, Memo
from fstmorph.integrations.ud import conflicts, convert
from fstmorph.runtime.analyser import Analyser

# A sentence is searched as a string with a letter for each word. V is a finite verb, v a finite auxiliary, and S a
# pronoun that may be their subject.
_KINDS = {
    **dict.fromkeys(["DET", "ADJ", "NUM"], "D"),
    **dict.fromkeys(["NOUN", "PROPN"], "N"),
    **dict.fromkeys(["PUNCT", "CCONJ"], "."),
    "ADP": "P",
}
_AGREEING = re.compile(r"PD{0,6}N|D{1,6}N|S[Vv]|[Vv]S")
# By the first kind in such a phrase.
_IMPLIED = {"S": "Case=Nom|VerbForm=Fin", "V": "VerbForm=Fin", "v": "Case=Nom|VerbForm=Fin"}
_AFTER_AUXILIARY = re.compile(r"vS?[^.VvS]*V")
_SURE_TIERS = (LISTED.name, BUILT.name)
# In steps down a word's list of cells.
_DISAGREEMENT = 100

# A word with its UPOS and known FEATS, which may be empty.
Tagged = tuple[str, str, str]
# The places of a verb and its particle, and whether a parser or the particle's class speaks for them.
Link = tuple[int, int, bool]


class Options(NamedTuple):
    """The cells that a word may be in. `key` has their FEATS, with spaces between."""

    cells: list[Cell]
    key: str


# A word out of context: its lemma, kind, best cell, options and text. A named tuple takes too long to make.
Word = tuple[str, str, Cell, Options, str]


class Annotator:
    """Threads may share it."""

    def __init__(self, model: Analyser) -> None:
        self._model = model
        self._by_shape: dict[tuple[bytes, str, str], tuple[int, str, Cell, Options]] = {}
        self._agreed = Memo(_agreed_cells)
        self._joined = Memo(self._particle_verb)

    def words(self, tagged: list[Tagged]) -> list[Word]:
        """For distinct words. Callers keep the answers under their own keys."""
        found = []
        looked_up = _shapes(self._model.tools.lookup, [text for text, _, _ in tagged])
        for (text, upos, known), (shape, lemmas) in zip(tagged, looked_up, strict=True):
            if text[:1].isalnum() and (shared := self._by_shape.get((shape, upos, known))):
                place, kind, cell, options = shared
                lemma = lemmas[place].decode()
            else:
                lemma, kind, cell, options = self._first_of_shape((text, upos, known), shape, lemmas)
            found.append(((as_name(lemma, text) if upos == "PROPN" else lemma) or text, kind, cell, options, text))
        return found

    def brackets(self, words: list[Word]) -> list[Link]:
        """Without a parse, a particle is looked for at the end of a finite verb's clause."""
        links = []
        verb: cython.Py_ssize_t = -1
        place: cython.Py_ssize_t
        for place in range(len(words) + 1):
            kind: str = words[place][1] if place < len(words) else "."
            if kind == "V" and verb < 0:
                verb = place
            elif kind == ".":
                if 0 <= verb < place - 1 and (last := words[place - 1])[1] not in "NSv" and last[4].islower():
                    links.append((verb, place - 1, last[1] == "P"))
                verb = -1
        return links

    def lemmas(self, words: list[Word], links: Iterable[Link]) -> tuple[list[str], list[Link]]:
        """The lemmas, and those of the links that proved to be particle verbs."""
        lemmas = [word[0] for word in words]
        proven = []
        lookup: Lookup = self._model.tools.lookup
        for verb, place, is_sure in links:
            particle: str = words[place][4].lower()
            # The last word of most clauses is no particle, so it is not trusted beyond the listed verbs.
            text: bytes = (particle + lemmas[verb]).encode("utf-8", "surrogatepass")
            if (is_sure or lookup.find(text, len(text), 1, True)) and (lemma := self._joined[particle, lemmas[verb]]):
                lemmas[verb], lemmas[place] = lemma, particle
                proven.append((verb, place, is_sure))
        return lemmas, proven

    def cells(self, words: list[Word], particle_verbs: Iterable[Link]) -> list[Cell]:
        cells = [word[2] for word in words]
        kinds = "".join([word[1] for word in words])
        for match in _AGREEING.finditer(kinds):
            start, end = match.span()
            for place, cell in self._agreed[kinds[start], *[word[3].key for word in words[start:end]]]:
                cells[start + place] = words[start + place][3].cells[cell]
        for match in _AFTER_AUXILIARY.finditer(kinds):
            verb = match.end() - 1
            cells[verb] = _with("VerbForm=Part", cells[verb], words[verb][3])
        for verb, particle, _ in particle_verbs:
            cells[verb] = _with("VerbForm=Fin", cells[verb], words[verb][3])
            if cells[particle].feats:  # Out of context it was taken for another word.
                cells[particle] = Cell("ADV", "", ())
        return cells

    def _first_of_shape(self, tagged: Tagged, shape: bytes, lemmas: list[bytes]) -> tuple[str, str, Cell, Options]:
        text, upos, known = tagged
        analyses = [] if is_uninflected(text, upos) else self._model.analyse(text)
        choice = chosen(analyses, upos, known)
        lemma, cells = (analyses[choice[0]].lemma, choice[1]) if choice else without_reading(self._model, *tagged)
        options = Options(cells, " ".join([cell.feats for cell in cells]))
        answer = "x" if text in ("-", "/") else _kind(options), cells[0], options
        if choice and lemmas == [analysis.lemma.encode() for analysis in analyses]:
            if len(self._by_shape) >= MAX_ANSWERS:
                self._by_shape.clear()
            self._by_shape[shape, upos, known] = choice[0], *answer
        return lemma, *answer

    def _particle_verb(self, key: tuple[str, str]) -> str:
        """The joined lemma, if the model knows it as separable: `upset` is a verb, but not that of `set up`."""
        particle, joined = key[0], "".join(key)
        for analysis in self._model.analyse(joined):
            if analysis.lemma == joined and analysis.tier in _SURE_TIERS and convert(analysis.tags)[0] == "VERB":
                is_separable = any(part.start == len(particle) for part in analysis.parts)
                return joined if is_separable or self._stands_apart(particle, joined) else ""
        return ""

    def _stands_apart(self, particle: str, lemma: str) -> bool:
        """A build from tables marks no parts, but has forms such as `nimmt teil`."""
        try:
            return any(particle in form.text.split()[1:] for form in self._model.inflect(lemma))
        except ModelError:  # The analyser came without its generator.
            return False


@cython.cfunc
def _shapes(lookup: Lookup, words: list[str]) -> list[tuple[bytes, list[bytes]]]:
    """Each word's shape and the lemma of each reading, which is right only if no tag stands before its end.

    A shape is the readings' tags in order, and which of them share a lemma. `Zeitungen` and `Meinungen` have one
    shape, so a choice among the readings of one holds for the other.
    """
    found: list[tuple[bytes, list[bytes]]] = []
    shape: Buffer = Buffer()
    tier_count: cython.Py_ssize_t = len(lookup.tiers)
    word: cython.Py_ssize_t
    i: cython.Py_ssize_t
    while len(found) < len(words):
        lookup.batch.clear()
        for word in range(len(found), len(words)):
            text: bytes = words[word].encode("utf-8", "surrogatepass")
            if lookup.batch.add(text, len(text)):
                break
        with cython.nogil:
            lookup.find_batch(tier_count, False)
        for word in range(lookup.batch.count):
            lemmas: list[bytes] = []
            for i in range(lookup.batch.words[word].reading_count):
                reading: Reading = lookup.readings(word)[i]
                start: cython.p_uchar = lookup.spelled.data + reading.start
                lemmas.append(start[: reading.letter_bytes])
                shape.append_number(lemmas.index(lemmas[i]))
                shape.append(start + reading.letter_bytes, reading.length - reading.letter_bytes)
                shape.append_byte(0xFF)  # No reading has this byte, whereas a NUL may be copied from the word.
            found.append((shape.take() if lemmas else b"", lemmas))
    return found


def _kind(options: Options) -> str:
    upos = options.cells[0].upos
    if "VerbForm=Fin" in options.key:
        return "v" if upos == "AUX" else "V"
    return "S" if upos == "PRON" and "Case=Nom" in options.key else _KINDS.get(upos, "x")


def _with(feature: str, cell: Cell, options: Options) -> Cell:
    """The cell if it has the feature, or else the first that has, if any."""
    return next((other for other in (cell, *options.cells) if feature in other.feats), cell)


def _agreed_cells(key: tuple[str, ...]) -> list[tuple[int, int]]:
    """The words of a phrase that must leave their first cell to agree with the last word, each with its new cell."""
    first_kind, *others, last = key
    implied = _IMPLIED.get(first_kind, "")
    choices = []
    for rank, head in enumerate(last.split(" ")):
        wanted = f"{implied}|{head}"
        costs = [
            min([(_DISAGREEMENT * bool(conflicts(cell, wanted)) + n, n) for n, cell in enumerate(cells.split(" "))])
            for cells in others
        ]
        is_odd = "Case=Nom" in head if first_kind == "P" else conflicts(head, implied)
        cost = rank + sum(cost for cost, _ in costs) + _DISAGREEMENT // 2 * is_odd
        choices.append((cost, rank, [*(cell for _, cell in costs), rank]))
    return [(place, cell) for place, cell in enumerate(min(choices)[2]) if cell]
