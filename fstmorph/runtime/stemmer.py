"""Replaces the words of running text by their lemmas, or lists them with their offsets."""

from collections.abc import Iterable

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer, decode, prefetch, read_int
from cython.cimports.fstmorph.runtime.cache import Cache, Memo
from cython.cimports.fstmorph.runtime.lookup import Lookup
from cython.cimports.fstmorph.runtime.tokeniser import NOT_A_WORD, Tokeniser
from cython.cimports.libc.string import memcpy

from fstmorph.core.analysis import Token
from fstmorph.runtime.halves import Halves

# Text is followed by spaces, which end the last word and let short words be moved in one piece.
PADDING = cython.declare(cython.Py_ssize_t, 32)
# So many new words are gathered before they are looked up.
MAX_GAPS = cython.declare(cython.Py_ssize_t, 2048)
MAX_KNOWN_WORDS = cython.declare(cython.Py_ssize_t, 1 << 19)
LONGEST_KNOWN_WORD = cython.declare(cython.Py_ssize_t, 64)

Gap = cython.struct(place=cython.Py_ssize_t, text=cython.p_const_uchar, length=cython.Py_ssize_t)

_new_tuple = tuple.__new__


@cython.final
@cython.cclass
class Stemmer:
    """For one thread. Text is UTF-8, and any invalid byte passes through."""

    halves: Halves
    gap_memory: Buffer
    tokeniser: Tokeniser
    known_words: dict[str, str]
    # For listing tokens: the text, the byte that was reached, and the characters before it.
    text: bytes
    position: cython.Py_ssize_t
    characters = cython.declare(cython.Py_ssize_t, visibility="public")
    stretch_end: cython.Py_ssize_t

    def __init__(self, lookup: Lookup) -> None:
        self.halves = Halves(lookup)
        self.gap_memory = Buffer()
        self.gap_memory.reserve(MAX_GAPS * cython.sizeof(Gap))
        self.tokeniser = Tokeniser(lookup)
        self.known_words = {}

    def stem_word(self, word: str) -> str:
        return self.known_words.get(word) or self.stem_words((word,))[0]

    def stem_words(self, words: Iterable[str]) -> list[str]:
        lemmas: list = list(words)
        places: list[int] = []
        i: cython.Py_ssize_t
        for i in range(len(lemmas)):
            lemma: str | None = self.known_words.get(lemmas[i])
            if lemma is not None:
                lemmas[i] = lemma
                continue
            lemmas[i] = str.__str__(lemmas[i])
            places.append(i)
            if len(places) == MAX_GAPS:
                self._stem_new_words(lemmas, places)
        self._stem_new_words(lemmas, places)
        return lemmas

    @cython.cfunc
    def _stem_new_words(self, words: list[str], places: list[int]) -> cython.int:
        """Replace the words in those places, and empty `places`."""
        new: dict[str, str] = {words[place]: "" for place in places}
        answers = self.halves.best_lemmas([word.encode("utf-8", "surrogatepass") for word in new])
        if len(self.known_words) >= MAX_KNOWN_WORDS:
            self.known_words.clear()
        for word, answer in zip(new, answers, strict=True):
            new[word] = cython.cast(bytes, answer[0]).decode("utf-8", "surrogatepass")
            if len(word) <= LONGEST_KNOWN_WORD:
                self.known_words[word] = new[word]
        for place in places:
            words[place] = new[words[place]]
        places.clear()
        return 0

    def stem_bytes(self, text: bytes) -> bytes:
        """The cache holds whole stretches between spaces, punctuation included, so most need no tokenising.

        New stretches leave gaps in a draft, and are looked up together when there are enough of them.
        """
        padded: bytes = text + b" " * PADDING
        rest: cython.p_const_uchar = padded
        end: cython.p_const_uchar = rest + len(text)
        cache: Cache = self.tokeniser.cache
        draft: Buffer = Buffer()
        out: Buffer = Buffer()
        out.reserve(len(padded))
        gaps: cython.pointer[Gap] = cython.cast(cython.pointer[Gap], self.gap_memory.data)
        gap_count: cython.Py_ssize_t = 0
        lengths = cython.declare(cython.Py_ssize_t[64])
        places = cython.declare(cython.size_t[64])
        i: cython.Py_ssize_t
        while rest < end:
            count: cython.Py_ssize_t = _look_ahead(cache, rest, end, lengths, places, 64)
            draft.reserve(count * 257 + PADDING)
            for i in range(count):
                length: cython.Py_ssize_t = lengths[i]
                memo: cython.pointer[Memo] = cache.get_at(places[i], rest, length)
                if memo != cython.NULL:
                    lemma: cython.p_uchar = cython.cast(cython.p_uchar, memo + 1) + length
                    memcpy(draft.data + draft.size, lemma, 32)
                    if memo.value_length > 32:
                        memcpy(draft.data + draft.size, lemma, memo.value_length)
                    draft.size += memo.value_length
                elif length:
                    gaps[gap_count] = Gap(place=draft.size, text=rest, length=length)
                    gap_count += 1
                    if gap_count == MAX_GAPS:
                        self._fill(draft, gaps, gap_count, out)
                        gap_count = 0
                draft.data[draft.size] = rest[length]
                draft.size += 1
                rest += length + 1
        self._fill(draft, gaps, gap_count, out)
        out.size -= rest - end
        return out.take()

    @cython.cfunc
    def _fill(self, draft: Buffer, gaps: cython.pointer[Gap], count: cython.Py_ssize_t, out: Buffer) -> cython.int:
        """Move the draft to `out`, with its gaps filled."""
        new: dict[bytes, object] = {}
        i: cython.Py_ssize_t
        for i in range(count):
            self.tokeniser.collect_new_words(gaps[i].text, gaps[i].length, new)
        for word, answer in zip(new, self.halves.best_lemmas(list(new)) if new else (), strict=True):
            self.tokeniser.remember(word, answer)
        moved: cython.Py_ssize_t = 0
        for i in range(count):
            out.append(draft.data + moved, gaps[i].place - moved)
            moved = gaps[i].place
            memo: cython.pointer[Memo] = self.tokeniser.cache.get(gaps[i].text, gaps[i].length)
            if memo == cython.NULL:
                self._stem_stretch(gaps[i].text, gaps[i].length, out)
            else:
                out.append(cython.cast(cython.p_uchar, memo + 1) + gaps[i].length, memo.value_length)
        out.append(draft.data + moved, draft.size - moved)
        draft.size = 0
        return 0

    @cython.cfunc
    def _stem_stretch(self, text: cython.p_const_uchar, length: cython.Py_ssize_t, out: Buffer) -> cython.int:
        start: cython.Py_ssize_t = out.size
        copied: cython.Py_ssize_t = 0
        self.tokeniser.begin(text, length)
        while self.tokeniser.advance():
            out.append(text + copied, self.tokeniser.start - copied)
            out.append(self.tokeniser.lemma.data, self.tokeniser.lemma.size)
            copied = self.tokeniser.end
        out.append(text + copied, length - copied)
        self.tokeniser.cache.put(text, length, out.data + start, out.size - start, 0, NOT_A_WORD)
        return 0

    def tokens(self, text: bytes) -> list[Token]:
        """Offsets count on from `characters`."""
        found = []
        self._begin(text)
        while self._next_token():
            start = self.characters
            word = self.tokeniser.text[self.tokeniser.start : self.tokeniser.end].decode("utf-8", "surrogateescape")
            lemma = self.tokeniser.lemma.data[: self.tokeniser.lemma.size].decode("utf-8", "surrogateescape")
            found.append(_new_tuple(Token, (start, start + len(word), word, lemma)))
        return found

    def token_rows(self, text: bytes, frame: tuple[bytes, bytes, bytes, bytes, bytes], escapes: bool) -> bytes:
        """Each token's start, end, word and lemma, between the five pieces of the frame. `escapes` is for JSON."""
        opening, after_start, after_end, after_word, closing = frame
        out: Buffer = Buffer()
        self._begin(text)
        while self._next_token():
            word: cython.p_const_uchar = self.tokeniser.text + self.tokeniser.start
            length: cython.Py_ssize_t = self.tokeniser.end - self.tokeniser.start
            out.append(opening, len(opening))
            out.append_number(self.characters)
            out.append(after_start, len(after_start))
            self._count_to(word + length)
            out.append_number(self.characters)
            out.append(after_end, len(after_end))
            out.append(word, length)
            out.append(after_word, len(after_word))
            i: cython.Py_ssize_t
            for i in range(self.tokeniser.lemma.size):
                byte: cython.uchar = self.tokeniser.lemma.data[i]
                if byte < ord(" ") or (escapes and byte in b'"\\'):
                    out.append(b"\\u%04x" % byte, 6)
                else:
                    out.append_byte(byte)
            out.append(closing, len(closing))
        return out.take()

    @cython.cfunc
    def _begin(self, text: bytes) -> cython.int:
        self.text = text + b" " * PADDING
        self.position = self.stretch_end = 0
        return self.tokeniser.begin(self.text, 0)

    @cython.cfunc
    def _next_token(self) -> cython.int:
        """Move the tokeniser and `characters` to the next word, or `characters` to the end of the text."""
        text: cython.p_const_uchar = self.text
        size: cython.Py_ssize_t = len(self.text) - PADDING
        while not self.tokeniser.advance():
            while self.stretch_end < size and text[self.stretch_end] <= ord(" "):
                self.stretch_end += 1
            if self.stretch_end == size:
                self._count_to(text + size)
                return False
            self.tokeniser.begin(text + self.stretch_end, _stretch_length(text + self.stretch_end))
            self.stretch_end += self.tokeniser.length
        self._count_to(self.tokeniser.text + self.tokeniser.start)
        return True

    @cython.cfunc
    def _count_to(self, goal: cython.p_const_uchar) -> cython.int:
        text: cython.p_const_uchar = self.text
        code: cython.uint = 0
        while text + self.position < goal:
            here: cython.p_const_uchar = text + self.position
            self.position += 1 if here[0] < 0x80 else decode(here, goal - here, cython.address(code))
            self.characters += 1
        return 0


