cimport cython

cdef extern from *:
    void prefetch "__builtin_prefetch"(const void* place) noexcept nogil

@cython.final
cdef class Buffer:
    cdef unsigned char* data
    cdef Py_ssize_t size
    cdef Py_ssize_t capacity

    cdef int reserve(self, Py_ssize_t extra) except -1 nogil
    cdef int append(self, const unsigned char* text, Py_ssize_t length) except -1 nogil
    cdef int append_byte(self, unsigned char byte) except -1 nogil
    cdef int append_number(self, unsigned long long number) except -1 nogil
    cdef bytes take(self)

cdef void* allocate(size_t count, size_t size) except NULL
cdef Py_ssize_t decode(const unsigned char* text, Py_ssize_t length, unsigned int* code) noexcept nogil

# Little-endian, at any alignment.
cdef inline unsigned int read_short(const unsigned char* place) noexcept nogil:
    return place[0] | place[1] << 8

cdef inline unsigned int read_int(const unsigned char* place) noexcept nogil:
    return read_short(place) | read_short(place + 2) << 16
