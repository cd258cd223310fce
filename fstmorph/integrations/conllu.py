"""Fills in the LEMMA and FEATS of CoNLL-U, and keeps everything else."""

import re
from collections.abc import Collection, Iterable, Iterator
from io import IncrementalNewlineDecoder
from itertools import compress, count
from operator import attrgetter, itemgetter

from fstmorph.errors import InputError
from fstmorph.integrations.annotator import Annotator, Link, Tagged, Word
from fstmorph.integrations.memo import BatchMemo
from fstmorph.runtime.analyser import Analyser
from fstmorph.runtime.streams import MAX_RECORD_LENGTH, Lines

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL = range(8)
COLUMN_COUNT = 10
EMPTY = frozenset(["_", ""])

# So many characters make rows that fit the processor's cache, and are gone before Python collects garbage.
_CHUNK = 8000
_OTHER_ID = re.compile(r"\d+[-.]\d+")
_TO_LAST_EMPTY_LINE = re.compile(r"(?s).*\n[ \t]*\n")
# What a relation says of its dependent, and of its head.
_DEPENDENT_FEATURES = {"nsubj": "Case=Nom", "nsubj:pass": "Case=Nom", "obj": "Case=Acc", "iobj": "Case=Dat"}
_HEAD_FEATURES = {
    **dict.fromkeys(["nsubj", "expl", "csubj"], "VerbForm=Fin"),
    **dict.fromkeys(["aux", "aux:pass"], "VerbForm=Inf,Part"),
}
_PARTICLE_RELATION = "compound:prt"
_TELLING = {*_DEPENDENT_FEATURES, *_HEAD_FEATURES, _PARTICLE_RELATION}

Row = list[str]


def whole_sentences(pieces: Iterable[str], name: str) -> Iterator[Lines]:
    """The text cut at empty lines, with line feeds alone. The last line is ended."""
    held, number = "", 1
    newlines = IncrementalNewlineDecoder(None, translate=True)
    for piece in pieces:
        searched = max(held.rfind("\n"), 0)
        held += newlines.decode(piece)
        if match := _TO_LAST_EMPTY_LINE.match(held, searched):
            yield Lines(held[: match.end()], name, number)
            number += held.count("\n", 0, match.end())
            held = held[match.end() :]
        elif len(held) > MAX_RECORD_LENGTH:
            raise InputError(
                f"{name}, line {number}: the sentence has over {MAX_RECORD_LENGTH:,} characters. "
                "In CoNLL-U an empty line ends each sentence."
            )
    if held := held + newlines.decode("", final=True):
        yield Lines(held.removesuffix("\n") + "\n", name, number)


class Filler:
    """`columns` has `lemma`, `feats` or both. A value that is there stays, unless `overwrite` is set."""

    def __init__(self, model: Analyser, columns: Collection[str], overwrite: bool, join_particles: bool) -> None:
        self._annotator = Annotator(model)
        self._words = BatchMemo(self._new_words)
        self._lemmas, self._feats = "lemma" in columns, "feats" in columns
        self._overwrite, self._join_particles = overwrite, join_particles

    def fill(self, lines: Lines) -> bytes:
        filled = []
        text, number, start = lines.text, lines.number, 0
        while start < len(text):
            end = text.find("\n\n", start + _CHUNK) + 1 or len(text)
            filled.append(self._fill_chunk(Lines(text[start:end], lines.name, number)))
            number += text.count("\n", start, end)
            start = end
        return "".join(filled).encode()

    def _fill_chunk(self, lines: Lines) -> str:
        all_rows = [line.split("\t") for line in lines.text.split("\n")]
        rows = _word_rows(all_rows, lines)
        keys: list[Tagged] = list(map(itemgetter(FORM, UPOS, FEATS), rows))
        if self._overwrite and self._feats:
            keys = [(form, upos, "_") for form, upos, _ in keys]
        known, links = _from_parse(rows)
        for place, feats in known.items():
            if keys[place][2] in EMPTY:
                keys[place] = *keys[place][:2], feats
        words = self._words.each(keys)
        links += [link for link in self._annotator.brackets(words) if rows[link[0]][DEPREL] in EMPTY]
        lemmas, links = self._annotator.lemmas(words, links if self._join_particles else [])
        if self._lemmas:
            self._write(rows, LEMMA, lemmas)
        if self._feats:
            self._write(rows, FEATS, map(attrgetter("feats"), self._annotator.cells(words, links)))
        return "\n".join(map("\t".join, all_rows))

    def _write(self, rows: list[Row], column: int, values: Iterable[str]) -> None:
        overwrite = self._overwrite
        for row, value in zip(rows, values, strict=True):
            if row[column] in EMPTY or overwrite:
                row[column] = value or "_"

    def _new_words(self, keys: list[Tagged]) -> list[Word]:
        return self._annotator.words(
            [
                (form, "" if upos in EMPTY else upos.upper(), "" if feats in EMPTY else feats)
                for form, upos, feats in keys
            ]
        )


def _word_rows(rows: list[Row], lines: Lines) -> list[Row]:
    """With a made-up stop after each sentence, so that all can be annotated as one."""
    words = []
    stop = ["0", ".", "_", "PUNCT", *"______"]
    for row in rows:
        if len(row) == COLUMN_COUNT and row[ID].isdecimal():
            words.append(row)
        elif not "".join(row).strip():
            words.append(stop.copy())
        elif not row[ID].startswith("#") and not (len(row) == COLUMN_COUNT and _OTHER_ID.fullmatch(row[ID])):
            found = f"the ID {row[ID][:20]!r}" if len(row) == COLUMN_COUNT else len(row)
            raise InputError(
                f"{lines.name}, line {lines.number + rows.index(row)}: CoNLL-U has 10 columns with tabs between, the "
                f"first a number, and found {found}. If this is running text, give --input text."
            )
    return words


def _from_parse(rows: list[Row]) -> tuple[dict[int, str], list[Link]]:
    """The features that the relations imply, by place, and the particles' links."""
    known: dict[int, str] = {}
    links = []
    for place in compress(count(), map(_TELLING.__contains__, map(itemgetter(DEPREL), rows))):
        row = rows[place]
        if row[DEPREL] in _DEPENDENT_FEATURES:
            known[place] = _DEPENDENT_FEATURES[row[DEPREL]]
        head = place + int(row[HEAD]) - int(row[ID]) if row[HEAD].isdecimal() else -1
        if not 0 <= head < len(rows) or rows[head][ID] != row[HEAD] or row[HEAD] == "0":
            continue
        if row[DEPREL] == _PARTICLE_RELATION:
            links.append((head, place, True))
        # An auxiliary takes the agreement, wherever the subject stands.
        elif row[DEPREL] in _HEAD_FEATURES and (head not in known or row[DEPREL].startswith("aux")):
            known[head] = _HEAD_FEATURES[row[DEPREL]]
    return known, links
