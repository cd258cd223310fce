"""The beginnings of modern words, as a tree that grows where the search goes.

The mapped lexicon is not deterministic: `ha` leads to states of `hat`, of `Haus` and of `haben`. A prefix holds
them all, with the weight of the lightest word ahead, and is kept for the next word that begins alike. A listed word
may be followed by another, as in a compound. The targets are the modern words of the build's spellings.
"""

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer, allocate, prefetch, read_int, read_short
from cython.cimports.fstmorph.runtime.spellings.ngrams import END, START, Arc, arc_for, walkable
from cython.cimports.fstmorph.runtime.spellings.prefixes import (
    EMPTY,
    MAX_LETTERS,
    NO_PREFIX,
    UNLISTED,
    Place,
    Prefix,
    lower_case,
    upper_case,
)
from cython.cimports.fstmorph.runtime.tables import (
    IN_TRANSITIONS,
    arc_place,
    final_weight_place,
    first_arc,
    reads_nothing,
    weight_at,
)
from cython.cimports.fstmorph.runtime.transducer import Tables, Transducer
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memset

from fstmorph.core.spellings import Automaton

NUMBER_BITS = cython.declare(cython.int, 15)
MAX_PREFIXES = cython.declare(cython.uint, 1 << 15)
# More than any but a freak word needs.
ROOM_FOR_A_WORD = cython.declare(cython.uint, 1 << 13)
MAX_PLACES = cython.declare(cython.int, 12)
MAX_ARCS = cython.declare(cython.size_t, 1 << 10)
MAX_SILENT_ARCS = cython.declare(cython.int, 64)
SHORTEST_PART = cython.declare(cython.int, 3)
# Compounds are far likelier than their parts side by side by chance.
JOINING = cython.declare(cython.float, -3)


