cimport cython
from fstmorph.learn.mrf.edits cimport Alphabet, Edit
from fstmorph.learn.mrf.weights cimport Key, Weights

@cython.final
cdef class Cell:
    cdef Key[::1] keys
    cdef int starts[6]

@cython.final
cdef class Classifier:
    cdef readonly Alphabet alphabet
    cdef readonly Weights weights
    cdef Weights inherited
    cdef int action_count
    cdef int[:, ::1] templates
    cdef float[:, ::1] template_rates
    cdef int[::1] kinds
    cdef float[::1] probabilities
    cdef int[::1] steep
    cdef Key[::1] atoms
    cdef Key[::1] families
    cdef Key[::1] fired
    cdef float[::1] rates
    cdef Key chance

    cdef void fire(self, Edit edit, float dropout) noexcept
    cdef int join(self, Cell cell, Weights weights) noexcept
    cdef void score(self, Edit edit, Cell cell, float dropout) noexcept
    cdef float learn(self, Edit edit, Cell cell, int action, float rate) except -1
    cdef float random(self) noexcept
