"""Asks the tiers of a cascade in turn, and spells out the paths of the first that answers."""

from unicodedata import normalize

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer
from cython.cimports.fstmorph.runtime.lookup import Reading
from cython.cimports.fstmorph.runtime.search import MAX_PATHS, MAX_WORD_BYTES, Search, Step
from cython.cimports.fstmorph.runtime.transducer import COPY, FEATURE, LETTER, Symbol, Transducer
from cython.cimports.libc.string import memcmp, memcpy, memmove

from fstmorph.core.analysis import Analysis, Form, Part
from fstmorph.core.tags import Tags
from fstmorph.core.tiers import MARKS

# Only a cycle that writes makes a longer reading.
MAX_READING_BYTES = cython.declare(cython.Py_ssize_t, 1 << 14)
# UTF-8 with no byte this high stays below U+0300, where all text is in NFC.
FIRST_COMBINING_BYTE = cython.declare(cython.uchar, 0xCC)
LAST_BYTE_OF_SOFT_HYPHEN = cython.declare(cython.uchar, 0xAD)
MAX_KNOWN_TAGS = cython.declare(cython.Py_ssize_t, 1 << 16)

_new_tuple = tuple.__new__


class Lookup:
    """One thread's view of a cascade. `readings` point into `spelled`, and last until the next search."""

    def __init__(self, tiers: tuple[Transducer, ...]) -> None:
        self.tiers = tiers
        self.sure_tier_count = sum([not tier.guesses for tier in tiers])
        # Someone else's transducer may well list decomposed letters.
        self.normalises = tiers[0].is_ours
        self.search = Search()
        self.spelled = Buffer()
        self.known_tags = dict[tuple[int, ...], Tags]()

    def find(
        self,
        text: cython.p_const_uchar,
        length: cython.Py_ssize_t,
        tier_count: cython.Py_ssize_t,
        lemma_only: cython.bint,
    ) -> cython.Py_ssize_t:
        """Count the readings from the first of `tier_count` tiers to answer. `lemma_only` gives the best lemma."""
        self._set_text(text, length)
        tier: cython.Py_ssize_t
        for tier in range(tier_count):
            if self._find_in(tier, lemma_only, False):
                return self.reading_count
        return 0

    def _set_text(self, text: cython.p_const_uchar, length: cython.Py_ssize_t) -> cython.int:
        self.text = text
        self.length = length
        if self.normalises and length <= MAX_WORD_BYTES:
            i: cython.Py_ssize_t
            for i in range(length):
                if text[i] >= FIRST_COMBINING_BYTE or text[i] == LAST_BYTE_OF_SOFT_HYPHEN:
                    composed = _normalised(text[:length].decode("utf-8", "surrogateescape"))
                    self.word = composed.encode("utf-8", "surrogateescape")
                    self.text = self.word
                    self.length = len(self.word)
                    break
        return 0

    def _find_in(
        self, tier: cython.Py_ssize_t, lemma_only: cython.bint, any_features: cython.bint
    ) -> cython.Py_ssize_t:
        fst: Transducer = cython.cast(Transducer, self.tiers[tier])
        # Only without negative weights is the first path found sure to be the best, and ours have none.
        limit: cython.Py_ssize_t = 1 if lemma_only and fst.is_ours else MAX_PATHS
        self.tier = tier
        self.reading_count = self.spelled.size = 0
        i: cython.Py_ssize_t
        j: cython.Py_ssize_t
        for i in range(self.search.run(fst, self.text, self.length, limit, any_features)):
            new: Reading = self._spell(self.search.paths[i], not lemma_only)
            if new.length > MAX_READING_BYTES:
                continue
            place: cython.Py_ssize_t = self.reading_count
            # In a table, equal forms belong to different cells.
            for j in range(0 if any_features else self.reading_count):
                old: cython.pointer[Reading] = cython.address(self.readings[j])
                if old.length == new.length and not memcmp(
                    self.spelled.data + old.start, self.spelled.data + new.start, new.length
                ):
                    place = j
                    break
            if place == self.reading_count:
                self.reading_count += 1
            elif not new.weight < self.readings[place].weight:
                continue
            while place and self._precedes(cython.address(new), cython.address(self.readings[place - 1])):
                self.readings[place] = self.readings[place - 1]
                place -= 1
            self.readings[place] = new
        return self.reading_count

    def _precedes(self, first: cython.pointer[Reading], second: cython.pointer[Reading]) -> cython.bint:
        """Ties within a lemma go alphabetically. Those between lemmas stay as found, so that `stem` agrees."""
        if first.weight != second.weight or first.letter_bytes != second.letter_bytes:
            return first.weight < second.weight
        one: cython.p_uchar = self.spelled.data + first.start
        other: cython.p_uchar = self.spelled.data + second.start
        return not memcmp(one, other, first.letter_bytes) and memcmp(one, other, min(first.length, second.length)) < 0

    def _spell(self, path: cython.uint, with_features: cython.bint) -> Reading:
        """Add what the path writes to `spelled`."""
        weight: cython.float = self.search.steps[path].weight
        reading: Reading = Reading(start=self.spelled.size, length=0, letter_bytes=0, path=path, weight=weight)
        self.spelled.reserve(MAX_READING_BYTES)
        start: cython.p_uchar = self.spelled.data + self.spelled.size
        room: cython.Py_ssize_t = MAX_READING_BYTES
        symbols: cython.pointer[Symbol] = self.search.fst.symbols
        while path:
            step: cython.pointer[Step] = self.search.steps + path
            path = step.previous
            symbol: cython.pointer[Symbol] = symbols + step.writes
            text: cython.p_const_uchar = symbol.text
            length: cython.Py_ssize_t = symbol.length
            if symbol.kind == COPY and step.position > self.search.steps[path].position:
                text = self.text + self.search.offsets[step.position - 1]
                length = self.search.offsets[step.position] - self.search.offsets[step.position - 1]
            elif not (symbol.kind == LETTER or (symbol.kind == FEATURE and with_features)):
                continue
            room -= length
            if room < 0:
                reading.length = MAX_READING_BYTES + 1
                return reading
            if symbol.kind != FEATURE:
                reading.letter_bytes += length
            if length == 1:
                start[room] = text[0]
            else:
                memcpy(start + room, text, length)
        reading.length = MAX_READING_BYTES - room
        memmove(start, start + room, reading.length)
        self.spelled.size += reading.length
        return reading

    def _letters(self, path: cython.uint) -> str:
        reading: Reading = self._spell(path, False)
        return self.spelled.data[reading.start : self.spelled.size].decode("utf-8")

    def _features(self, path: cython.uint, on_input: cython.bint) -> tuple:
        numbers: list[int] = []
        while path:
            step: cython.pointer[Step] = self.search.steps + path
            number: cython.uint = step.reads if on_input else step.writes
            if number < self.search.fst.symbol_count and self.search.fst.symbols[number].kind == FEATURE:
                numbers.append(number)
            path = step.previous
        key = (self.tier, *numbers)
        tags: Tags | None = self.known_tags.get(key)
        if tags is None:
            if len(self.known_tags) >= MAX_KNOWN_TAGS:
                self.known_tags.clear()
            features = [self.search.fst.names[number].removeprefix("+") for number in reversed(numbers)]
            if features and features[len(features) - 1] in MARKS and self.search.fst.is_ours:
                features.pop()
            tags = self.known_tags[key] = tuple(features)
        return tags

    def _parts(self, path: cython.uint, word: str) -> tuple:
        fst: Transducer = self.search.fst
        spans: list[tuple[int, int]] = []
        end: cython.Py_ssize_t = self.length
        while path:
            step: cython.pointer[Step] = self.search.steps + path
            if step.reads == fst.part_start:
                spans.append((self.search.offsets[step.position], end))
            if step.reads == fst.part_start or step.reads == fst.part_end:
                end = self.search.offsets[step.position]
            path = step.previous
        if not spans:
            return ()
        spans.append((0, end))
        searched: bytes = self.text[: self.length]
        cuts = [[_offset_in(word, searched[:offset].decode()) for offset in span] for span in reversed(spans)]
        texts = [(word[start:stop].rstrip("-\N{SOFT HYPHEN}"), start) for start, stop in cuts]
        return tuple([Part(text, start, start + len(text)) for text, start in texts if text])

    def analyse(self, word: str) -> list[Analysis]:
        text: bytes = word.encode("utf-8", "surrogatepass")
        found = []
        i: cython.Py_ssize_t
        for i in range(self.find(text, len(text), len(self.tiers), False)):
            path: cython.uint = self.readings[i].path
            tags = self._features(path, False)
            fields = self._letters(path), tags, self.readings[i].weight, self.search.fst.tier, self._parts(path, word)
            found.append(_new_tuple(Analysis, fields))
        return found

    def lemma(self, word: str) -> str:
        """The best lemma, or the word itself."""
        text: bytes = word.encode("utf-8", "surrogatepass")
        if not self.find(text, len(text), len(self.tiers), True) or not self.readings[0].length:
            return word
        return (self.spelled.data + self.readings[0].start)[: self.readings[0].length].decode("utf-8")

    def forms(self, tier: int, analysis: str, any_features: bool) -> list[Form]:
        """What one tier of a generator writes for the analysis, or for all that extend it by features."""
        text: bytes = analysis.encode("utf-8", "surrogatepass")
        self._set_text(text, len(text))
        found = []
        i: cython.Py_ssize_t
        for i in range(self._find_in(tier, False, any_features)):
            reading: Reading = self.readings[i]
            form = self.spelled.data[reading.start : reading.start + reading.length].decode("utf-8")
            fields = form, self._features(reading.path, True), reading.weight, self.search.fst.tier
            found.append(_new_tuple(Form, fields))
        return found


def _normalised(word: str) -> str:
    return normalize("NFC", word.replace("\N{SOFT HYPHEN}", ""))


def _offset_in(word: str, composed_prefix: str) -> int:
    """How many characters of the word, which may be decomposed, make up the prefix."""
    if word.isascii() or word.startswith(composed_prefix):
        return len(composed_prefix)
    return max([end for end in range(len(word) + 1) if len(_normalised(word[:end])) <= len(composed_prefix)])
