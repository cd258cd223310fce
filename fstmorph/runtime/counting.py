"""Counts the lemmas or the words of running text.

The stretches between spaces are counted first, so that each distinct one is tokenised and looked up once.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer, allocate
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcmp, memset

from fstmorph.runtime.analyser import Analyser

# These bound the memory of the tally, which is handed on when it is full.
MAX_STRETCHES = 1 << 20
MAX_RECORD_BYTES = 1 << 25
SLOT_BITS = cython.declare(cython.int, 21)
# So many are one piece of work for a job.
PIECE_STRETCHES = 1 << 16
# So much text has its tokens in memory at once.
BATCH_BYTES = 1 << 16

# Followed in memory by the stretch.
Record = cython.struct(count=cython.ulonglong, length=cython.size_t)


def count_text(model: Analyser, pieces: Iterable[bytes], lemmas: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    for stretches in tallied(pieces):
        counts.update(count_tokens(model, stretches, lemmas))
    return counts


def tallied(pieces: Iterable[bytes]) -> Iterator[dict[bytes, int]]:
    """The counts of the stretches, some at a time. Only in a very long text does a stretch come twice."""
    tally = _Tally()
    for piece in pieces:
        position = 0
        while (position := tally.add(piece, position)) < len(piece):
            yield from iter(tally.take, {})
    yield from iter(tally.take, {})


def count_tokens(model: Analyser, stretch_counts: Mapping[bytes, int], lemmas: bool) -> Counter[str]:
    counts: dict = {}
    batch: list[bytes] = []
    size: cython.Py_ssize_t = 0
    for stretch, count in stretch_counts.items():
        # A stretch of letters is a word, whatever the model says.
        if not lemmas and (word := stretch.decode("utf-8", "replace")).isalpha():
            counts[word] = counts.get(word, 0) + count
            continue
        batch.append(stretch)
        size += len(stretch)
        if size >= BATCH_BYTES:
            _count_batch(model, batch, stretch_counts, lemmas, counts)
            batch, size = [], 0
    _count_batch(model, batch, stretch_counts, lemmas, counts)
    return Counter(counts)


@cython.cfunc
def _count_batch(model: Analyser, batch: list, stretch_counts: object, lemmas: cython.bint, counts: dict) -> cython.int:
    data = b" ".join(batch)
    text: str = data.decode("utf-8", "surrogateescape")
    stemmer = model.tools.stemmer
    # This looks all new words up together, and the tokeniser then finds them in its cache.
    stemmer.stem_bytes(data)
    stemmer.characters = 0
    stretch: cython.Py_ssize_t = 0
    reached: cython.Py_ssize_t = 0
    for token in stemmer.tokens(data):
        start: cython.Py_ssize_t = token.start
        while reached < start:
            stretch += text[reached] == " "
            reached += 1
        key = token.lemma if lemmas else token.word
        counts[key] = counts.get(key, 0) + stretch_counts[batch[stretch]]  # type: ignore[index]
    return 0


@cython.final
@cython.cclass
class _Tally:
    """A hash table that makes no object for a stretch that it has. A slot is a place in `records`, counted from 1."""

    slots: cython.p_uint
    records: Buffer
    count: cython.Py_ssize_t
    taken: cython.Py_ssize_t
    seed: cython.ulonglong

    def __init__(self) -> None:
        self.slots = cython.cast(cython.p_uint, allocate(1 << SLOT_BITS, 4))
        self.records = Buffer()
        # It differs from run to run, so no text can be made to collide.
        self.seed = abs(hash("seed"))

    def __dealloc__(self) -> None:
        free(self.slots)

    def add(self, piece: bytes, position: cython.Py_ssize_t) -> int:
        """Count from that position until the tally is full, and say where that was."""
        if self.taken:
            memset(self.slots, 0, 4 << SLOT_BITS)
            self.count = self.taken = self.records.size = 0
        text: cython.p_const_uchar = piece
        end: cython.Py_ssize_t = len(piece)
        most: cython.Py_ssize_t = MAX_STRETCHES
        most_bytes: cython.Py_ssize_t = MAX_RECORD_BYTES
        while position < end and self.count < most and self.records.size < most_bytes:
            start: cython.Py_ssize_t = position
            hashed: cython.ulonglong = self.seed
            # Python ends bytes with a NUL.
            while text[position] > ord(" "):
                hashed = (hashed ^ text[position]) * cython.cast(cython.ulonglong, 0x9E3779B97F4A7C15)
                position += 1
            if position > start:
                self._record(text + start, position - start, hashed >> (64 - SLOT_BITS)).count += 1
            position += 1
        return position

    def take(self) -> dict[bytes, int]:
        """The next of the counts, in the order of arrival. Once none is left, `add` starts afresh."""
        counts: dict[bytes, int] = {}
        while self.taken < self.records.size and len(counts) < PIECE_STRETCHES:
            record: cython.pointer[Record] = cython.cast(cython.pointer[Record], self.records.data + self.taken)
            counts[cython.cast(cython.p_uchar, record + 1)[: record.length]] = record.count
            self.taken += _record_bytes(record.length)
        return counts

    @cython.cfunc
    def _record(self, text: cython.p_const_uchar, length: cython.size_t, slot: cython.size_t) -> cython.pointer[Record]:
        record: cython.pointer[Record]
        while self.slots[slot]:
            record = cython.cast(cython.pointer[Record], self.records.data + self.slots[slot] - 1)
            if record.length == length and not memcmp(record + 1, text, length):
                return record
            slot = (slot + 1) & ((1 << SLOT_BITS) - 1)
        place: cython.Py_ssize_t = self.records.size
        self.records.reserve(_record_bytes(length))
        record = cython.cast(cython.pointer[Record], self.records.data + place)
        record.count, record.length = 0, length
        self.records.size += cython.sizeof(Record)
        self.records.append(text, length)
        self.records.size = place + _record_bytes(length)
        self.slots[slot] = place + 1
        self.count += 1
        return record


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _record_bytes(length: cython.size_t) -> cython.size_t:
    return cython.sizeof(Record) + (length + 7) // 8 * 8