@cython.cfunc
@cython.exceptval(check=False)
def _look_ahead(
    cache: Cache,
    text: cython.p_const_uchar,
    end: cython.p_const_uchar,
    lengths: cython.pointer[cython.Py_ssize_t],
    places: cython.pointer[cython.size_t],
    most: cython.Py_ssize_t,
) -> cython.Py_ssize_t:
    """Measure and count the next stretches, and have the processor fetch their memos all at once."""
    count: cython.Py_ssize_t = 0
    while count < most and text < end:
        lengths[count] = _stretch_length(text)
        places[count] = cache.place(text, lengths[count])
        prefetch(cache.slots + places[count])
        text += lengths[count] + 1
        count += 1
    i: cython.Py_ssize_t
    for i in range(count):
        prefetch(cache.memos + cache.slots[places[i]])
        prefetch(cache.memos + cache.slots[places[i]] + 31)
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _stretch_length(text: cython.p_const_uchar) -> cython.Py_ssize_t:
    """The number of bytes before the next space or control character."""
    length: cython.Py_ssize_t = _bytes_before_space(text)
    length += _bytes_before_space(text + 8) * (length >> 3)
    if length == 16:
        while text[length] > ord(" "):
            length += 1
    return length


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bytes_before_space(text: cython.p_const_uchar) -> cython.Py_ssize_t:
    """Of eight. They are tested at once, since a loop would be mispredicted at the end of every word."""
    ones: cython.ulonglong = 0x0101010101010101
    eight: cython.ulonglong = read_int(text) | cython.cast(cython.ulonglong, read_int(text + 4)) << 32
    spaces: cython.ulonglong = ~((eight & ones * 0x7F) + ones * 0x5F | eight) & ones * 0x80
    return (((spaces - 1) & ~spaces) >> 7 & ones) * ones >> 56
