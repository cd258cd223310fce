# Walks an n-gram model or a trie, as `learn/spellings/ngrams.py` lays them out.

cdef enum:
    # The symbol that ends a word.
    END = 0
    # The state with no context, and that before a word's first symbol.
    ROOT = 0
    START = 1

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
