cimport cython
from fstmorph.learn.mrf.weights cimport Key

cpdef enum:
    COPY, DELETE, REPEAT, RECALL, INSERT

@cython.final
cdef class Alphabet:
    cdef readonly str letters
    cdef readonly str vowels
    cdef dict actions
    cdef readonly unsigned char[::1] kinds
    cdef readonly tuple harmony

    cpdef int kind(self, Py_UCS4 letter) noexcept

@cython.final
cdef class Edit:
    cdef str source
    cdef readonly str output
    cdef int position
    cdef int start
    cdef int inserted
    cdef int dropped
    cdef int steps
    cdef Key last_change

    cdef bint finished(self) noexcept
    cdef bint allows(self, int action) noexcept
    cdef Edit after(self, int action, Alphabet alphabet)

cdef Key span(str text, int start, int end) noexcept
