cimport cython
from fstmorph.runtime.buffer cimport Buffer

cdef enum:
    LOOKAHEAD = 32

# Followed in memory by the key.
cdef struct Record:
    unsigned int number
    unsigned int length

@cython.final
cdef class Numbering:
    cdef readonly list keys
    # Roughly, all told.
    cdef readonly Py_ssize_t bytes_held
    cdef Buffer records
    # A record's place, in fours of bytes, or 0.
    cdef unsigned int* slots
    cdef int slot_bits
    cdef unsigned long long seed

    cdef Py_ssize_t number(self, const unsigned char* key, Py_ssize_t length) except -1
    cdef Buffer of_stretches(self, bytes text)
    cdef inline unsigned long long _hash(self, const unsigned char* key, Py_ssize_t length) noexcept
    cdef inline Record* _record(self, unsigned int slot) noexcept
    cdef inline size_t _slot(self, unsigned long long hashed, const unsigned char* key, Py_ssize_t length) noexcept
    cdef Py_ssize_t _number(self, unsigned long long hashed, const unsigned char* key, Py_ssize_t length) except -1
    cdef int _grow(self) except -1
