"""Remembers the answers for word types, in 20 MB at most. When that is full, it starts afresh.

Memos lie in the order of arrival, so the common words, which come early, share a few pages.
Keys are read eight bytes at a time: seven bytes past a key's end must be readable.
"""

import cython
from cython.cimports.fstmorph.runtime.buffer import allocate
from cython.cimports.fstmorph.runtime.cache import Memo
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy, memset

SLOT_BITS = cython.declare(cython.int, 20)
MEMO_BYTES = cython.declare(cython.size_t, 1 << 24)
LONGEST = cython.declare(cython.size_t, 255)
# A run of full slots this long can only come from text made to collide.
MAX_PROBES = cython.declare(cython.int, 64)
# Eight bytes from the right place here keep the first bytes of a word, in either byte order.
MASKS = cython.declare(cython.p_const_uchar, b"\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _eight_bytes(text: cython.p_const_uchar, length: cython.size_t) -> cython.ulonglong:
    """The first eight bytes as a number, with zeros for those past `length`."""
    value: cython.ulonglong = 0
    mask: cython.ulonglong = 0
    memcpy(cython.address(value), text, 8)
    memcpy(cython.address(mask), MASKS + (8 - length if length < 8 else 0), 8)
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
        slot: cython.p_uint = self._slot(key, length)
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
        slot: cython.p_uint = self._slot(key, length)
        if slot == cython.NULL or slot[0] or value_length > LONGEST:
            return
        slot[0] = self.used
        memo: cython.pointer[Memo] = cython.cast(cython.pointer[Memo], self.memos + self.used)
        memo[0] = Memo(weight=weight, key_length=length, value_length=value_length, tier=tier)
        memcpy(memo + 1, key, length)
        memcpy(cython.cast(cython.p_uchar, memo + 1) + length, value, value_length)
        self.used += (cython.sizeof(Memo) + length + value_length + 3) // 4 * 4
        self.count += 1

    def _slot(self, key: cython.p_const_uchar, length: cython.size_t) -> cython.p_uint:
        """The key's slot, or the empty one where it belongs. NULL if it can't be stored."""
        if length > LONGEST:
            return cython.NULL
        mixer: cython.ulonglong = 0x9E3779B97F4A7C15
        head: cython.ulonglong = _eight_bytes(key, length)
        hashed: cython.ulonglong = head * mixer
        i: cython.size_t = 8
        while i < length:
            hashed = (hashed ^ hashed >> 32 ^ _eight_bytes(key + i, length - i)) * mixer
            i += 8
        place: cython.size_t = hashed >> (64 - SLOT_BITS)
        probe: cython.int
        for probe in range(MAX_PROBES):
            slot: cython.p_uint = self.slots + ((place + probe) & ((1 << SLOT_BITS) - 1))
            if not slot[0]:
                return slot
            memo: cython.pointer[Memo] = cython.cast(cython.pointer[Memo], self.memos + slot[0])
            stored: cython.p_uchar = cython.cast(cython.p_uchar, memo + 1)
            if memo.key_length == length and _eight_bytes(stored, length) == head:
                i = 8
                while i < length and _eight_bytes(stored + i, length - i) == _eight_bytes(key + i, length - i):
                    i += 8
                if i >= length:
                    return slot
        return cython.NULL
