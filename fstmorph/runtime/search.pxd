cimport cython
from fstmorph.runtime.transducer cimport Transducer

cdef enum:
    MAX_WORD_BYTES = 1024
    MAX_PATHS = 4096

# The last arc of a partial path.
cdef struct Step:
    unsigned int state
    unsigned int previous
    unsigned int flags
    float weight
    unsigned short position
    unsigned short reads
    unsigned short writes

@cython.final
cdef class Search:
    cdef Transducer fst
    cdef unsigned short[MAX_WORD_BYTES + 1] numbers
    cdef unsigned short[MAX_WORD_BYTES + 1] offsets
    cdef unsigned int length
    cdef Step* steps
    cdef readonly unsigned int step_count
    cdef unsigned int step_budget
    cdef unsigned long long* heap
    cdef size_t heap_size
    cdef unsigned long long held
    cdef int* flag_values
    cdef size_t flag_value_count
    cdef unsigned long long* visit_keys
    cdef unsigned char* visit_counts
    cdef unsigned int[MAX_PATHS] paths
    cdef Py_ssize_t path_count

    cdef Py_ssize_t run(
        self, Transducer fst, const unsigned char* text, Py_ssize_t length, Py_ssize_t limit, bint any_features
    ) except -1
    cdef bint _explore(self, Py_ssize_t limit, bint any_features, int max_visits) noexcept nogil
    cdef inline void _follow_silent(self, unsigned int here, size_t arc, bint more_input) noexcept nogil
    cdef inline bint _follow(self, unsigned int here, unsigned int symbol, unsigned int position) noexcept nogil
    cdef inline void _extend(
        self, unsigned int here, size_t arc, unsigned int position, unsigned int flags
    ) noexcept nogil
    cdef inline void _offer(self, Step step) noexcept nogil
    cdef inline unsigned int _take_next(self, bint diving) noexcept nogil
    cdef long long _apply_flag(self, unsigned int flags, unsigned int number) noexcept nogil
    cdef int _visit(self, Step* step) noexcept nogil
