cimport cython
from fstmorph.runtime.buffer cimport Buffer
from fstmorph.runtime.search cimport MAX_PATHS, Search
from fstmorph.runtime.transducer cimport Transducer

cdef struct Reading:
    Py_ssize_t start
    Py_ssize_t length
    Py_ssize_t letter_bytes
    unsigned int path
    float weight

@cython.final
cdef class Lookup:
    cdef readonly tuple tiers
    cdef Py_ssize_t sure_tier_count
    cdef bint normalises
    cdef readonly Search search
    cdef bytes word
    cdef const unsigned char* text
    cdef Py_ssize_t length
    cdef Py_ssize_t tier
    cdef Buffer spelled
    cdef Reading[MAX_PATHS] readings
    cdef Py_ssize_t reading_count
    cdef dict known_tags

    cdef Py_ssize_t find(
        self, const unsigned char* text, Py_ssize_t length, Py_ssize_t tier_count, bint lemma_only
    ) except -1
    cdef int _set_text(self, const unsigned char* text, Py_ssize_t length) except -1
    cdef Py_ssize_t _find_in(self, Py_ssize_t tier, bint lemma_only, bint any_features) except -1
    cdef Reading _spell(self, unsigned int path, bint with_features) except *
    cdef bint _precedes(self, Reading* first, Reading* second) noexcept
    cdef str _letters(self, unsigned int path)
    cdef tuple _features(self, unsigned int path, bint on_input)
    cdef tuple _parts(self, unsigned int path, str word)
