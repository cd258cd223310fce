"""Fills in the LEMMA and FEATS of CoNLL-U, and keeps everything else."""

import re
from collections.abc import Collection, Iterable, Iterator
from io import IncrementalNewlineDecoder

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer
from cython.cimports.libc.string import memset

from fstmorph.errors import InputError
from fstmorph.integrations.annotator import Annotator, Link, Word, brackets, cells_of, lemmas_of
from fstmorph.integrations.choice import Cell
from fstmorph.integrations.memo import BatchMemo
from fstmorph.runtime.analyser import Analyser
from fstmorph.runtime.streams import MAX_RECORD_LENGTH, Lines

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL = range(8)
COLUMN_COUNT = cython.declare(cython.Py_ssize_t, 10)

# So many bytes make rows that fit the processor's cache.
_CHUNK = 1 << 15
_OTHER_ID = re.compile(rb"\d+[-.]\d+")
_TO_LAST_EMPTY_LINE = re.compile(r"(?s).*\n[ \t]*\n")
# What a relation says of its dependent, and of its head.
_DEPENDENT_FEATURES = {b"nsubj": b"Case=Nom", b"nsubj:pass": b"Case=Nom", b"obj": b"Case=Acc", b"iobj": b"Case=Dat"}
_HEAD_FEATURES = {
    **dict.fromkeys([b"nsubj", b"expl", b"csubj"], b"VerbForm=Fin"),
    **dict.fromkeys([b"aux", b"aux:pass"], b"VerbForm=Inf,Part"),
}
_PARTICLE_RELATION = b"compound:prt"
_TELLING = {*_DEPENDENT_FEATURES, *_HEAD_FEATURES, _PARTICLE_RELATION}
# This word stands for an empty line, so that all sentences can be annotated as one.
_STOP = b".\tPUNCT\t"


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


@cython.final
@cython.cclass
class _Rows:
    """The words and the empty lines in a part of a text, as the offsets at which their cells start.

    Each row has one offset more than it has cells. Those of an empty line are all 0.
    """

    text: bytes
    start: cython.Py_ssize_t
    end: cython.Py_ssize_t
    count: cython.Py_ssize_t
    offsets: Buffer

    def __init__(self, text: bytes, start: cython.Py_ssize_t, end: cython.Py_ssize_t, source: Lines) -> None:
        self.text, self.start, self.end, self.offsets = text, start, end, Buffer()
        data: cython.p_const_uchar = text
        row_bytes: cython.Py_ssize_t = (COLUMN_COUNT + 1) * cython.sizeof(cython.Py_ssize_t)
        position: cython.Py_ssize_t = start
        while position < end:
            self.offsets.reserve(row_bytes)
            starts: cython.pointer[cython.Py_ssize_t] = self._starts(self.count)
            starts[0] = position
            while ord("0") <= data[position] <= ord("9"):
                position += 1
            is_numbered: cython.bint = position > starts[0] and data[position] == ord("\t")
            columns: cython.Py_ssize_t = 1
            while position < end and data[position] != ord("\n"):
                position += 1
                starts[min(columns, COLUMN_COUNT)] = position
                columns += data[position - 1] == ord("\t")
            position += 1
            starts[COLUMN_COUNT] = position
            if not is_numbered or columns != COLUMN_COUNT:
                if text[starts[0] : position].decode().strip():
                    _check_other_line(text, starts[0], position - 1, source)
                    continue
                memset(starts, 0, row_bytes)
            self.offsets.size += row_bytes
            self.count += 1

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _starts(self, row: cython.Py_ssize_t) -> cython.pointer[cython.Py_ssize_t]:
        return cython.cast(cython.pointer[cython.Py_ssize_t], self.offsets.data) + row * (COLUMN_COUNT + 1)

    @cython.cfunc
    def cell(self, row: cython.Py_ssize_t, column: cython.Py_ssize_t) -> bytes:
        starts: cython.pointer[cython.Py_ssize_t] = self._starts(row)
        return self.text[starts[column] : max(starts[column + 1] - 1, 0)]

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_empty(self, row: cython.Py_ssize_t, column: cython.Py_ssize_t) -> cython.bint:
        starts: cython.pointer[cython.Py_ssize_t] = self._starts(row)
        length: cython.Py_ssize_t = starts[column + 1] - 1 - starts[column]
        return length <= 0 or (length == 1 and cython.cast(cython.p_const_uchar, self.text)[starts[column]] == ord("_"))

    @cython.cfunc
    def keys(self, implied: dict, with_feats: cython.bint) -> list:
        """Each word's FORM, UPOS and FEATS, with tabs between. Where it has no FEATS, the implied ones are taken."""
        keys = []
        key: Buffer = Buffer()
        data: cython.p_const_uchar = self.text
        form: cython.Py_ssize_t = FORM
        upos: cython.Py_ssize_t = UPOS
        feats: cython.Py_ssize_t = FEATS
        row: cython.Py_ssize_t
        for row in range(self.count):
            starts: cython.pointer[cython.Py_ssize_t] = self._starts(row)
            if not starts[form]:
                keys.append(_STOP)
                continue
            key.append(data + starts[form], starts[form + 1] - starts[form])
            if not self.is_empty(row, upos):
                key.append(data + starts[upos], starts[upos + 1] - 1 - starts[upos])
            key.append_byte(ord("\t"))
            if with_feats and not self.is_empty(row, feats):
                key.append(data + starts[feats], starts[feats + 1] - 1 - starts[feats])
            elif implied and row in implied:
                key.append(cython.cast(bytes, implied[row]), len(implied[row]))
            keys.append(key.take())
        return keys

    def write(self, lemmas: list | None, cells: list | None, overwrite: cython.bint, out: Buffer) -> None:
        """Copy the text, with these values in the cells that are empty, or in all."""
        lemma: cython.Py_ssize_t = LEMMA
        feats: cython.Py_ssize_t = FEATS
        row: cython.Py_ssize_t
        for row in range(self.count):
            if not self._starts(row)[lemma]:
                continue
            if lemmas is not None and (overwrite or self.is_empty(row, lemma)):
                self._replace(row, lemma, lemmas[row], out)
            if cells is not None and (overwrite or self.is_empty(row, feats)):
                self._replace(row, feats, cells[row].feats, out)
        out.append(cython.cast(cython.p_const_uchar, self.text) + self.start, self.end - self.start)

    @cython.cfunc
    def _replace(self, row: cython.Py_ssize_t, column: cython.Py_ssize_t, value: str, out: Buffer) -> cython.int:
        """Copy from `start` to the cell, write the value, and move `start` past the cell."""
        starts: cython.pointer[cython.Py_ssize_t] = self._starts(row)
        out.append(cython.cast(cython.p_const_uchar, self.text) + self.start, starts[column] - self.start)
        self.start = starts[column + 1] - 1
        data: bytes = value.encode() or b"_"
        return out.append(data, len(data))


