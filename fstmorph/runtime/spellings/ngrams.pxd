# Walks an n-gram model or a trie, as `learn/spellings/ngrams.py` lays them out.

cdef enum:
    # The symbol that ends a word.
    END = 0
    # The state with no context, and that before a word's first symbol.
    ROOT = 0
    START = 1
    LONGEST_CONTEXT = 8

# Its arcs reach to the first of the next state, and are sorted by symbol.
cdef struct State:
    unsigned int first_arc
    unsigned int shorter
    float backoff

cdef struct Arc:
    unsigned int symbol
    unsigned int target
    float cost

cdef struct Ngrams:
    const State* states
    const Arc* arcs

# The state's first arc for this symbol or a later one, or the end of its arcs.
cdef inline const Arc* arcs_from(Ngrams model, unsigned int state, unsigned int symbol) noexcept nogil:
    cdef const Arc* arc = model.arcs + model.states[state].first_arc
    cdef unsigned int count = model.states[state + 1].first_arc - model.states[state].first_arc
    cdef unsigned int half
    while count > 1:
        half = count >> 1
        arc += half * (arc[half - 1].symbol < symbol)
        count -= half
    return arc + (count > 0 and arc.symbol < symbol)

cdef inline const Arc* arcs_end(Ngrams model, unsigned int state) noexcept nogil:
    return model.arcs + model.states[state + 1].first_arc

# NULL if there is none.
cdef inline const Arc* arc_for(Ngrams model, unsigned int state, unsigned int symbol) noexcept nogil:
    cdef const Arc* arc = arcs_from(model, state, symbol)
    return arc if arc < arcs_end(model, state) and arc.symbol == symbol else NULL

# Move the state on, and give the cost. `unknown` is that of a symbol that the model has never seen.
cdef inline float advance(Ngrams model, unsigned int* state, unsigned int symbol, float unknown) noexcept nogil:
    cdef float cost = 0
    cdef const Arc* arc = arc_for(model, state[0], symbol)
    while arc == NULL:
        if state[0] == ROOT:
            return cost + unknown
        cost += model.states[state[0]].backoff
        state[0] = model.states[state[0]].shorter
        arc = arc_for(model, state[0], symbol)
    state[0] = arc.target
    return cost + arc.cost

# The bytes must outlive the result.
cdef inline Ngrams walkable(bytes states, bytes arcs):
    return Ngrams(<const State*><const char*>states, <const Arc*><const char*>arcs)

# Whether a walk stays inside the blocks, and ends. The functions above check no bounds.
cdef inline bint is_walkable(bytes states, bytes arcs) except -1:
    cdef Ngrams model = walkable(states, arcs)
    cdef Py_ssize_t arc_count = len(arcs) // sizeof(Arc)
    # The last record only ends the arcs of the one before.
    cdef Py_ssize_t count = <Py_ssize_t>(len(states) // sizeof(State)) - 1
    if count <= START or model.states[count].first_arc > arc_count:
        return False
    cdef bytearray depths = bytearray(count)
    cdef unsigned char* depth = depths
    cdef Py_ssize_t i
    for i in range(count):
        if model.states[i].first_arc > model.states[i + 1].first_arc:
            return False
        if i != ROOT:
            if model.states[i].shorter >= i or depth[model.states[i].shorter] == LONGEST_CONTEXT:
                return False
            depth[i] = depth[model.states[i].shorter] + 1
    for i in range(arc_count):
        if model.arcs[i].target >= count:
            return False
    return True
