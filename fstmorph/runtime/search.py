"""Best-first search for the paths of a transducer that read a word. Every lookup goes through here.

A state is a place in the index table, whose entry for a symbol points to that symbol's arcs; or, if
all its arcs read one symbol, a place in the transition table, with the arcs right behind it. Every
place that comes from the file is checked against the size of its table.
"""

import cython
from cython.cimports.fstmorph.runtime.buffer import allocate, read_int, read_short
from cython.cimports.fstmorph.runtime.search import MAX_WORD_BYTES, Step
from cython.cimports.fstmorph.runtime.transducer import FEATURE, FLAG, NO_SYMBOL, SILENT, Symbol, Transducer
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy, memset

from fstmorph.errors import ModelError

IN_TRANSITIONS = cython.declare(cython.uint, 0x80000000)
NO_PLACE = cython.declare(cython.uint, 0xFFFFFFFF)
NOTHING_HELD = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
# The position of a step that has left a final state.
ACCEPTED = cython.declare(cython.ushort, 0xFFFF)

PLAIN_STEPS = cython.declare(cython.uint, 1 << 17)
MAX_STEPS = cython.declare(cython.uint, 1 << 20)
MAX_FLAG_VALUES = cython.declare(cython.size_t, 1 << 23)
VISIT_SLOTS = cython.declare(cython.size_t, 1 << 21)
GUARDED_VISITS = cython.declare(cython.int, 32)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _weight_at(fst: Transducer, place: cython.p_const_uchar) -> cython.float:
    weight: cython.float = 0
    if fst.transition_size == 12:
        bits: cython.uint = read_int(place)
        memcpy(cython.address(weight), cython.address(bits), 4)
    return weight


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _first_arc(fst: Transducer, state: cython.uint, symbol: cython.uint) -> cython.size_t:
    """Where the state's arcs for the symbol would begin. The caller checks the place, and what the arc reads."""
    if state >= IN_TRANSITIONS:
        return state - IN_TRANSITIONS + 1
    entry: cython.size_t = state + 1 + symbol
    if entry < fst.index_count and read_short(fst.index + 6 * entry) == symbol:
        return read_int(fst.index + 6 * entry + 2) - IN_TRANSITIONS
    return NO_PLACE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _final_weight_place(fst: Transducer, state: cython.uint) -> cython.p_const_uchar:
    """NULL if the state is not final."""
    entry: cython.p_const_uchar
    if state >= IN_TRANSITIONS:
        if state - IN_TRANSITIONS < fst.transition_count:
            entry = fst.transitions + fst.transition_size * (state - IN_TRANSITIONS)
            if read_int(entry) == NO_PLACE and read_int(entry + 4) == 1:
                return entry + 8
    elif state < fst.index_count:
        entry = fst.index + 6 * cython.cast(cython.size_t, state)
        if read_short(entry) == NO_SYMBOL and read_int(entry + 2) != NO_PLACE:
            return entry + 2
    return cython.NULL


