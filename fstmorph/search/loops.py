"""The loops that touch every word of a corpus, or every key. Numbers in blobs are little-endian.

Whatever comes from the file is checked against the size of what it points into.
"""

from collections.abc import Callable

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer, read_int, read_short
from cython.cimports.fstmorph.runtime.numbering import Numbering
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memchr, memcmp, memcpy, strlen

from fstmorph.search.database import OVERLAP, PASSAGE_WORDS, damage

MAX_REMEMBERED_BYTES = 1 << 26
BLOCK_ROOM = cython.declare(cython.Py_ssize_t, 1 << 16)


@cython.final
@cython.cclass
class Marker:
    """Puts a NUL at each edge of a word. `mark` does that for a list of stretches, and is asked once about each."""

    mark: object
    stretches: Numbering
    marked: list

    def __init__(self, mark: Callable[[list[bytes]], list[bytes]]) -> None:
        self.mark, self.stretches, self.marked = mark, Numbering(), []

    def text(self, text: bytes) -> bytes:
        if self.stretches.bytes_held > MAX_REMEMBERED_BYTES:
            self.stretches, self.marked = Numbering(), []
        numbers: Buffer = self.stretches.of_stretches(text)
        self.marked += self.mark(self.stretches.keys[len(self.marked) :])  # type: ignore[operator]
        out: Buffer = Buffer()
        data: cython.p_const_uchar = text
        i: cython.Py_ssize_t
        for i in range(numbers.size // 4):
            marked: bytes = self.marked[cython.cast(cython.p_uint, numbers.data)[i]]
            out.append(marked, len(marked))
            while data[0] > ord(" "):
                data += 1
            out.append_byte(data[0])
            data += 1
        out.size -= 1
        return out.take()


def passages_of(marked: bytes) -> list[bytes]:
    """The text cut at the end of every full passage, and what is left."""
    passages = []
    data: cython.p_const_uchar = marked
    edges_in_passage: cython.Py_ssize_t = 2 * PASSAGE_WORDS
    edges: cython.Py_ssize_t = 0
    start: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t
    for i in range(len(marked)):
        edges += not data[i]
        if edges == edges_in_passage:
            passages.append(data[start:i])
            edges, start = 0, i + 1
    return [*passages, marked[start:]]


def numbered(marked: bytes) -> tuple[list[bytes], bytes]:
    """A block's distinct forms, and its tokens as two-byte places in that list."""
    forms: Numbering = Numbering()
    tokens: Buffer = Buffer()
    data: cython.p_const_char = marked
    position: cython.Py_ssize_t = strlen(data) + 1
    while position < len(marked):
        length: cython.Py_ssize_t = strlen(data + position)
        place: cython.Py_ssize_t = forms.number(cython.cast(cython.p_const_uchar, data + position), length)
        tokens.append_byte(place & 0xFF)
        tokens.append_byte(place >> 8)
        position += length + 1
        if position < len(marked):
            position += strlen(data + position) + 1
    return forms.keys, tokens.take()


def words_under(entries: bytes, pattern: tuple) -> bytes:
    """The four-byte words of the entries whose key fits the pattern, which has any bytes between its pieces.

    An entry is the size of its key, the size of its words, the key, and the words.
    """
    found: bytearray = bytearray(len(entries))
    out: cython.p_uchar = found
    size: cython.Py_ssize_t = 0
    place: cython.p_const_uchar = entries
    end: cython.p_const_uchar = place + len(entries)
    while place < end:
        if end - place < 8:
            raise damage("a key is cut short")
        key_size: cython.Py_ssize_t = read_int(place)
        words_size: cython.Py_ssize_t = read_int(place + 4)
        place += 8
        if key_size + words_size > end - place or words_size % 4:
            raise damage("a key is cut short")
        if _fits(place, key_size, pattern):
            memcpy(out + size, place + key_size, words_size)
            size += words_size
        place += key_size + words_size
    return out[:size]


@cython.cfunc
@cython.exceptval(check=False)
def _fits(key: cython.p_const_uchar, size: cython.Py_ssize_t, pattern: tuple) -> cython.bint:
    last: cython.Py_ssize_t = len(pattern) - 1
    reached: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t
    for i in range(last + 1):
        piece: cython.p_const_uchar = cython.cast(bytes, pattern[i])
        length: cython.Py_ssize_t = len(cython.cast(bytes, pattern[i]))
        start: cython.Py_ssize_t = max(reached, size - length) if i == last else reached
        latest: cython.Py_ssize_t = size - length if i else min(0, size - length)
        while start <= latest and length and (key[start] != piece[0] or memcmp(key + start, piece, length)):
            after: cython.p_const_uchar = key + start + 1
            following: cython.p_const_uchar = cython.cast(cython.p_const_uchar, memchr(after, piece[0], latest - start))
            if following == cython.NULL:
                return False
            start = following - key
        if start > latest:
            return False
        reached = start + length
    return True


@cython.final
@cython.cclass
class Matcher:
    """Finds a phrase. Each word has a bit for each place in the phrase that it can fill, so a token costs a shift."""

    word_count: cython.Py_ssize_t
    length = cython.declare(cython.Py_ssize_t, visibility="readonly")
    fills: cython.p_uint
    # For the block in hand: `fills` by the block's own numbers, and the tokens at which the phrase ends.
    block_fills: cython.p_uint
    ends: cython.p_uint
    end_count: cython.Py_ssize_t
    vocabulary: bytes
    tokens: bytes
    lead: cython.Py_ssize_t
    word_counts: cython.p_ulonglong
    phrase_counts: dict

    def __init__(self, word_count: int, length: int) -> None:
        self.word_count, self.length = word_count, length
        self.fills = cython.cast(cython.p_uint, calloc(self.word_count + 2 * BLOCK_ROOM, 4))
        self.word_counts, self.phrase_counts = cython.cast(cython.p_ulonglong, calloc(self.word_count + 1, 8)), {}
        if self.fills == cython.NULL or self.word_counts == cython.NULL:
            raise MemoryError
        self.block_fills = self.fills + self.word_count
        self.ends = self.block_fills + BLOCK_ROOM
        every_place: cython.uint = (1 << length) - 1
        fills: cython.p_uint = self.fills
        i: cython.Py_ssize_t
        for i in range(self.word_count):
            fills[i] = every_place

    def __dealloc__(self) -> None:
        free(self.fills)
        free(self.word_counts)

    def restrict(self, places: cython.uint, words: bytes) -> None:
        """Let no others than these words fill the places, of which each is a bit."""
        marks: bytearray = bytearray(self.word_count)
        allowed: cython.p_uchar = marks
        numbers: cython.p_const_uchar = words
        fills: cython.p_uint = self.fills
        i: cython.Py_ssize_t
        for i in range(len(words) // 4):
            allowed[self._word_at(numbers, i)] = 1
        for i in range(len(marks)):
            fills[i] &= ~(places * (allowed[i] ^ 1))

    def enter(self, vocabulary: bytes) -> bool:
        """Turn to a block, and say whether it has a word for every place."""
        if len(vocabulary) > 4 * BLOCK_ROOM:
            raise damage("a block is too large")
        self.vocabulary, self.end_count = vocabulary, 0
        numbers: cython.p_const_uchar = vocabulary
        fills: cython.p_uint = self.fills
        block_fills: cython.p_uint = self.block_fills
        filled: cython.ulonglong = 0
        i: cython.Py_ssize_t
        for i in range(len(vocabulary) // 4):
            block_fills[i] = fills[self._word_at(numbers, i)]
            filled |= block_fills[i]
        return filled + 1 == cython.cast(cython.ulonglong, 1) << self.length

    def scan(self, tokens: bytes, is_first: bool) -> int:
        """Count the matches in the block, except those that end in its overlap with the one before."""
        count: cython.Py_ssize_t = len(tokens) // 2
        if count > BLOCK_ROOM:
            raise damage("a block is too large")
        self.tokens, self.lead = tokens, 0 if is_first else OVERLAP
        numbers: cython.p_const_uchar = tokens
        fills: cython.p_uint = self.block_fills
        ends: cython.p_uint = self.ends
        last_place: cython.uint = cython.cast(cython.uint, 1) << (self.length - 1)
        state: cython.uint = 0
        found: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        for i in range(min(self.lead, count)):
            state = (2 * state + 1) & fills[read_short(numbers + 2 * i)]
        for i in range(self.lead, count):
            state = (2 * state + 1) & fills[read_short(numbers + 2 * i)]
            if state >= last_place:
                ends[found] = i
                found += 1
        self.end_count = found
        return found

    def starts(self, skipped: cython.Py_ssize_t) -> list[int]:
        """Where the matches after the skipped ones begin, counted from the block's first word of its own."""
        return [self.ends[i] + 1 - self.length - self.lead for i in range(skipped, self.end_count)]

    def tally(self) -> None:
        """Add the block's matches to the tallies."""
        tokens: cython.p_const_uchar = self.tokens
        i: cython.Py_ssize_t
        for i in range(self.end_count):
            first: cython.p_const_uchar = tokens + 2 * (self.ends[i] + 1 - self.length)
            if self.length == 1:
                self.word_counts[self._word_of(first)] += 1
            else:
                words = tuple([self._word_of(first + 2 * j) for j in range(self.length)])
                self.phrase_counts[words] = self.phrase_counts.get(words, 0) + 1

    def tallies(self) -> dict[tuple[int, ...], int]:
        """How often each sequence of words matched."""
        return self.phrase_counts or {(i,): self.word_counts[i] for i in range(self.word_count) if self.word_counts[i]}

    @cython.cfunc
    def _word_of(self, token: cython.p_const_uchar) -> cython.Py_ssize_t:
        place: cython.Py_ssize_t = read_short(token)
        if place >= len(self.vocabulary) // 4:
            raise damage("a token is not in its block's vocabulary")
        return self._word_at(self.vocabulary, place)

    @cython.cfunc
    @cython.inline
    def _word_at(self, numbers: cython.p_const_uchar, place: cython.Py_ssize_t) -> cython.Py_ssize_t:
        word: cython.Py_ssize_t = read_int(numbers + 4 * place)
        if word >= self.word_count:
            raise damage("a word is missing")
        return word
