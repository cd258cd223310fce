"""The steps by which a transducer turns a lemma into a form.

    s    i       n g     e n               `singen` to `sang`. A change deletes first and then inserts, so that
    COPY DELETE a COPY COPY DELETE DELETE COPY    where a stem ends is learned once for all cells.

The last COPY passes the end of the word. REPEAT doubles the letter just copied (`stop`, `stopped`), and RECALL
writes again what was deleted at the start (`aufstehen`, `steht auf`).
"""

import cython
from cython.cimports.fstmorph.learn.mrf.edits import COPY, DELETE, INSERT, RECALL, REPEAT
from cython.cimports.fstmorph.learn.mrf.weights import mix

from fstmorph.core.align import changes

LONGEST_INSERTION = cython.declare(cython.int, 60)


class Alphabet:
    """Inserting `letters[n]` is action INSERT + n. Any letter at all can be copied."""

    def __init__(self, letters: str, vowels: str, harmony: tuple[str, str]) -> None:
        self.letters, self.vowels, self.harmony = letters, vowels, harmony
        self.actions = {letter: INSERT + number for number, letter in enumerate(letters)}
        self.kinds = bytearray(ord(max(vowels + " ")) + 1)
        for kind, members in enumerate([vowels, *harmony], 1):
            for letter in members:
                self.kinds[ord(letter)] = kind

    def kind(self, letter: cython.Py_UCS4) -> cython.int:
        """0 for a consonant, 1 for a neutral vowel, and 2 or 3 for the two sides of the harmony."""
        code: cython.Py_ssize_t = ord(letter)
        return self.kinds[code] if code < self.kinds.shape[0] else 0

    def script(self, source: str, target: str, opening: int) -> list[int] | None:
        """The actions along the aligner's path, or None if they need a letter that can't be inserted."""
        actions: list = []
        done = 0
        dropped = ""
        for start, end, target_start, target_end in changes(source, target, opening):
            actions += [COPY] * (start - done) + [DELETE] * (end - start)
            new = target[target_start:target_end]
            if start == end and start and new[0] == source[start - 1]:
                actions.append(REPEAT)
                new = new[1:]
            recalled = len(dropped) > 1 and new.endswith(" " + dropped)
            actions += map(self.actions.get, new.removesuffix(dropped) if recalled else new)
            actions += [RECALL] * recalled
            dropped, done = dropped if start else source[:end], end
        return None if None in actions else actions + [COPY] * (len(source) + 1 - done)


def span(text: str, start: cython.int, end: cython.int) -> cython.ulonglong:
    """A hash of the slice, in which places beyond either edge count as a letter of their own."""
    key: cython.ulonglong = 0
    i: cython.int
    for i in range(start, end):
        key = key * 1_000_003 + (ord(text[i]) + 2 if 0 <= i < len(text) else 1)
    return key


class Edit:
    """A state: `source[:position]` has become `output`. The open change began at `start`."""

    def __init__(self, source: str) -> None:
        self.source, self.output = source, ""

    def finished(self) -> cython.bint:
        return self.position > len(self.source)

    def allows(self, action: cython.int) -> cython.bint:
        if action == DELETE:
            return not self.inserted and self.position < len(self.source)
        if action == REPEAT:
            return not self.inserted and 0 < self.start == self.position
        if action == RECALL:
            return self.dropped > 1 and self.inserted > 0 and self.output[len(self.output) - 1] == " "
        return action == COPY or self.inserted < LONGEST_INSERTION

    def after(self, action: cython.int, alphabet: Alphabet) -> "Edit":
        new: Edit = Edit.__new__(Edit)
        new.source, new.output, new.steps = self.source, self.output, self.steps + 1
        new.position, new.start, new.dropped, new.last_change = (
            self.position,
            self.start,
            self.dropped,
            self.last_change,
        )
        length: cython.int = len(self.output)
        if action == COPY:
            if self.inserted or self.start < self.position:
                inserted: cython.ulonglong = span(self.output, length - self.inserted, length)
                new.last_change = mix(span(self.source, self.start, self.position), inserted)
                new.dropped = self.dropped if self.start else self.position
            new.output += self.source[self.position : self.position + 1]
            new.position = new.start = self.position + 1
        elif action == DELETE:
            new.position += 1
        else:
            if action == REPEAT:
                new.output += self.source[self.start - 1]
            else:
                new.output += self.source[: self.dropped] if action == RECALL else alphabet.letters[action - INSERT]
            new.inserted = self.inserted + len(new.output) - length
        return new
