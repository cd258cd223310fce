cimport cython
from fstmorph.runtime.buffer cimport Buffer
from fstmorph.runtime.spellings.ngrams cimport Ngrams
from fstmorph.runtime.spellings.prefixes cimport Prefixes

cdef enum:
    # As in core/spellings.py.
    MAX_GRAPHEMES = 48
    MAX_UNIT_LETTERS = 4
    BEAM = 12
    MAX_SHORTLIST = 128
    MAX_FEATURES = 3 * MAX_GRAPHEMES + 8

# One way to read a grapheme, as choices.py writes it.
cdef struct Choice:
    unsigned int key
    unsigned int unit
    unsigned int is_copy
    unsigned int length
    unsigned int[MAX_UNIT_LETTERS] letters
    float old_cost
    float modern_cost
    float cost

# Its learned units, its other choices, and the one that leaves it as it is.
cdef struct Grapheme:
    unsigned int key
    unsigned int first_unit
    unsigned int end_unit
    unsigned int first_choice
    unsigned int end_choice
    unsigned int copy

# Of a choice: when a longer context last gave its cost, and what the following graphemes add to that.
cdef struct Note:
    unsigned long long taken
    float foresight

# A reading of the word so far. `rank` is its cost with an estimate of what is to come.
cdef struct Path:
    float rank
    float cost
    unsigned int prefix
    unsigned int state
    unsigned int choice
    unsigned int previous

# What the ranking knows of a candidate, besides its hashed features.
cdef struct Clues:
    float forward
    float backward
    float old_given_modern
    float modern_given_old
    float changes
    float length
    float spaces
    float weight
    float is_listed
    float listed_weight
    float keeps_capital
    float needs_capital
    float is_compound
    float compound_weight
    float is_target
    float target_weight
    float is_listed_target
    float is_unknown
    float unknown_length
    float past_listed
    float past_target
    float is_same
    float is_same_and_listed

@cython.final
cdef class Matcher:
    cdef object model
    cdef Prefixes prefixes
    cdef Ngrams forward
    cdef Ngrams backward
    cdef Ngrams foresight
    cdef unsigned int unit_count
    cdef float width
    cdef Clues weights
    cdef const float* feature_weights

    cdef const Choice* choices
    cdef Buffer note_memory
    cdef Note* notes
    cdef unsigned long long clock
    cdef const Grapheme* word
    cdef int length
    cdef unsigned int[MAX_SHORTLIST] shortlist
    cdef int shortlisted
    cdef float best_foresight
    # The paths that have read each number of graphemes, best first. The last place is for the word as it is.
    cdef Path paths[MAX_GRAPHEMES + 1][BEAM + 1]
    cdef int[MAX_GRAPHEMES + 1] counts
    # How many graphemes the paths have read before the search starts.
    cdef int ready
    cdef int count
    cdef float bound
    cdef float unlisted_bound
    cdef Clues clues
    cdef unsigned short[MAX_FEATURES] features
    cdef int feature_count

    cdef int _use(self, bytes table) except -1
    cdef void _begin(self, const char* word, int size) noexcept nogil
    cdef unsigned int _best(self, bint is_capitalised, float reluctance) noexcept nogil
    cdef int _search(self) noexcept nogil
    cdef void _copy(self, int position) noexcept nogil
    cdef void _foresee(self, int position) noexcept nogil
    cdef void _shortlist(self, int position, unsigned int number, float cost) noexcept nogil
    cdef void _expand(self, int position, int number) noexcept nogil
    cdef void _offer(self, int position, int previous, unsigned int choice, float cost, unsigned int state) noexcept nogil
    cdef inline float _limit(self, float ahead) noexcept nogil
    cdef void _describe(self, int number, bint is_capitalised) noexcept nogil
    cdef void _describe_units(self, int number) noexcept nogil
    cdef void _add_feature(self, unsigned int kind, unsigned int one, unsigned int other) noexcept nogil
