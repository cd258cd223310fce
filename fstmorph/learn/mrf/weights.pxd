cimport cython

ctypedef unsigned long long Key

cdef struct Slot:
    Key key
    int start
    int size

cdef struct Weight:
    int label
    float value
    float squares

@cython.final
cdef class Weights:
    cdef Slot* slots
    cdef Key mask
    cdef Py_ssize_t feature_count
    cdef Weight* pool
    cdef Py_ssize_t used
    cdef Py_ssize_t capacity
    cdef unsigned char* families
    cdef Key touched

    cdef bint may_have(self, Key family) noexcept
    cdef Slot* slot(self, Key key) noexcept
    cdef void touch(self, Key* keys, int count) noexcept
    cdef void add_to(self, Key* keys, int count, float* scores) noexcept
    cdef int descend(self, Key key, float* slopes, int* steep, int steep_count, float rate) except -1
    cdef Slot* claim(self, Key key) except NULL
    cdef int append(self, Slot* slot, int label, float value, float squares) except -1

cdef Key mix(Key first, Key second) noexcept
cdef Key member(Key family, Key tags) noexcept