class Search:
    """The working memory of one thread. After `run`, `paths` holds the last step of each path found."""

    def __cinit__(self) -> None:
        self.steps = cython.cast(cython.pointer[Step], allocate(MAX_STEPS, cython.sizeof(Step)))
        self.heap = cython.cast(cython.p_ulonglong, allocate(MAX_STEPS, 8))
        self.flag_values = cython.cast(cython.p_int, allocate(MAX_FLAG_VALUES, cython.sizeof(cython.int)))
        self.visit_keys = cython.cast(cython.p_ulonglong, allocate(VISIT_SLOTS, 8))
        self.visit_counts = cython.cast(cython.p_uchar, allocate(VISIT_SLOTS, 1))

    def __dealloc__(self) -> None:
        free(self.steps)
        free(self.heap)
        free(self.flag_values)
        free(self.visit_keys)
        free(self.visit_counts)

    def run(
        self,
        fst: Transducer,
        text: cython.p_const_uchar,
        length: cython.Py_ssize_t,
        limit: cython.Py_ssize_t,
        any_features: cython.bint,
    ) -> cython.Py_ssize_t:
        """Find up to `limit` paths and count them. With `any_features`, any features may follow the text.

        Cycles and exponential ambiguity exhaust the plain search. It is then repeated with a cap on
        how often a state is entered at one position, which still finds as many best paths as the cap.
        """
        self.fst = fst
        self.path_count = 0
        if length > MAX_WORD_BYTES:
            return 0
        count: cython.Py_ssize_t = fst.encode(text, length, self.numbers, self.offsets)
        if count < 0:
            return 0
        self.length = count
        if not (
            self._explore(limit, any_features, 0)
            or self._explore(limit, any_features, GUARDED_VISITS)
            or self._explore(limit, any_features, 1)
        ):
            word = text[:length].decode()
            raise ModelError(f"{fst.layout.path} needs over {MAX_STEPS} steps for {word!r}. Minimise the transducer.")
        return self.path_count

    def _explore(self, limit: cython.Py_ssize_t, any_features: cython.bint, max_visits: cython.int) -> cython.bint:
        """False if the steps ran out. `max_visits` 0 means no cap."""
        self.step_budget = MAX_STEPS if max_visits else PLAIN_STEPS
        if max_visits:
            memset(self.visit_counts, 0, VISIT_SLOTS)
        self.step_count = self.heap_size = self.path_count = 0
        self.flag_value_count = self.fst.slot_count
        self.held = NOTHING_HELD
        self._offer(Step(state=0, previous=0, flags=0, weight=0, position=0, reads=0, writes=0))
        if self.fst.slot_count:
            memset(self.flag_values, 0, self.fst.slot_count * cython.sizeof(cython.int))

        symbol: cython.uint
        while self.step_count < self.step_budget:
            here: cython.uint = self._take_next(not max_visits)
            if here == NO_PLACE:
                return True
            step: cython.pointer[Step] = self.steps + here
            position: cython.uint = step.position
            if position == ACCEPTED:
                self.paths[self.path_count] = here
                self.path_count += 1
                if self.path_count == limit:
                    return True
                continue
            if max_visits and self._visit(step) > max_visits:
                continue

            self._follow_silent(here, _first_arc(self.fst, step.state, 0), position < self.length)
            if position < self.length:
                symbol = self.numbers[position]
                found: cython.bint
                if symbol != NO_SYMBOL:
                    found = self._follow(here, symbol, position + 1)
                else:
                    found = self._follow(here, self.fst.identity, position + 1)
                    found |= self._follow(here, self.fst.unknown, position + 1)
                if not found and self.fst.fallback != NO_SYMBOL:
                    self._follow(here, self.fst.fallback, position + 1)
                continue

            final: cython.p_const_uchar = _final_weight_place(self.fst, step.state)
            if final != cython.NULL:
                weight: cython.float = step.weight + _weight_at(self.fst, final)
                self._offer(Step(state=0, previous=here, flags=0, weight=weight, position=ACCEPTED, reads=0, writes=0))
            if any_features:
                for symbol in range(self.fst.input_symbol_count):
                    if self.fst.symbols[symbol].kind == FEATURE:
                        self._follow(here, symbol, position)
        return False

    def _follow_silent(self, here: cython.uint, arc: cython.size_t, more_input: cython.bint) -> cython.void:
        """Take the arcs that read nothing: epsilons and flags, which stand together."""
        while arc < self.fst.transition_count:
            entry: cython.p_const_uchar = self.fst.transitions + self.fst.transition_size * arc
            reads: cython.uint = read_short(entry)
            flags: cython.longlong = self.steps[here].flags
            if reads:
                if reads >= self.fst.symbol_count or self.fst.symbols[reads].kind < SILENT:
                    return
                if self.fst.symbols[reads].kind == FLAG:
                    flags = self._apply_flag(self.steps[here].flags, reads)
            # From the tail of the table no arc reads anything, so it is a dead end while input remains.
            dead_end: cython.bint = more_input and read_int(entry + 4) >= IN_TRANSITIONS + self.fst.tail_start
            if flags >= 0 and not dead_end:
                self._extend(here, arc, self.steps[here].position, flags)
            arc += 1

    def _follow(self, here: cython.uint, symbol: cython.uint, position: cython.uint) -> cython.bint:
        """Take the arcs that read the symbol, and say whether there were any."""
        if symbol == NO_SYMBOL:
            return False
        first: cython.size_t = _first_arc(self.fst, self.steps[here].state, symbol)
        arc: cython.size_t = first
        while (
            arc < self.fst.transition_count
            and read_short(self.fst.transitions + self.fst.transition_size * arc) == symbol
        ):
            self._extend(here, arc, position, self.steps[here].flags)
            arc += 1
        return arc > first

    def _extend(self, here: cython.uint, arc: cython.size_t, position: cython.uint, flags: cython.uint) -> cython.void:
        entry: cython.p_const_uchar = self.fst.transitions + self.fst.transition_size * arc
        writes: cython.uint = read_short(entry + 2)
        if writes < self.fst.symbol_count:
            self._offer(
                Step(
                    state=read_int(entry + 4),
                    previous=here,
                    flags=flags,
                    weight=self.steps[here].weight + _weight_at(self.fst, entry + 8),
                    position=position,
                    reads=read_short(entry),
                    writes=writes,
                )
            )

    def _offer(self, step: Step) -> cython.void:
        """Queue a step. The best new one is held back, so that a run with no choices never touches the heap."""
        if self.step_count >= self.step_budget:
            return
        self.steps[self.step_count] = step
        # Keys sort as the weights do, and the newest first among equals.
        bits: cython.uint = 0
        memcpy(cython.address(bits), cython.address(step.weight), 4)
        bits = ~bits if bits >> 31 else bits | IN_TRANSITIONS
        key: cython.ulonglong = cython.cast(cython.ulonglong, bits) << 32 | (MAX_STEPS - self.step_count)
        self.step_count += 1
        if key < self.held:
            key, self.held = self.held, key
            if key == NOTHING_HELD:
                return
        hole: cython.size_t = self.heap_size
        self.heap_size += 1
        while hole and self.heap[(hole - 1) // 2] > key:
            self.heap[hole] = self.heap[(hole - 1) // 2]
            hole = (hole - 1) // 2
        self.heap[hole] = key

    def _take_next(self, diving: cython.bint) -> cython.uint:
        """When `diving`, the held step goes on even if a queued one is better. Paths still end in order of weight."""
        best: cython.ulonglong = self.held
        self.held = NOTHING_HELD
        if diving and best != NOTHING_HELD:
            held: cython.uint = MAX_STEPS - cython.cast(cython.uint, best)
            if self.steps[held].position != ACCEPTED:
                return held
        if self.heap_size and self.heap[0] < best:
            sinking: cython.ulonglong = best
            best = self.heap[0]
            if sinking == NOTHING_HELD:
                self.heap_size -= 1
                sinking = self.heap[self.heap_size]
            hole: cython.size_t = 0
            while 2 * hole + 1 < self.heap_size:
                child: cython.size_t = 2 * hole + 1
                child += child + 1 < self.heap_size and self.heap[child + 1] < self.heap[child]
                if sinking <= self.heap[child]:
                    break
                self.heap[hole] = self.heap[child]
                hole = child
            self.heap[hole] = sinking
        return NO_PLACE if best == NOTHING_HELD else MAX_STEPS - cython.cast(cython.uint, best)

    def _apply_flag(self, flags: cython.uint, number: cython.uint) -> cython.longlong:
        """Where the values stand after a flag diacritic, or -1 if it fails. A negative value means "anything but"."""
        flag: cython.pointer[Symbol] = self.fst.symbols + number
        old: cython.int = self.flag_values[flags + flag.slot]
        new: cython.int = flag.value
        if flag.operation == ord("R") or flag.operation == ord("D"):
            matches: cython.bint = old == flag.value if flag.value else old != 0
            return cython.cast(cython.longlong, flags) if matches == (flag.operation == ord("R")) else -1
        if flag.operation == ord("U") and not (old == 0 or old == new or (old < 0 and old != -new)):
            return -1
        if flag.operation == ord("N"):
            new = -new
        elif flag.operation == ord("C"):
            new = 0
        if new == old:
            return flags
        copy: cython.size_t = self.flag_value_count
        if copy + self.fst.slot_count > MAX_FLAG_VALUES:
            self.step_budget = 0
            return -1
        memcpy(self.flag_values + copy, self.flag_values + flags, self.fst.slot_count * cython.sizeof(cython.int))
        self.flag_values[copy + flag.slot] = new
        self.flag_value_count += self.fst.slot_count
        return copy

    def _visit(self, step: cython.pointer[Step]) -> cython.int:
        """Count one more entry into the step's state, at its position and with its flags."""
        mixer: cython.ulonglong = 0x9E3779B97F4A7C15
        key: cython.ulonglong = (cython.cast(cython.ulonglong, step.state) << 16 | step.position) * mixer
        i: cython.Py_ssize_t
        for i in range(self.fst.slot_count):
            key = (key ^ key >> 29 ^ cython.cast(cython.uint, self.flag_values[step.flags + i])) * mixer
        slot: cython.size_t = (key >> 40) % VISIT_SLOTS
        while self.visit_counts[slot] and self.visit_keys[slot] != key:
            slot = (slot + 1) % VISIT_SLOTS
        self.visit_keys[slot] = key
        self.visit_counts[slot] += self.visit_counts[slot] < 255
        return self.visit_counts[slot]
