"""The search for the paths of a transducer that read a batch of words. Every lookup goes through here.

All words advance together, and the arcs that a step will need are fetched while others are taken. Once a
word is read, its lightest arc goes first, and what can't beat the best path so far may be dropped.
Cycles and exponential ambiguity exhaust that search. It is then repeated for each word strictly best first,
with a cap on how often a state is entered at one position, which still finds as many best paths as the cap.
"""

import cython
from cython.cimports.fstmorph.runtime.batch import Batch, Word
from cython.cimports.fstmorph.runtime.buffer import allocate, prefetch, read_int, read_short
from cython.cimports.fstmorph.runtime.search import LOOKAHEAD, MAX_PATHS, MAX_STEPS, Step
from cython.cimports.fstmorph.runtime.tables import (
    IN_TRANSITIONS,
    NO_PLACE,
    arc_place,
    final_weight_place,
    first_arc,
    reads_nothing,
    weight_at,
)
from cython.cimports.fstmorph.runtime.transducer import FEATURE, FLAG, NO_SYMBOL, Symbol, Tables, Transducer
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy, memset

from fstmorph.errors import ModelError

PLAIN_STEPS = cython.declare(cython.uint, 1 << 17)
MAX_EFFORT = cython.declare(cython.size_t, 1 << 28)
MAX_FLAG_VALUES = cython.declare(cython.size_t, 1 << 23)
VISIT_SLOTS = cython.declare(cython.size_t, 1 << 21)
GUARDED_VISITS = cython.declare(cython.int, 32)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _follow(
    tables: Tables,
    steps: cython.pointer[Step],
    here: cython.uint,
    count: cython.uint,
    symbol: cython.uint,
    position: cython.uint,
) -> cython.uint:
    """Add a step for each arc that reads the symbol, and return the new count of steps."""
    arc: cython.size_t = NO_PLACE if symbol == NO_SYMBOL else first_arc(tables, steps[here].state, symbol)
    while arc < tables.transition_count and count < MAX_STEPS:
        entry: cython.p_const_uchar = tables.transitions + tables.transition_size * arc
        if read_short(entry) != symbol or not _extend(tables, steps, here, count, entry, position, steps[here].flags):
            break
        count += 1
        arc += 1
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _extend(
    tables: Tables,
    steps: cython.pointer[Step],
    here: cython.uint,
    count: cython.uint,
    entry: cython.p_const_uchar,
    position: cython.uint,
    flags: cython.uint,
) -> cython.bint:
    """Write the step along the arc at `entry` behind the others, and say whether the arc is sound."""
    step: cython.pointer[Step] = steps + count
    step.state, step.previous, step.flags, step.position = read_int(entry + 4), here, flags, position
    step.reads, step.writes = read_short(entry), read_short(entry + 2)
    step.weight = steps[here].weight + weight_at(tables, entry + 8)
    return step.writes < tables.symbol_count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _precedes(steps: cython.pointer[Step], one: cython.uint, other: cython.uint) -> cython.bint:
    """The newer first among equals, so that a path is finished before its twins are begun."""
    return steps[one].weight < steps[other].weight or (steps[one].weight == steps[other].weight and one > other)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sift_up(heap: cython.p_uint, hole: cython.size_t, steps: cython.pointer[Step]) -> cython.void:
    while hole and _precedes(steps, heap[hole], heap[(hole - 1) // 2]):
        heap[hole], heap[(hole - 1) // 2] = heap[(hole - 1) // 2], heap[hole]
        hole = (hole - 1) // 2


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _take_top(heap: cython.p_uint, size: cython.size_t, steps: cython.pointer[Step]) -> cython.uint:
    """`size` is that of the heap without its top."""
    best: cython.uint = heap[0]
    hole: cython.size_t = 0
    while 2 * hole + 1 < size:
        child: cython.size_t = 2 * hole + 1
        child += child + 1 < size and _precedes(steps, heap[child + 1], heap[child])
        if not _precedes(steps, heap[child], heap[size]):
            break
        heap[hole] = heap[child]
        hole = child
    heap[hole] = heap[size]
    return best


class Search:
    """The working memory of one thread. After `run`, `paths` holds the last step of each path found."""

    def __init__(self, batch: Batch, fst: Transducer) -> None:
        self.batch = batch
        self.fst = fst
        self.steps = cython.cast(cython.pointer[Step], allocate(MAX_STEPS, cython.sizeof(Step)))
        self.queue = cython.cast(cython.p_uint, allocate(MAX_STEPS, 4))
        self.flag_values = cython.cast(cython.p_int, allocate(MAX_FLAG_VALUES + NO_SYMBOL, cython.sizeof(cython.int)))
        self.visit_keys = cython.cast(cython.p_ulonglong, allocate(VISIT_SLOTS, 8))
        self.visit_counts = cython.cast(cython.p_uchar, allocate(VISIT_SLOTS, 1))

    def __dealloc__(self) -> None:
        free(self.steps)
        free(self.queue)
        free(self.flag_values)
        free(self.visit_keys)
        free(self.visit_counts)

    def run(
        self,
        first: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
        best_only: cython.bint,
        any_features: cython.bint,
    ) -> cython.bint:
        """Search `fst` for those words from `first` to `end` with no reading yet. False if they must go singly.

        With `any_features`, any features may follow a word. With `best_only`, each path of a word is better than
        the one before and the last is its best, provided that no weight is negative.
        """
        self.word_count = 0
        i: cython.Py_ssize_t
        for i in range(first, end):
            word: Word = self.batch.words[i]
            word_end: cython.Py_ssize_t = word.start + word.length
            if not word.reading_count and self.fst.encode(
                self.batch.text, word.start, word_end, self.numbers, self.offsets
            ):
                self.word_count += 1
                self.steps[self.word_count] = Step(
                    state=0, previous=0, flags=0, weight=0, position=word.start, reads=0, writes=0
                )
        if self._explore(best_only, any_features, 0):
            return True
        if end - first > 1:
            return False
        if self._explore(best_only, any_features, GUARDED_VISITS) or self._explore(best_only, any_features, 1):
            return True
        with cython.gil:
            return self._refuse(first)

    def _refuse(self, word: cython.Py_ssize_t) -> cython.bint:
        start: cython.Py_ssize_t = self.batch.words[word].start
        text = self.batch.text[start : start + self.batch.words[word].length].decode("utf-8")
        raise ModelError(f"{self.fst.layout.path} has too many paths for {text!r}. Minimise the transducer.")

    def _explore(self, best_only: cython.bint, any_features: cython.bint, max_visits: cython.int) -> cython.bint:
        """False if the steps ran out. With `max_visits` the queue is a heap, and otherwise a stack of read words."""
        # Copies on the stack stay in registers, where fields would be read again after every write.
        tables: Tables = self.fst.tables
        steps: cython.pointer[Step] = self.steps
        queue: cython.p_uint = self.queue
        numbers: cython.p_ushort = self.numbers
        budget: cython.uint = MAX_STEPS if max_visits else PLAIN_STEPS
        if max_visits:
            memset(self.visit_counts, 0, VISIT_SLOTS)
        self.path_count = self.effort = 0
        self.flag_value_count = self.fst.slot_count
        memset(self.flag_values, 0, self.fst.slot_count * cython.sizeof(cython.int))
        here: cython.uint
        for here in range(self.batch.count):
            self.bounds[here] = INFINITY
        # Step 0 stands for no step.
        count: cython.uint = 1 + self.word_count
        offered: cython.uint = 1
        queued: cython.size_t = 0

        while count < budget:
            while offered < count and (max_visits or not numbers[steps[offered].position]):
                queue[queued] = offered
                if max_visits:
                    _sift_up(queue, queued, steps)
                queued += 1
                offered += 1
            if offered < count:
                here = offered
                offered += 1
                # GCC drops a function that only fetches, so this stays here. A fetch outside the file does no harm.
                coming: cython.pointer[Step] = steps + min(here + 2 * LOOKAHEAD, count - 1)
                entry: cython.size_t = 1 + coming.state * (coming.state < IN_TRANSITIONS)
                prefetch(tables.index + 6 * entry)
                prefetch(tables.index + 6 * (entry + numbers[coming.position]))
                coming = steps + min(here + LOOKAHEAD, count - 1)
                prefetch(arc_place(tables, coming.state, 0))
                prefetch(arc_place(tables, coming.state, numbers[coming.position]) + 6)
            elif queued:
                queued -= 1
                here = _take_top(queue, queued, steps) if max_visits else queue[queued]
            else:
                return True

            step: cython.pointer[Step] = steps + here
            symbol: cython.uint = numbers[step.position]
            if not symbol:
                bound: cython.p_float = cython.address(self.bounds[self.batch.owners[step.position]])
                # A weight that is infinite, or no number, is no path's.
                if not -INFINITY < step.weight < bound[0]:
                    continue
                if step.reads == NO_SYMBOL:
                    bound[0] = step.weight if best_only else INFINITY
                    self.paths[self.path_count] = here
                    self.path_count += 1
                    if self.path_count == MAX_PATHS or (best_only and max_visits):
                        return max_visits > 0
                    continue
            if max_visits:
                if self.effort > MAX_EFFORT:
                    return False
                if self._visit(step) > max_visits:
                    continue

            arc: cython.size_t = first_arc(tables, step.state, 0)
            if arc < tables.transition_count and reads_nothing(tables, arc):
                count = self._follow_silent(here, count, arc, symbol)
            if not symbol:
                count = self._finish(here, count, any_features)
            elif symbol == NO_SYMBOL or self.fst.fallback != NO_SYMBOL:
                count = self._follow_wild(here, count, symbol)
            else:
                count = _follow(tables, steps, here, count, symbol, step.position + 1)
        return False

    def _follow_silent(
        self, here: cython.uint, count: cython.uint, arc: cython.size_t, more_input: cython.bint
    ) -> cython.uint:
        """Take the epsilons and flags, which stand together.

        Like its siblings, it returns the new count of steps, or MAX_STEPS if anything else has run out.
        """
        tables: Tables = self.fst.tables
        step: cython.pointer[Step] = self.steps + here
        # From the tail of the table no arc reads anything, so it is a dead end while input remains.
        dead_ends: cython.uint = IN_TRANSITIONS + self.fst.tail_start if more_input else NO_PLACE
        first: cython.size_t = arc
        while arc < tables.transition_count and count < MAX_STEPS and reads_nothing(tables, arc):
            entry: cython.p_const_uchar = tables.transitions + tables.transition_size * arc
            flags: cython.longlong = step.flags
            if tables.symbols[read_short(entry)].kind == FLAG:
                flags = self._apply_flag(step.flags, read_short(entry))
            if flags >= 0 and read_int(entry + 4) < dead_ends:
                count += _extend(tables, self.steps, here, count, entry, step.position, flags)
            arc += 1
        self.effort += arc - first
        return count if self.effort <= MAX_EFFORT and self.flag_value_count <= MAX_FLAG_VALUES else MAX_STEPS

    def _follow_wild(self, here: cython.uint, count: cython.uint, symbol: cython.uint) -> cython.uint:
        """Identity and unknown match what is not in the alphabet, and HFST's default symbol what nothing else does."""
        tables: Tables = self.fst.tables
        position: cython.uint = self.steps[here].position + 1
        before: cython.uint = count
        count = _follow(tables, self.steps, here, count, self.fst.identity if symbol == NO_SYMBOL else symbol, position)
        if symbol == NO_SYMBOL:
            count = _follow(tables, self.steps, here, count, self.fst.unknown, position)
        return count if count > before else _follow(tables, self.steps, here, count, self.fst.fallback, position)

    def _finish(self, here: cython.uint, count: cython.uint, any_features: cython.bint) -> cython.uint:
        tables: Tables = self.fst.tables
        step: cython.pointer[Step] = self.steps + here
        symbol: cython.uint
        if any_features:
            first: cython.uint = 0
            end: cython.uint = self.fst.input_symbol_count
            arc: cython.size_t = first_arc(tables, step.state, 0)
            if step.state >= IN_TRANSITIONS and arc < tables.transition_count:
                # Such a state reads only one symbol.
                first = read_short(tables.transitions + tables.transition_size * arc)
                end = min(first + 1, end)
            for symbol in range(first, end):
                self.effort += 1
                if tables.symbols[symbol].kind == FEATURE:
                    count = _follow(tables, self.steps, here, count, symbol, step.position)
            if self.effort > MAX_EFFORT:
                return MAX_STEPS
        final: cython.p_const_uchar = final_weight_place(tables, step.state)
        if final == cython.NULL or count >= MAX_STEPS:
            return count
        last: cython.pointer[Step] = self.steps + count
        # A step out of a final state reads NO_SYMBOL.
        last.previous, last.position, last.reads, last.writes = here, step.position, NO_SYMBOL, 0
        last.weight = step.weight + weight_at(tables, final)
        return count + 1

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
        if copy > MAX_FLAG_VALUES:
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
        self.effort += self.fst.slot_count
        slot: cython.size_t = (key >> 40) % VISIT_SLOTS
        while self.visit_counts[slot] and self.visit_keys[slot] != key:
            self.effort += 1
            slot = (slot + 1) % VISIT_SLOTS
        self.visit_keys[slot] = key
        self.visit_counts[slot] += self.visit_counts[slot] < 255
        return self.visit_counts[slot]
