from fstmorph.learn.mrf.edits cimport Alphabet, Edit
from fstmorph.learn.mrf.weights cimport Key

cdef void describe(Edit edit, Alphabet alphabet, Key* atoms) noexcept
cdef Key shapes(str text, int start, int end, Alphabet alphabet, bint keep_consonants) noexcept
cdef Key vowels(str text, int start, int step, int count, Alphabet alphabet) noexcept
cdef int syllables(str text, int start, int end, Alphabet alphabet) noexcept
cdef int harmony(str text, int start, int step, Alphabet alphabet) noexcept
