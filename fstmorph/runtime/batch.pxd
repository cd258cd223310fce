cimport cython

cdef enum:
    MAX_WORD_BYTES = 1024
    MAX_WORDS = 64
    # Enough for a batch that is nearly full and one more word.
    BATCH_BYTES = 4096
    FULL_BYTES = 3000

cdef struct Word:
    Py_ssize_t start
    Py_ssize_t length
    # How many readings have been found, and in which tier.
    Py_ssize_t reading_count
    Py_ssize_t tier

@cython.final
cdef class Batch:
    cdef bint normalises
    cdef unsigned char[BATCH_BYTES + 32] text
    cdef unsigned char[BATCH_BYTES] owners
    cdef Word[MAX_WORDS] words
    cdef Py_ssize_t size
    cdef Py_ssize_t count

    cdef void clear(self) noexcept nogil
    cdef bint add(self, const unsigned char* text, Py_ssize_t length) except -1 nogil
    cdef bint _add_normalised(self, str word) except -1
    cdef bint _store(self, const unsigned char* text, Py_ssize_t length) noexcept nogil
