cimport cython
from fstmorph.runtime.batch cimport BATCH_BYTES, MAX_WORDS, Batch
from fstmorph.runtime.transducer cimport Transducer

cdef enum:
    MAX_PATHS = 4096
    MAX_STEPS = 1048576
    # How many steps ahead the arcs are fetched. Their index entries are fetched twice as far ahead.
    LOOKAHEAD = 6

# The last arc of a partial path. Its position is in the batch.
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
    cdef Batch batch
    cdef unsigned short[BATCH_BYTES] numbers
    cdef unsigned short[BATCH_BYTES] offsets
    cdef float[MAX_WORDS] bounds
    cdef unsigned int word_count
    cdef Step* steps
    cdef unsigned int* queue
    cdef int* flag_values
    cdef size_t flag_value_count
    cdef unsigned long long* visit_keys
    cdef unsigned char* visit_counts
    cdef unsigned int[MAX_PATHS] paths
    cdef Py_ssize_t path_count
    # Work that the count of steps does not show, such as arcs that were passed over.
    cdef size_t effort

    cdef bint run(self, Py_ssize_t first, Py_ssize_t end, bint best_only, bint any_features) except -1 nogil
    cdef bint _refuse(self, Py_ssize_t word) except -1
    cdef bint _explore(self, bint best_only, bint any_features, int max_visits) noexcept nogil
    cdef unsigned int _follow_silent(
        self, unsigned int here, unsigned int count, size_t arc, bint more_input
    ) noexcept nogil
    cdef unsigned int _follow_wild(self, unsigned int here, unsigned int count, unsigned int symbol) noexcept nogil
    cdef unsigned int _finish(self, unsigned int here, unsigned int count, bint any_features) noexcept nogil
    cdef long long _apply_flag(self, unsigned int flags, unsigned int number) noexcept nogil
    cdef int _visit(self, Step* step) noexcept nogil
