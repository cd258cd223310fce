cimport cython
from fstmorph.runtime.buffer cimport Buffer

cdef extern from *:
    int trailing_zeros "__builtin_ctzll"(unsigned long long bits) noexcept nogil

cdef enum:
    # A row has a weight for each of a letter's sounds. Rows are added in whole vectors.
    SOUNDS = 14
    LANES = 16
    REACH = 8
    ORDER = 8
    MAX_LETTERS = 256
    MAX_TEMPLATES = 255
    MAX_BEAM = 64
    # Where each kind of fact about a letter lies among the others.
    LETTERS_AT = 0
    KINDS_AT = 17
    WORD_AT = 34
    PLACE_AT = 43
    HISTORY_AT = 46
    FACTS = 55

@cython.final
cdef class Contexts:
    cdef Py_ssize_t count
    cdef Py_ssize_t screen_end
    cdef Py_ssize_t history_start
    cdef unsigned char[MAX_TEMPLATES] parents
    cdef unsigned char[MAX_TEMPLATES] asked
    cdef unsigned long long[MAX_TEMPLATES] mixers
    cdef unsigned long long[MAX_TEMPLATES + 1] keys
    cdef unsigned long long[ORDER] ngram_keys
    cdef const int[::1] is_vowel
    cdef const int[::1] silences
    cdef Py_ssize_t length
    cdef int[MAX_LETTERS + 2 * REACH] letters
    cdef int[MAX_LETTERS + 2 * REACH] kinds
    cdef int[MAX_LETTERS + 1] syllables
    cdef int[FACTS] facts

    cdef void set_word(self, const int* letters, Py_ssize_t length, bint capital) noexcept nogil
    cdef void key_screen(self, Py_ssize_t place) noexcept nogil
    cdef void key_letters(self, Py_ssize_t place) noexcept nogil
    cdef void key_history(self, Py_ssize_t place, const unsigned char* sounds) noexcept nogil
    cdef Py_ssize_t key_ngrams(self, Py_ssize_t place, const unsigned char* sounds) noexcept nogil
    cdef int _pair(self, Py_ssize_t place, const unsigned char* sounds) noexcept nogil
    cdef void _key(self, Py_ssize_t first, Py_ssize_t end) noexcept nogil

cdef struct Guess:
    float weight
    int source
    int sound

@cython.final
cdef class Beam:
    cdef Contexts contexts
    cdef const signed char[::1] mapped
    cdef const signed char* table
    cdef unsigned long long bucket_count
    cdef const int[::1] sound_counts
    cdef signed char[LANES] no_row
    cdef const signed char* fetched
    cdef Py_ssize_t size
    cdef float[MAX_BEAM] weights
    cdef unsigned char[2 * MAX_BEAM * MAX_LETTERS] store
    cdef Py_ssize_t half
    cdef Guess[MAX_BEAM + 1] guesses
    cdef Py_ssize_t guess_count
    cdef int margin
    cdef Py_ssize_t most
    cdef float width

    cdef unsigned char* sounds(self, Py_ssize_t rank) noexcept nogil
    cdef void search(self, const int* letters, Py_ssize_t length, bint capital, bint wide) noexcept nogil
    cdef int _screen(self, Py_ssize_t place, Py_ssize_t sound_count) noexcept nogil
    cdef void _extend(self, Py_ssize_t place, int sure, Py_ssize_t sound_count) noexcept nogil
    cdef void _offer(self, float weight, int source, int sound) noexcept nogil
    cdef inline const signed char* _bucket(self, unsigned long long key) noexcept nogil
    cdef inline void _fetch(self, const unsigned long long* keys, Py_ssize_t count) noexcept nogil
    cdef inline const signed char* _row(self, unsigned long long key) noexcept nogil
    cdef void _add(self, short* scores, const unsigned long long* keys, Py_ssize_t count) noexcept nogil

@cython.final
cdef class Pronouncer:
    cdef Beam beam
    cdef int* numbers
    cdef list spellings
    cdef dict listed
    cdef Buffer read
    cdef Buffer spelled

    cpdef list runs(self, str word)
    cpdef list listing(self, str run)
    cdef int* _letters(self, list runs) except NULL
    cdef int _spell(self, str run, const unsigned char* sounds) except -1
    cdef int _write(self, bytes phones) except -1
    cdef str _written(self)
