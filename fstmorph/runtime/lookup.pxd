cimport cython
from fstmorph.runtime.batch cimport Batch
from fstmorph.runtime.buffer cimport Buffer
from fstmorph.runtime.search cimport Search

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
    cdef Batch batch
    cdef Search search
    cdef Buffer spelled
    cdef Reading* reading_slabs
    cdef dict known_tags
    cdef Py_ssize_t tier_count
    cdef readonly object make_normaliser
    cdef object normaliser
    cdef Py_ssize_t searched_tier
    # A bit for each word of the batch that has been replaced by its modern spelling.
    cdef unsigned long long normalised_words

    cdef Reading* readings(self, Py_ssize_t word) noexcept nogil
    cdef Py_ssize_t find(
        self, const unsigned char* text, Py_ssize_t length, Py_ssize_t tier_count, bint lemma_only
    ) except -1
    cdef int find_batch(self, Py_ssize_t tier_count, bint lemma_only) except -1 nogil
    cdef Py_ssize_t _find_in(
        self, Py_ssize_t tier, Py_ssize_t first, Py_ssize_t end, bint lemma_only, bint any_features
    ) except -1 nogil
    cdef void _insert(self, Py_ssize_t word, Reading new, bint merging) noexcept nogil
    cdef Reading _spell(self, unsigned int path, bint with_features) noexcept nogil
    cdef bint _precedes(self, Reading* first, Reading* second) noexcept nogil
    cdef str _letters(self, unsigned int path)
    cdef tuple _features(self, unsigned int path, bint on_input)
    cdef tuple _parts(self, unsigned int path, str word)
    cdef Py_ssize_t find_as_written(
        self, const unsigned char* text, Py_ssize_t length, Py_ssize_t tier_count
    ) except -1 nogil
    cdef int _find_as_written(self, Py_ssize_t tier_count, bint lemma_only) except -1 nogil
    cdef int _find_modern(self, bint lemma_only) except -1
    cdef int _mark_as_normalised(self, Py_ssize_t word, bint lemma_only) except -1
