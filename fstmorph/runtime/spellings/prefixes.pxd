cimport cython
from fstmorph.runtime.buffer cimport Buffer
from fstmorph.runtime.spellings.ngrams cimport Ngrams
from fstmorph.runtime.transducer cimport Transducer

cdef extern from "Python.h":
    unsigned int upper_case "Py_UNICODE_TOUPPER"(unsigned int letter) noexcept nogil
    unsigned int lower_case "Py_UNICODE_TOLOWER"(unsigned int letter) noexcept nogil

cdef enum:
    # Numbers of prefixes.
    NO_PREFIX = 0
    EMPTY = 1
    MAX_LETTERS = 160
    # The weight of a word that is neither listed nor a target.
    UNLISTED = 26

# A state of the lexicon that a prefix leads to, in its first word or in a later part of a compound.
cdef struct Place:
    unsigned int state
    float weight
    unsigned char part_length
    unsigned char is_compound
    unsigned char is_capitalised

# Weights are infinite for a word that is not there.
cdef struct Prefix:
    unsigned int parent
    unsigned int letter
    unsigned int first_place
    unsigned char place_count
    unsigned char length
    unsigned char spaces
    unsigned char is_open
    # How many of the letters begin a listed word, and how many a target.
    unsigned char listed_length
    unsigned char target_length
    unsigned int target_state
    float target_ahead
    # The lightest word of any kind that begins so.
    float ahead
    # Once it is open: its weight as any word, as a listed one in lower case and with a capital, as listed words
    # in a row, and as a target.
    float weight
    float lower
    float capitalised
    float compound
    float target

@cython.final
cdef class Prefixes:
    cdef Transducer lexicon
    cdef object target_automaton
    cdef Ngrams targets
    cdef Prefix* all
    cdef unsigned int count
    cdef unsigned long long* children
    cdef Place* places
    cdef unsigned int place_count
    cdef int silent_arcs_left

    cdef bint make_room(self) noexcept nogil
    cdef void _clear(self) noexcept nogil
    cdef unsigned int child(self, unsigned int parent, unsigned int letter) noexcept nogil
    cdef void fetch(self, unsigned int number) noexcept nogil
    cdef Prefix* open(self, unsigned int number) noexcept nogil
    cdef int spell(self, unsigned int number, Buffer out) except -1 nogil
    cdef void _describe(self, Prefix* new, Prefix* old) noexcept nogil
    cdef void _read(self, Prefix* new, Place place, unsigned int letter) noexcept nogil
    cdef void _enter(self, Prefix* new, Place place) noexcept nogil
    cdef void _keep(self, Prefix* new, Place place) noexcept nogil
