"""Remembers the answers for word types, in 42 MB at most. When that is full, it starts afresh.

Memos lie in the order of arrival, so the common words, which come early, share a few pages.
Keys are read eight bytes at a time: sixteen bytes past a key's end must be readable.
"""

import cython
from cython.cimports.fstmorph.runtime.buffer import allocate
from cython.cimports.fstmorph.runtime.cache import Memo
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcmp, memcpy, memset

SLOT_BITS = cython.declare(cython.int, 21)
MEMO_BYTES = cython.declare(cython.size_t, 1 << 25)
LONGEST = cython.declare(cython.size_t, 255)
# A run of full slots this long can only come from text made to collide.
MAX_PROBES = cython.declare(cython.int, 64)
# Eight bytes from the right place here keep the first bytes of a word, in either byte order.
MASKS = cython.declare(cython.uchar[272])
memset(MASKS, 0xFF, LONGEST)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _eight_bytes(text: cython.p_const_uchar, start: cython.size_t, length: cython.size_t) -> cython.ulonglong:
    """Eight bytes of the text as a number, with zeros for those past its length."""
    value: cython.ulonglong = 0
    mask: cython.ulonglong = 0
    memcpy(cython.address(value), text + start, 8)
    memcpy(cython.address(mask), cython.address(MASKS[LONGEST - length + start]), 8)
    return value & mask


class Cache:
    def __cinit__(self) -> None:
        self.slots = cython.cast(cython.p_uint, allocate(1 << SLOT_BITS, 4))
        self.memos = cython.cast(cython.p_uchar, allocate(MEMO_BYTES + 4 * LONGEST, 1))
        self.used = cython.sizeof(Memo)
        self.count = 0

    def __dealloc__(self) -> None:
        free(self.slots)
        free(self.memos)

    def get(self, key: cython.p_const_uchar, length: cython.size_t) -> cython.pointer[Memo]:
        """NULL if the key is unknown."""
        return self.get_at(self.place(key, length), key, length)

    def place(self, key: cython.p_const_uchar, length: cython.size_t) -> cython.size_t:
        """Where in `slots` the search for the key begins."""
        # Sixteen bytes hold nearly every word, and handling them alike spares a branch that can't be predicted.
        length = min(length, LONGEST)
        mixer: cython.ulonglong = 0x9E3779B97F4A7C15
        hashed: cython.ulonglong = (_eight_bytes(key, 0, length) ^ _eight_bytes(key, 8, length) * mixer >> 7) * mixer
        i: cython.size_t
        for i in range(16, length, 8):
            hashed = (hashed ^ hashed >> 32 ^ _eight_bytes(key, i, length)) * mixer
        return hashed >> (64 - SLOT_BITS)

    def get_at(self, place: cython.size_t, key: cython.p_const_uchar, length: cython.size_t) -> cython.pointer[Memo]:
        slot: cython.p_uint = self._slot(place, key, length)
        if slot == cython.NULL or not slot[0]:
            return cython.NULL
        return cython.cast(cython.pointer[Memo], self.memos + slot[0])

    def put(
        self,
        key: cython.p_const_uchar,
        length: cython.size_t,
        value: cython.p_const_uchar,
        value_length: cython.size_t,
        weight: cython.float,
        tier: cython.uchar,
    ) -> cython.void:
        if self.used > MEMO_BYTES or self.count >> (SLOT_BITS - 1):
            memset(self.slots, 0, 4 << SLOT_BITS)
            self.used = cython.sizeof(Memo)
            self.count = 0
        slot: cython.p_uint = self._slot(self.place(key, length), key, length)
        if slot == cython.NULL or slot[0] or value_length > LONGEST:
            return
        slot[0] = self.used
        memo: cython.pointer[Memo] = cython.cast(cython.pointer[Memo], self.memos + self.used)
        memo[0] = Memo(weight=weight, key_length=length, value_length=value_length, tier=tier)
        memcpy(memo + 1, key, length)
        memcpy(cython.cast(cython.p_uchar, memo + 1) + length, value, value_length)
        self.used += (cython.sizeof(Memo) + length + value_length + 3) // 4 * 4
        self.count += 1

    def _slot(self, place: cython.size_t, key: cython.p_const_uchar, length: cython.size_t) -> cython.p_uint:
        """The key's slot, or the empty one where it belongs. NULL if it can't be stored."""
        if length > LONGEST:
            return cython.NULL
        first: cython.ulonglong = _eight_bytes(key, 0, length)
        second: cython.ulonglong = _eight_bytes(key, 8, length)
        probe: cython.int
        for probe in range(MAX_PROBES):
            slot: cython.p_uint = self.slots + ((place + probe) & ((1 << SLOT_BITS) - 1))
            if not slot[0]:
                return slot
            memo: cython.pointer[Memo] = cython.cast(cython.pointer[Memo], self.memos + slot[0])
            stored: cython.p_uchar = cython.cast(cython.p_uchar, memo + 1)
            differences: cython.ulonglong = memo.key_length ^ length
            differences |= _eight_bytes(stored, 0, length) ^ first | _eight_bytes(stored, 8, length) ^ second
            if not differences and (length <= 16 or not memcmp(stored, key, length)):
                return slot
        return cython.NULL
