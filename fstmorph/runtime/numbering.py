"""Numbers runs of bytes in the order of their first arrival. Unlike a dict, it needs no object for one that it has."""

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer, allocate, prefetch
from cython.cimports.fstmorph.runtime.numbering import LOOKAHEAD, Record
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcmp, memcpy

MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
BYTES_PER_KEY = cython.declare(cython.Py_ssize_t, 64)


class Numbering:
    """For one thread. `keys` has the bytes of each number."""

    def __cinit__(self) -> None:
        self.keys, self.records = list[bytes](), Buffer()
        self.bytes_held, self.records.size = 0, 4
        self.slot_bits = 14
        self.slots = cython.cast(cython.p_uint, allocate(1 << self.slot_bits, 4))
        # It differs from run to run, so no text can be made to collide.
        self.seed = abs(hash(__name__))

    def __dealloc__(self) -> None:
        free(self.slots)

    def number(self, key: cython.p_const_uchar, length: cython.Py_ssize_t) -> cython.Py_ssize_t:
        return self._number(self._hash(key, length), key, length)

    def of_stretches(self, text: bytes) -> Buffer:
        """An unsigned int for each stretch between spaces or control characters, even for an empty one."""
        found: Buffer = Buffer()
        data: cython.p_const_uchar = text
        starts = cython.declare(cython.Py_ssize_t[LOOKAHEAD])
        lengths = cython.declare(cython.Py_ssize_t[LOOKAHEAD])
        hashes = cython.declare(cython.ulonglong[LOOKAHEAD])
        end: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        while end <= len(text):
            # Several are fetched from memory at once.
            count: cython.Py_ssize_t = 0
            while count < LOOKAHEAD and end <= len(text):
                starts[count] = end
                while data[end] > ord(" "):  # Python ends bytes with a NUL.
                    end += 1
                lengths[count] = end - starts[count]
                hashes[count] = self._hash(data + starts[count], lengths[count])
                prefetch(self.slots + (hashes[count] >> (64 - self.slot_bits)))
                count, end = count + 1, end + 1
            for i in range(count):
                prefetch(self._record(self.slots[hashes[i] >> (64 - self.slot_bits)]))
            found.reserve(4 * count)
            numbers: cython.p_uint = cython.cast(cython.p_uint, found.data + found.size)
            for i in range(count):
                numbers[i] = self._number(hashes[i], data + starts[i], lengths[i])
            found.size += 4 * count
        return found

    def _hash(self, key: cython.p_const_uchar, length: cython.Py_ssize_t) -> cython.ulonglong:
        hashed: cython.ulonglong = self.seed
        i: cython.Py_ssize_t
        for i in range(length):
            hashed = (hashed ^ key[i]) * MIXER
        return hashed

    def _record(self, slot: cython.uint) -> cython.pointer[Record]:
        return cython.cast(cython.pointer[Record], cython.cast(cython.p_uint, self.records.data) + slot)

    def _slot(self, hashed: cython.ulonglong, key: cython.p_const_uchar, length: cython.Py_ssize_t) -> cython.size_t:
        """The place of the key's slot, or of the empty one where it belongs."""
        place: cython.size_t = hashed >> (64 - self.slot_bits)
        while self.slots[place]:
            record: cython.pointer[Record] = self._record(self.slots[place])
            if record.length == length and not memcmp(record + 1, key, length):
                break
            place = (place + 1) & ((1 << self.slot_bits) - 1)
        return place

    def _number(
        self, hashed: cython.ulonglong, key: cython.p_const_uchar, length: cython.Py_ssize_t
    ) -> cython.Py_ssize_t:
        place: cython.size_t = self._slot(hashed, key, length)
        if self.slots[place]:
            return self._record(self.slots[place]).number
        size: cython.Py_ssize_t = cython.sizeof(Record) + (length + 3) // 4 * 4
        self.records.reserve(size)
        self.keys.append(key[:length])
        self.slots[place] = self.records.size // 4
        self._record(self.slots[place])[0] = Record(number=len(self.keys) - 1, length=length)
        memcpy(self._record(self.slots[place]) + 1, key, length)
        self.records.size += size
        self.bytes_held += 2 * length + BYTES_PER_KEY
        if len(self.keys) >> (self.slot_bits - 1):
            self._grow()
        return len(self.keys) - 1

    def _grow(self) -> cython.int:
        old: cython.p_uint = self.slots
        self.slots = cython.cast(cython.p_uint, allocate(4 << self.slot_bits, 4))
        self.slot_bits += 2
        i: cython.Py_ssize_t
        for i in range(1 << (self.slot_bits - 2)):
            if old[i]:
                record: cython.pointer[Record] = self._record(old[i])
                key: cython.p_const_uchar = cython.cast(cython.p_const_uchar, record + 1)
                self.slots[self._slot(self._hash(key, record.length), key, record.length)] = old[i]
        free(old)
        return 0