class Prefixes:
    """For one thread."""

    def __init__(self, lexicon: Transducer | None, targets: Automaton) -> None:
        self.lexicon = lexicon
        self.target_automaton = targets
        self.targets = walkable(targets.states, targets.arcs)
        self.all = cython.cast(cython.pointer[Prefix], allocate(MAX_PREFIXES, cython.sizeof(Prefix)))
        self.children = cython.cast(cython.p_ulonglong, allocate(2 * MAX_PREFIXES, 8))
        self.places = cython.cast(cython.pointer[Place], allocate(2 * MAX_PREFIXES * MAX_PLACES, cython.sizeof(Place)))
        self.all[NO_PREFIX].is_open = True
        self._clear()

    def __dealloc__(self) -> None:
        free(self.all)
        free(self.children)
        free(self.places)

    def make_room(self) -> cython.bint:
        """Between words. True if all prefixes had to be forgotten."""
        if self.count <= MAX_PREFIXES - ROOM_FOR_A_WORD:
            return False
        memset(self.children, 0, 2 * MAX_PREFIXES * 8)
        self._clear()
        return True

    def _clear(self) -> cython.void:
        self.places[0] = _start(0, False)
        self.place_count = self.lexicon is not None
        empty: cython.pointer[Prefix] = self.all + EMPTY
        empty.is_open, empty.place_count, empty.target_state = True, self.place_count, START
        empty.weight = empty.lower = empty.capitalised = empty.compound = empty.target = INFINITY
        self.count = EMPTY + 1

    def child(self, parent: cython.uint, letter: cython.uint) -> cython.uint:
        """NO_PREFIX if there is no room for it."""
        key: cython.ulonglong = cython.cast(cython.ulonglong, letter) << NUMBER_BITS | parent
        mixer: cython.ulonglong = 0x9E3779B97F4A7C15
        slot: cython.size_t = key * mixer >> (63 - NUMBER_BITS)
        while self.children[slot]:
            if self.children[slot] >> NUMBER_BITS == key:
                return self.children[slot] & (MAX_PREFIXES - 1)
            slot = (slot + 1) & (2 * MAX_PREFIXES - 1)
        if parent == NO_PREFIX or self.count == MAX_PREFIXES or self.all[parent].length == MAX_LETTERS:
            return NO_PREFIX
        new: cython.pointer[Prefix] = self.all + self.count
        new.parent, new.letter = parent, letter
        self._describe(new, self.open(parent))
        self.children[slot] = key << NUMBER_BITS | self.count
        self.count += 1
        return self.count - 1

    def fetch(self, number: cython.uint) -> cython.void:
        """Have the processor fetch what `open` will need."""
        prefix: cython.pointer[Prefix] = self.all + number
        prefetch(self.targets.states + prefix.target_state)
        i: cython.int
        for i in range(0 if prefix.is_open else prefix.place_count):
            state: cython.size_t = self.places[prefix.first_place + i].state
            if state < IN_TRANSITIONS:
                prefetch(self.lexicon.tables.index + 6 * state)
            else:
                prefetch(arc_place(self.lexicon.tables, state, 0))

    def open(self, number: cython.uint) -> cython.pointer[Prefix]:
        """Find the prefix's weights as a word, and the places that its children start from. Most never need it."""
        prefix: cython.pointer[Prefix] = self.all + number
        if prefix.is_open:
            return prefix
        reached: cython.pointer[Place] = self.places + prefix.first_place
        count: cython.int = prefix.place_count
        prefix.is_open, prefix.first_place, prefix.place_count = True, self.place_count, 0
        prefix.lower = prefix.capitalised = prefix.compound = prefix.target = INFINITY
        i: cython.int
        for i in range(count):
            self.silent_arcs_left = MAX_SILENT_ARCS
            self._enter(prefix, reached[i])
        whole: cython.float = min(prefix.lower, prefix.capitalised, prefix.compound)
        if prefix.length >= SHORTEST_PART and whole + JOINING < UNLISTED:
            self._keep(prefix, _start(whole + JOINING, True))
        self.place_count += prefix.place_count
        if prefix.target_length == prefix.length:
            arc: cython.pointer[cython.const[Arc]] = arc_for(self.targets, prefix.target_state, END)
            if arc != cython.NULL:
                prefix.target = prefix.target_ahead + arc.cost
        prefix.weight = min(whole, prefix.target, UNLISTED)
        return prefix

    def spell(self, number: cython.uint, out: Buffer) -> cython.int:
        """Append the letters and a line feed, in UTF-32."""
        length: cython.int = self.all[number].length
        out.reserve(4 * length + 4)
        letters: cython.p_uint = cython.cast(cython.p_uint, out.data + out.size)
        out.size += 4 * length + 4
        letters[length] = ord("\n")
        while number != EMPTY:
            letters[self.all[number].length - 1] = self.all[number].letter
            number = self.all[number].parent
        return 0

    def _describe(self, new: cython.pointer[Prefix], old: cython.pointer[Prefix]) -> cython.void:
        new.length, new.listed_length, new.target_length = old.length + 1, old.listed_length, old.target_length
        new.spaces = old.spaces + (new.letter == ord(" "))
        new.is_open, new.first_place, new.place_count = False, self.place_count, 0
        capital: cython.uint = upper_case(new.letter)
        # That of `ß` is `S`.
        has_capital: cython.bint = capital != new.letter and lower_case(capital) == new.letter
        i: cython.int
        for i in range(old.place_count):
            place: Place = self.places[old.first_place + i]
            self._read(new, place, new.letter)
            if not place.part_length and has_capital:
                place.is_capitalised = True
                self._read(new, place, capital)
        if new.letter == ord(" ") and min(old.lower, old.capitalised) < INFINITY:
            self._keep(new, _start(min(old.lower, old.capitalised) + JOINING, False))
        self.place_count += new.place_count

        new.ahead = UNLISTED
        if old.target_length == old.length:
            arc: cython.pointer[cython.const[Arc]] = arc_for(self.targets, old.target_state, new.letter)
            if arc != cython.NULL:
                new.target_length, new.target_state = new.length, arc.target
                new.ahead = new.target_ahead = old.target_ahead + arc.cost
        for i in range(new.place_count):
            new.ahead = min(new.ahead, self.places[new.first_place + i].weight)
            if not self.places[new.first_place + i].is_compound:
                new.listed_length = new.length

    def _read(self, new: cython.pointer[Prefix], place: Place, letter: cython.uint) -> cython.void:
        tables: Tables = self.lexicon.tables
        symbol: cython.uint = self.lexicon.letters[letter]
        arc: cython.size_t = first_arc(tables, place.state, symbol)
        weight: cython.float = place.weight
        place.part_length += 1
        end: cython.size_t = min(arc + MAX_ARCS, tables.transition_count)
        while symbol and arc < end:
            entry: cython.p_const_uchar = tables.transitions + tables.transition_size * arc
            if read_short(entry) != symbol:
                break
            place.state, place.weight = read_int(entry + 4), weight + weight_at(tables, entry + 8)
            if not place.is_compound or place.weight < UNLISTED:
                self._keep(new, place)
            arc += 1

    def _enter(self, new: cython.pointer[Prefix], place: Place) -> cython.void:
        """Keep the place, and those that it leads to without reading. Flags are taken to allow everything."""
        tables: Tables = self.lexicon.tables
        # From the tail of the table nothing more is read, and the lightest way to the end weighs nothing.
        if place.state >= IN_TRANSITIONS + self.lexicon.tail_start:
            _end_word(new, place, place.weight)
            return
        self._keep(new, place)
        final: cython.p_const_uchar = final_weight_place(tables, place.state)
        if final != cython.NULL:
            _end_word(new, place, place.weight + weight_at(tables, final))
        weight: cython.float = place.weight
        arc: cython.size_t = first_arc(tables, place.state, 0)
        while arc < tables.transition_count and self.silent_arcs_left and reads_nothing(tables, arc):
            entry: cython.p_const_uchar = tables.transitions + tables.transition_size * arc
            place.state, place.weight = read_int(entry + 4), weight + weight_at(tables, entry + 8)
            self.silent_arcs_left -= 1
            self._enter(new, place)
            arc += 1

    def _keep(self, new: cython.pointer[Prefix], place: Place) -> cython.void:
        """Of two ways to one state the lighter stays, and of too many places the heaviest goes."""
        places: cython.pointer[Place] = self.places + new.first_place
        rival: cython.int = 0
        i: cython.int
        for i in range(new.place_count):
            if places[i].state == place.state and places[i].is_compound == place.is_compound:
                rival = i
                break
            if places[i].weight > places[rival].weight:
                rival = i
        else:
            if new.place_count < MAX_PLACES:
                places[new.place_count] = place
                new.place_count += 1
                return
        if place.weight < places[rival].weight:
            places[rival] = place


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _end_word(prefix: cython.pointer[Prefix], place: Place, weight: cython.float) -> cython.void:
    if place.is_compound:
        if place.part_length >= SHORTEST_PART:
            prefix.compound = min(prefix.compound, weight)
    elif place.is_capitalised:
        prefix.capitalised = min(prefix.capitalised, weight)
    else:
        prefix.lower = min(prefix.lower, weight)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _start(weight: cython.float, is_compound: cython.bint) -> Place:
    return Place(state=0, weight=max(weight, 0), part_length=0, is_compound=is_compound, is_capitalised=False)
