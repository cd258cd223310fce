# Reads the two tables of an .hfstol transducer.
#
# A state is a place in the index table, whose entry for a symbol points to that symbol's arcs; or, if
# all its arcs read one symbol, a place in the transition table, with the arcs right behind it. Every
# place that comes from the file is checked against the size of its table.

from libc.string cimport memcpy
from fstmorph.runtime.buffer cimport read_int, read_short
from fstmorph.runtime.transducer cimport NO_SYMBOL, SILENT, Tables

# An enum can't hold these.
cdef extern from *:
    const unsigned int IN_TRANSITIONS "0x80000000u"
    const unsigned int NO_PLACE "0xFFFFFFFFu"

cdef inline float weight_at(Tables tables, const unsigned char* place) noexcept nogil:
    cdef float weight = 0
    cdef unsigned int bits
    if tables.transition_size == 12:
        bits = read_int(place)
        memcpy(&weight, &bits, 4)
    return weight

# Where the state's arcs for the symbol would begin. The caller checks the place, and what the arc reads.
cdef inline size_t first_arc(Tables tables, unsigned int state, unsigned int symbol) noexcept nogil:
    if state >= IN_TRANSITIONS:
        return state - IN_TRANSITIONS + 1
    cdef size_t entry = state + 1 + symbol
    if entry < tables.index_count and read_short(tables.index + 6 * entry) == symbol:
        return read_int(tables.index + 6 * entry + 2) - IN_TRANSITIONS
    return NO_PLACE

# NULL if the state is not final.
cdef inline const unsigned char* final_weight_place(Tables tables, unsigned int state) noexcept nogil:
    cdef const unsigned char* entry
    if state >= IN_TRANSITIONS:
        if state - IN_TRANSITIONS < tables.transition_count:
            entry = tables.transitions + tables.transition_size * (state - IN_TRANSITIONS)
            if read_int(entry) == NO_PLACE and read_int(entry + 4) == 1:
                return entry + 8
    elif state < tables.index_count:
        entry = tables.index + 6 * <size_t>state
        if read_short(entry) == NO_SYMBOL and read_int(entry + 2) != NO_PLACE:
            return entry + 2
    return NULL

# As `first_arc`, but with no branch to mispredict, and the table's start if there is no such arc.
cdef inline const unsigned char* arc_place(Tables tables, unsigned int state, unsigned int symbol) noexcept nogil:
    cdef unsigned int is_indexed = state < IN_TRANSITIONS
    cdef size_t entry = min(<size_t>((state + 1 + symbol) * is_indexed), tables.index_count - 1)
    cdef unsigned int is_there = is_indexed & (read_short(tables.index + 6 * entry) == symbol)
    cdef unsigned int place = read_int(tables.index + 6 * entry + 2) * is_there + (state + 1) * (1 - is_indexed)
    return tables.transitions + tables.transition_size * (place & ~IN_TRANSITIONS)

cdef inline bint reads_nothing(Tables tables, size_t arc) noexcept nogil:
    cdef unsigned int reads = read_short(tables.transitions + tables.transition_size * arc)
    return reads < tables.symbol_count and tables.symbols[reads].kind >= SILENT
