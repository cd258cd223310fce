"""Lists the words of running text with their offsets and lemmas."""

import cython
from cython.cimports.cpython.object import PyObject
from cython.cimports.fstmorph.runtime.buffer import Buffer, decode
from cython.cimports.fstmorph.runtime.cache import PADDING, stretch_length
from cython.cimports.fstmorph.runtime.tokeniser import Tokeniser
from cython.cimports.fstmorph.runtime.tokens import untrack

from fstmorph.core.analysis import Token
from fstmorph.runtime.stemmer import Stemmer

# So much text is stemmed ahead, which looks its new words up together and leaves them in the cache.
BYTES_AHEAD = cython.declare(cython.Py_ssize_t, 1 << 20)

_new_tuple = tuple.__new__


@cython.final
@cython.cclass
class TokenLister:
    """For one thread. Offsets are in characters, and count on from `offset`."""

    stemmer: Stemmer
    tokeniser: Tokeniser
    text: bytes
    # The byte that was reached and the characters before it, and the ends of the stretch and of what is stemmed.
    position: cython.Py_ssize_t
    characters: cython.Py_ssize_t
    stretch_end: cython.Py_ssize_t
    stemmed_end: cython.Py_ssize_t

    def __init__(self, stemmer: Stemmer) -> None:
        self.stemmer, self.tokeniser = stemmer, stemmer.tokeniser

    def tokens(self, text: bytes, offset: int = 0) -> list[Token]:
        found = []
        self._begin(text, offset)
        while self._next_token():
            start: cython.Py_ssize_t = self.characters
            word = self.tokeniser.text[self.tokeniser.start : self.tokeniser.end].decode("utf-8", "surrogateescape")
            lemma = self.tokeniser.lemma.data[: self.tokeniser.lemma.size].decode("utf-8", "surrogateescape")
            token = _new_tuple(Token, (start, start + len(word), word, word if lemma == word else lemma))
            # It can be in no cycle, and walking over all tokens again and again would take most of the time.
            untrack(cython.cast(cython.pointer[PyObject], token))
            found.append(token)
        return found

    def rows(self, text: bytes, offset: int, frame: tuple[bytes, bytes, bytes, bytes, bytes], escapes: bool) -> bytes:
        """Each token's start, end, word and lemma, between the five pieces of the frame. `escapes` is for JSON."""
        opening, after_start, after_end, after_word, closing = frame
        out: Buffer = Buffer()
        self._begin(text, offset)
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
    def _begin(self, text: bytes, offset: cython.Py_ssize_t) -> cython.int:
        self.text = text + b" " * PADDING
        self.position = self.stretch_end = self.stemmed_end = 0
        self.characters = offset
        return self.tokeniser.begin(self.text, 0)

    @cython.cfunc
    def _next_token(self) -> cython.int:
        """Move the tokeniser and `characters` to the next word. False if there is none."""
        text: cython.p_const_uchar = self.text
        size: cython.Py_ssize_t = len(self.text) - PADDING
        while not self.tokeniser.advance():
            while self.stretch_end < size and text[self.stretch_end] <= ord(" "):
                self.stretch_end += 1
            if self.stretch_end == size:
                self.text = b""
                return False
            if self.stretch_end >= self.stemmed_end:
                self.stemmed_end = min(self.stretch_end + BYTES_AHEAD, size)
                self.stemmed_end += stretch_length(text + self.stemmed_end)
                self.stemmer.stem_bytes(text[self.stretch_end : self.stemmed_end])
            self.tokeniser.begin(text + self.stretch_end, stretch_length(text + self.stretch_end))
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
