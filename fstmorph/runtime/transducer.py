"""One transducer of a mapped file: its two tables, and what each of its symbols means."""

import cython
from cython.cimports.fstmorph.runtime.buffer import allocate, decode
from cython.cimports.fstmorph.runtime.transducer import COPY, FEATURE, FLAG, LETTER, NO_SYMBOL, SILENT, Symbol, Tables
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcmp

from fstmorph.core.formats import TAIL_PROPERTY, TIER_PROPERTY, VERSION_PROPERTY
from fstmorph.core.symbols import DEFAULT, IDENTITY, PART_END, PART_START, UNKNOWN, is_tag, parse_flag
from fstmorph.core.tiers import GUESSED, LISTED
from fstmorph.runtime.hfstol import Layout


class Transducer:
    """Never changes once made, so threads share it."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.names = tuple(layout.symbols)
        self.tier = layout.properties.get(TIER_PROPERTY, LISTED.name)
        self.guesses = self.tier == GUESSED.name
        self.is_ours = VERSION_PROPERTY in layout.properties
        self.mapped = layout.data
        start: cython.p_const_uchar = cython.address(self.mapped[0])
        tail = layout.properties.get(TAIL_PROPERTY, "")
        self.tail_start = int(tail) if tail.isdecimal() and len(tail) < 10 else layout.transition_count
        self._describe_symbols()
        self._index_input_symbols()
        self.tables = Tables(
            index=start + cython.cast(cython.size_t, layout.index_start),
            transitions=start + cython.cast(cython.size_t, layout.transitions_start),
            index_count=layout.index_count,
            transition_count=layout.transition_count,
            transition_size=layout.transition_size,
            symbols=self.symbols,
            symbol_count=self.symbol_count,
        )

    def __dealloc__(self) -> None:
        free(self.symbols)
        free(self.letters)
        free(self.long_symbols)

    def _describe_symbols(self) -> None:
        self.symbol_count = len(self.names)
        self.symbols = cython.cast(cython.pointer[Symbol], allocate(self.symbol_count, cython.sizeof(Symbol)))
        self.spellings = [name.encode() for name in self.names]
        numbers = {name: number for number, name in enumerate(self.names)}
        self.identity, self.unknown, self.fallback, self.part_start, self.part_end = [
            numbers.get(name, NO_SYMBOL) for name in (IDENTITY, UNKNOWN, DEFAULT, PART_START, PART_END)
        ]
        flags = [parse_flag(name) for name in self.names]
        # A flag that nothing tests is as good as epsilon.
        tested = sorted({flag[1] for flag in flags if flag and flag[0] in "RDU"})
        slots = {name: number for number, name in enumerate(tested)}
        self.slot_count = len(slots)
        values = {"": 0}
        for number, (name, flag) in enumerate(zip(self.names, flags, strict=True)):
            symbol: cython.pointer[Symbol] = self.symbols + cython.cast(cython.size_t, number)
            spelling: bytes = self.spellings[number]
            symbol.text = spelling
            symbol.length = len(spelling)
            if flag and flag[1] in slots:
                symbol.kind = FLAG
                symbol.operation = ord(flag[0])
                symbol.slot = slots[flag[1]]
                symbol.value = values.setdefault(flag[2], len(values))
            elif flag or number == 0:
                symbol.kind = SILENT
            elif name in (IDENTITY, UNKNOWN, DEFAULT):
                symbol.kind = COPY
            elif is_tag(name):
                symbol.kind = FEATURE
            else:
                symbol.kind = LETTER

    def _index_input_symbols(self) -> None:
        self.input_symbol_count = self.layout.input_symbol_count
        self.letters = cython.cast(cython.p_ushort, allocate(0x110000, 2))
        self.long_symbols = cython.cast(cython.p_ushort, allocate(self.input_symbol_count, 2))
        number: cython.size_t
        for _, number in sorted([(-len(self.spellings[i]), i) for i in range(self.input_symbol_count)]):
            name: str = self.names[number]
            if self.symbols[number].kind > FEATURE or not name:
                continue
            if len(name) == 1:
                self.letters[ord(name)] = number
            else:
                self.starts_long_symbol[self.symbols[number].text[0]] = True
                self.long_symbols[self.long_symbol_count] = number
                self.long_symbol_count += 1

    def encode(
        self,
        text: cython.p_const_uchar,
        start: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
        numbers: cython.p_ushort,
        offsets: cython.p_ushort,
    ) -> cython.bint:
        """Split a word into input symbols, longest first as HFST does. False if it is not UTF-8.

        Each symbol's number and offset are stored from `start` on, and then the number 0 with the word's end.
        """
        count: cython.Py_ssize_t = start
        position: cython.Py_ssize_t = start
        code: cython.uint = 0
        i: cython.Py_ssize_t
        while position < end:
            width: cython.Py_ssize_t = 1
            code = text[position]
            if code >= 0x80:
                width = decode(text + position, end - position, cython.address(code))
                if width == 1:
                    return False
            numbers[count] = self.letters[code] or NO_SYMBOL
            if self.starts_long_symbol[text[position]]:
                for i in range(self.long_symbol_count):
                    symbol: cython.pointer[Symbol] = self.symbols + self.long_symbols[i]
                    if symbol.length <= end - position and not memcmp(symbol.text, text + position, symbol.length):
                        numbers[count] = self.long_symbols[i]
                        width = symbol.length
                        break
            offsets[count] = position
            position += width
            count += 1
        numbers[count], offsets[count] = 0, position
        return True
