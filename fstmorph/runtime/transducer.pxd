cimport cython

cdef enum:
    NO_SYMBOL = 0xFFFF
    # What a symbol is.
    LETTER = 0
    FEATURE = 1
    COPY = 2
    SILENT = 3
    FLAG = 4

cdef struct Symbol:
    const unsigned char* text
    Py_ssize_t length
    unsigned char kind
    unsigned char operation
    unsigned short slot
    int value

cdef struct Tables:
    const unsigned char* index
    const unsigned char* transitions
    size_t index_count
    size_t transition_count
    size_t transition_size
    Symbol* symbols
    unsigned int symbol_count

@cython.final
cdef class Transducer:
    cdef readonly object layout
    cdef readonly str tier
    cdef readonly tuple names
    cdef readonly bint is_ours
    cdef readonly bint guesses
    cdef const unsigned char[::1] mapped
    cdef list spellings
    cdef Tables tables
    cdef size_t tail_start
    cdef Symbol* symbols
    cdef unsigned int symbol_count
    cdef unsigned int input_symbol_count
    cdef unsigned int identity
    cdef unsigned int unknown
    cdef unsigned int fallback
    cdef unsigned int part_start
    cdef unsigned int part_end
    cdef Py_ssize_t slot_count
    cdef unsigned short* letters
    cdef unsigned short* long_symbols
    cdef Py_ssize_t long_symbol_count
    cdef bint[256] starts_long_symbol

    cdef bint encode(
        self, const unsigned char* text, Py_ssize_t start, Py_ssize_t end, unsigned short* numbers, unsigned short* offsets
    ) noexcept nogil