class Filler:
    """`columns` has `lemma`, `feats` or both. A value that is there stays, unless `overwrite` is set."""

    def __init__(self, model: Analyser, columns: Collection[str], overwrite: bool, join_particles: bool) -> None:
        self._annotator = Annotator(model)
        self._words = BatchMemo(self._new_words)
        self._lemmas, self._feats = "lemma" in columns, "feats" in columns
        self._overwrite, self._join_particles = overwrite, join_particles

    def fill(self, lines: Lines) -> bytes:
        text = lines.text.encode()
        out: Buffer = Buffer()
        start = 0
        while start < len(text):
            end = text.find(b"\n\n", start + _CHUNK) + 1 or len(text)
            rows: _Rows = _Rows(text, start, end, lines)
            rows.write(*self._annotate(rows), self._overwrite, out)
            start = end
        return out.take()

    def _annotate(self, rows: _Rows) -> tuple[list[str] | None, list[Cell] | None]:
        known, links = _from_parse(rows)
        words = self._words.each(rows.keys(known, not (self._overwrite and self._feats)))
        links += [link for link in brackets(words) if rows.is_empty(link[0], DEPREL)]
        verbs = self._annotator.particle_verbs(words, links) if self._join_particles else []
        return lemmas_of(words, verbs) if self._lemmas else None, cells_of(words, verbs) if self._feats else None

    def _new_words(self, keys: list[bytes]) -> list[Word]:
        tagged = [key.decode().split("\t") for key in keys]
        return self._annotator.words([(form, upos.upper(), feats) for form, upos, feats in tagged])


def _check_other_line(text: bytes, start: int, end: int, source: Lines) -> None:
    """A line that is no word must be a comment, a multiword token or an empty node."""
    cells = text[start:end].split(b"\t")
    if not cells[ID].startswith(b"#") and not (len(cells) == COLUMN_COUNT and _OTHER_ID.fullmatch(cells[ID])):
        found = f"the ID {cells[ID].decode()[:20]!r}" if len(cells) == COLUMN_COUNT else len(cells)
        line = source.number + text.count(b"\n", 0, start)
        raise InputError(
            f"{source.name}, line {line}: CoNLL-U has 10 columns with tabs between, the first a number, and found "
            f"{found}. If this is running text, give --input text."
        )


@cython.cfunc
def _from_parse(rows: _Rows) -> tuple[dict[int, bytes], list[Link]]:
    """The features that the relations imply, by row, and the particles' links."""
    known: dict[int, bytes] = {}
    links = []
    deprel: cython.Py_ssize_t = DEPREL
    row: cython.Py_ssize_t
    for row in range(rows.count):
        if rows.is_empty(row, deprel) or (relation := rows.cell(row, deprel)) not in _TELLING:
            continue
        if relation in _DEPENDENT_FEATURES:
            known[row] = _DEPENDENT_FEATURES[relation]
        own_id, head_id = rows.cell(row, ID), rows.cell(row, HEAD)
        # Python refuses to read a number of thousands of digits.
        head = row + int(head_id) - int(own_id) if head_id.isdigit() and len(own_id + head_id) < 20 else -1
        if not 0 <= head < rows.count or rows.cell(head, ID) != head_id:
            continue
        if relation == _PARTICLE_RELATION:
            links.append((head, row, True))
        # An auxiliary takes the agreement, wherever the subject stands.
        elif relation in _HEAD_FEATURES and (head not in known or relation.startswith(b"aux")):
            known[head] = _HEAD_FEATURES[relation]
    return known, links
