"""A beam search for the modern words that an old spelling may stand for, and their ranking.

    v  ñ  ſ  c  h  u  l  d  i  g    Each grapheme becomes some letters, at a cost that depends on the units before.
    u  n  s  c  h  u  l  d  i  g    The lexicon steers: a path also pays for the lightest word that it can become.

The few paths that reach the end are then weighed by all their clues. Time grows with the word's length alone.
"""

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer, prefetch
from cython.cimports.fstmorph.runtime.spellings.matcher import BEAM, MAX_SHORTLIST, Choice, Clues, Grapheme, Note, Path
from cython.cimports.fstmorph.runtime.spellings.ngrams import (
    END,
    ROOT,
    START,
    Arc,
    advance,
    arcs_end,
    arcs_from,
    is_walkable,
    walkable,
)
from cython.cimports.fstmorph.runtime.spellings.prefixes import EMPTY, NO_PREFIX, UNLISTED, Prefix, Prefixes
from cython.cimports.fstmorph.runtime.transducer import Transducer
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memset

from fstmorph.core import spellings

NO_UNIT = cython.declare(cython.uint, 0xFFFFFFFF)
DEAREST_CHOICE = cython.declare(cython.float, spellings.DEAREST_CHOICE)
# How much the weight of a word counts in the search, beside the cost of its units.
STEERING = cython.declare(cython.float, 0.4)
# Paths that have left the lexicon differ in their costs alone, so only those near the cheapest are kept.
UNLISTED_WIDTH = cython.declare(cython.float, 3)

_no_clues = cython.declare(Clues)
CLUES = tuple(cython.cast(object, _no_clues))

Query = cython.struct(word=cython.p_const_char, size=cython.int, is_capitalised=cython.bint, reluctance=cython.float)


class Matcher:
    """For one thread. Words and the table come from `Choices`."""

    def __init__(self, model: spellings.SpellingModel, lexicon: Transducer | None) -> None:
        self.model = model
        forward, backward, foresight, targets = model.automata
        self.forward, self.backward = walkable(forward.states, forward.arcs), walkable(backward.states, backward.arcs)
        self.foresight = walkable(foresight.states, foresight.arcs)
        self.unit_count, self.width = len(model.units), model.width
        self.prefixes = Prefixes(lexicon if model.uses_lexicon else None, targets)
        self.weights = {name: model.weights.get(name, 0) for name in CLUES}
        feature_weights: bytes = model.feature_weights
        self.feature_weights = cython.cast(cython.p_const_float, cython.cast(cython.p_const_char, feature_weights))
        self.note_memory = Buffer()

    def best(self, table: bytes, words: list[tuple[bytes, bool, float]]) -> list[str]:
        """The modern spelling of each word, or "" if it stays. Sorted words go faster. Releases the GIL.

        A word comes with whether it has a capital, and with the margin by which a change must win. To a word
        that nothing knows, it must win by three times that.
        """
        self._use(table)
        query_memory: Buffer = Buffer()
        query_memory.reserve(len(words) * cython.sizeof(Query))
        queries: cython.pointer[Query] = cython.cast(cython.pointer[Query], query_memory.data)
        count: cython.Py_ssize_t = len(words)
        i: cython.Py_ssize_t
        word: bytes
        for i, (word, is_capitalised, reluctance) in enumerate(words):
            queries[i] = Query(word=word, size=len(word), is_capitalised=is_capitalised, reluctance=reluctance)
        out: Buffer = Buffer()
        with cython.nogil:
            for i in range(count):
                self._begin(queries[i].word, queries[i].size)
                self.prefixes.spell(self._best(queries[i].is_capitalised, queries[i].reluctance), out)
        return _decoded(out)

    def candidates(self, table: bytes, word: bytes, is_capitalised: cython.bint) -> dict[str, tuple[bytes, bytes]]:
        """Each with its clues as floats, and its features as shorts."""
        self._use(table)
        self._begin(word, len(word))
        out: Buffer = Buffer()
        descriptions = []
        i: cython.int
        for i in range(self._search()):
            self._describe(i, is_capitalised)
            self.prefixes.spell(self.paths[self.length][i].prefix, out)
            clues: bytes = cython.cast(cython.p_char, cython.address(self.clues))[: cython.sizeof(Clues)]
            descriptions.append((clues, cython.cast(cython.p_char, self.features)[: 2 * self.feature_count]))
        return dict(zip(_decoded(out), descriptions, strict=True))

    def _use(self, table: bytes) -> cython.int:
        self.choices = cython.cast(cython.pointer[Choice], cython.cast(cython.p_const_char, table))
        missing: cython.Py_ssize_t = len(table) // cython.sizeof(Choice) * cython.sizeof(Note)
        missing -= self.note_memory.size
        if missing > 0:
            zeros: bytes = bytes(missing)
            self.note_memory.append(zeros, missing)
        self.notes = cython.cast(cython.pointer[Note], self.note_memory.data)
        self.length = 0
        return 0

    def _begin(self, word: cython.p_const_char, size: cython.int) -> cython.void:
        """Keep the beams of the word before, as far as they and their foresight saw the same graphemes."""
        graphemes: cython.pointer[cython.const[Grapheme]] = cython.cast(cython.pointer[Grapheme], word)
        length: cython.int = size // cython.sizeof(Grapheme)
        shared: cython.int = 0
        while shared < min(length, self.length) and graphemes[shared].copy == self.word[shared].copy:
            shared += 1
        self.word, self.length = graphemes, length
        self.ready = 0 if self.prefixes.make_room() else max(shared - 2, 0)

    def _best(self, is_capitalised: cython.bint, reluctance: cython.float) -> cython.uint:
        """The winner's prefix, or the empty one if that is the word itself."""
        winner: cython.uint = EMPTY
        lowest: cython.float = INFINITY
        clues: cython.p_float = cython.cast(cython.p_float, cython.address(self.clues))
        weights: cython.p_float = cython.cast(cython.p_float, cython.address(self.weights))
        number: cython.int
        i: cython.int
        for number in range(self._search()):
            self._describe(number, is_capitalised)
            cost: cython.float = 0 if self.clues.is_same else reluctance * (1 + 2 * self.clues.is_unknown)
            for i in range(cython.sizeof(Clues) // cython.sizeof(cython.float)):
                cost += clues[i] * weights[i]
            for i in range(self.feature_count):
                cost += self.feature_weights[self.features[i]]
            if cost < lowest:
                winner, lowest = EMPTY if self.clues.is_same else self.paths[self.length][number].prefix, cost
        return winner

    def _search(self) -> cython.int:
        """Fill `paths`, and count those that read the whole word."""
        if not self.length:
            return 0
        start: cython.pointer[Path] = self.paths[0]
        start.prefix, start.state = EMPTY, START
        start[BEAM] = start[0]
        self.counts[0] = 1
        position: cython.int
        i: cython.int
        for position in range(self.ready, self.length):
            before: cython.int = self.counts[position]
            self.count, self.bound, self.unlisted_bound = 0, INFINITY, INFINITY
            for i in range(before):
                prefetch(self.forward.arcs + self.forward.states[self.paths[position][i].state].first_arc)
                self.prefixes.fetch(self.paths[position][i].prefix)
            self._copy(position)
            self._foresee(position)
            for i in range(before):
                self._expand(position, i)
            while self.count and self.paths[position + 1][self.count - 1].rank > self.bound:
                self.count -= 1
            self.counts[position + 1] = self.count
        last: cython.pointer[Path] = self.paths[self.length]
        for i in range(self.count):
            if last[i].prefix == last[BEAM].prefix:
                return self.count
        last[self.count] = last[BEAM]
        return 0 if last[BEAM].prefix == NO_PREFIX else self.count + 1

    def _copy(self, position: cython.int) -> cython.void:
        """The word as it is must be a candidate, however badly it begins."""
        path: Path = self.paths[position][BEAM]
        path.previous, path.choice = BEAM, self.word[position].copy
        choice: cython.pointer[cython.const[Choice]] = self.choices + path.choice
        path.cost += advance(self.forward, cython.address(path.state), choice.unit, choice.cost)
        if position + 1 == self.length:
            path.cost += advance(self.forward, cython.address(path.state), END, 0)
        i: cython.uint
        for i in range(choice.length):
            path.prefix = self.prefixes.child(path.prefix, choice.letters[i])
        self.paths[position + 1][BEAM] = path

    def _foresee(self, position: cython.int) -> cython.void:
        """Shortlist the choices that suit the next two graphemes. The symbols are those of learn/spellings/units.py."""
        size: cython.uint = self.unit_count + 2
        state: cython.uint = ROOT
        i: cython.int
        for i in range(2, -1, -1):
            symbol: cython.uint = self.word[position + i].first_unit if position + i < self.length else size - 1
            advance(self.foresight, cython.address(state), (i + 1) * size + symbol, 0)
        self.clock += 1
        self.shortlisted, self.best_foresight = 0, INFINITY
        backoff: cython.float = 0
        while state != ROOT:
            arc: cython.pointer[cython.const[Arc]] = arcs_from(self.foresight, state, 0)
            end: cython.pointer[cython.const[Arc]] = arcs_end(self.foresight, state)
            while arc < end and arc.symbol <= self.unit_count:
                if self.notes[arc.symbol].taken != self.clock:
                    self.notes[arc.symbol].taken = self.clock
                    self._shortlist(position, arc.symbol, backoff + arc.cost)
                arc += 1
            backoff += self.foresight.states[state].backoff
            state = self.foresight.states[state].shorter
        for i in range(self.word[position].first_choice, self.word[position].end_choice):
            if backoff + self.choices[i].modern_cost > DEAREST_CHOICE:
                break
            self._shortlist(position, i, backoff + self.choices[i].modern_cost)

    def _shortlist(self, position: cython.int, number: cython.uint, cost: cython.float) -> cython.void:
        """Keep the list in the order of the costs with no context."""
        note: cython.pointer[Note] = self.notes + number
        note.foresight = INFINITY
        if cost > DEAREST_CHOICE or self.shortlisted == MAX_SHORTLIST:
            return
        note.foresight = cost - self.choices[number].modern_cost if position + 1 < self.length else 0
        self.best_foresight = min(self.best_foresight, note.foresight)
        cost = self.choices[number].cost + note.foresight
        i: cython.int = self.shortlisted
        self.shortlisted += 1
        while i and self.choices[self.shortlist[i - 1]].cost + self.notes[self.shortlist[i - 1]].foresight > cost:
            self.shortlist[i] = self.shortlist[i - 1]
            i -= 1
        self.shortlist[i] = number

    def _expand(self, position: cython.int, number: cython.int) -> cython.void:
        """Offer each choice at its cost in the longest context that knows it."""
        path: cython.pointer[Path] = cython.address(self.paths[position][number])
        grapheme: Grapheme = self.word[position]
        ahead: cython.float = self.prefixes.all[path.prefix].ahead
        self.clock += 1
        state: cython.uint = path.state
        backoff: cython.float = 0
        note: cython.pointer[Note]
        while state != ROOT:
            if path.cost + backoff + self.best_foresight >= self._limit(ahead):
                return
            arc: cython.pointer[cython.const[Arc]] = arcs_from(self.forward, state, grapheme.first_unit)
            end: cython.pointer[cython.const[Arc]] = arcs_end(self.forward, state)
            while arc < end and arc.symbol < grapheme.end_unit:
                note = self.notes + arc.symbol
                if note.taken != self.clock and path.cost + backoff + arc.cost + note.foresight < self._limit(ahead):
                    self._offer(position, number, arc.symbol, backoff + arc.cost, arc.target)
                note.taken = self.clock
                arc += 1
            backoff += self.forward.states[state].backoff
            state = self.forward.states[state].shorter
        i: cython.int
        for i in range(self.shortlisted):
            choice: cython.pointer[cython.const[Choice]] = self.choices + self.shortlist[i]
            note = self.notes + self.shortlist[i]
            if path.cost + backoff + choice.cost + note.foresight >= self._limit(ahead):
                break
            if note.taken != self.clock:
                # The root has an arc for every unit.
                state = ROOT if choice.unit == NO_UNIT else self.forward.arcs[choice.unit].target
                self._offer(position, number, self.shortlist[i], backoff + choice.cost, state)

    def _offer(
        self, position: cython.int, previous: cython.int, choice: cython.uint, cost: cython.float, state: cython.uint
    ) -> cython.void:
        """Put a longer path into the beam, if it is among the best, and the best that spells its prefix."""
        path: Path = self.paths[position][previous]
        is_last: cython.bint = position + 1 == self.length
        if is_last:
            cost += advance(self.forward, cython.address(state), END, 0)
        path.cost, path.state, path.choice, path.previous = path.cost + cost, state, choice, previous
        foreseen: cython.float = path.cost + self.notes[choice].foresight
        i: cython.int
        for i in range(self.choices[choice].length):
            if foreseen >= self._limit(self.prefixes.all[path.prefix].ahead):
                return
            path.prefix = self.prefixes.child(path.prefix, self.choices[choice].letters[i])
        ahead: cython.float = self.prefixes.all[path.prefix].ahead
        if is_last and foreseen < self._limit(ahead):
            ahead = self.prefixes.open(path.prefix).weight
        if foreseen >= self._limit(ahead) or path.prefix == NO_PREFIX or ahead == INFINITY:
            return
        path.rank = foreseen + STEERING * ahead
        if ahead >= UNLISTED:
            self.unlisted_bound = min(self.unlisted_bound, path.rank + UNLISTED_WIDTH)
        prefetch(self.forward.states + state)
        beam: cython.pointer[Path] = self.paths[position + 1]
        for i in range(self.count):
            if beam[i].prefix == path.prefix:
                if beam[i].rank <= path.rank:
                    return
                break
        else:
            self.count += self.count < BEAM
            i = self.count - 1
        while i and beam[i - 1].rank > path.rank:
            beam[i] = beam[i - 1]
            i -= 1
        beam[i] = path
        self.bound = min(beam[0].rank + self.width, beam[self.count - 1].rank if self.count == BEAM else INFINITY)

    def _limit(self, ahead: cython.float) -> cython.float:
        """What a path may cost at most, if the lightest word that it can become weighs so much."""
        return (self.bound if ahead < UNLISTED else min(self.bound, self.unlisted_bound)) - STEERING * ahead

    def _describe(self, number: cython.int, is_capitalised: cython.bint) -> cython.void:
        """Fill `clues` and `features` for a path that has read the word."""
        clues: cython.pointer[Clues] = cython.address(self.clues)
        memset(clues, 0, cython.sizeof(Clues))
        self.feature_count = 0
        self._describe_units(number)
        prefix: cython.uint = self.paths[self.length][number].prefix
        word: cython.pointer[Prefix] = self.prefixes.open(prefix)
        listed: cython.float = min(word.lower, word.capitalised)
        if listed < INFINITY:
            clues.is_listed, clues.listed_weight = 1, listed
            if word.capitalised < word.lower:
                clues.keeps_capital, clues.needs_capital = is_capitalised, not is_capitalised
        elif word.compound < INFINITY:
            clues.is_compound, clues.compound_weight = 1, word.compound
        elif word.target == INFINITY:
            clues.is_unknown, clues.unknown_length = 1, word.length
        if word.target < INFINITY:
            clues.is_target, clues.target_weight = 1, word.target
        clues.weight, clues.length, clues.spaces = word.weight, word.length, word.spaces
        clues.past_listed, clues.past_target = word.length - word.listed_length, word.length - word.target_length
        clues.is_same = prefix == self.paths[self.length][BEAM].prefix
        clues.is_listed_target = clues.is_listed * clues.is_target
        clues.is_same_and_listed = clues.is_same * clues.is_listed
        ending: cython.uint = 0
        for _ in range(3):
            ending = 251 * ending + word.letter
            self._add_feature(0, ending, 0)
            word = self.prefixes.all + word.parent

    def _describe_units(self, number: cython.int) -> cython.void:
        """From the last to the first. The features are each change with its neighbours, and the units at the edges."""
        clues: cython.pointer[Clues] = cython.address(self.clues)
        clues.forward = self.paths[self.length][number].cost
        state: cython.uint = START
        following: cython.uint = 0
        position: cython.int
        for position in range(self.length, 0, -1):
            choice: cython.pointer[cython.const[Choice]] = self.choices + self.paths[position][number].choice
            number = self.paths[position][number].previous
            clues.backward += advance(self.backward, cython.address(state), choice.unit, choice.cost)
            clues.old_given_modern += choice.old_cost
            clues.modern_given_old += choice.modern_cost
            if position >= self.length - 1:
                self._add_feature(1, choice.key, following)
            if position == 1:
                self._add_feature(2, choice.key, 0)
            following = choice.key
            self._add_feature(3, choice.key, 0)
            if not choice.is_copy:
                clues.changes += 1
                self._add_feature(4, choice.key, self.word[position].key if position < self.length else 0)
                self._add_feature(5, choice.key, self.prefixes.all[self.paths[position - 1][number].prefix].letter)
        clues.backward += advance(self.backward, cython.address(state), END, 0)

    def _add_feature(self, kind: cython.uint, one: cython.uint, other: cython.uint) -> cython.void:
        mixer: cython.ulonglong = 0x9E3779B97F4A7C15
        key: cython.ulonglong = (cython.cast(cython.ulonglong, one) << 32 | other) * mixer
        self.features[self.feature_count] = (key ^ key >> 29 ^ kind) * mixer >> 48
        self.feature_count += 1


def is_searchable(model: spellings.SpellingModel) -> bool:
    """Whether the search stays inside the model's blocks, and ends. The search itself checks no bounds."""
    return (
        all(is_walkable(automaton.states, automaton.arcs) for automaton in model.automata)
        and len(model.feature_weights) == 4 * spellings.FEATURE_COUNT
        and (not model.units or len(model.units) < len(model.automata.forward.arcs) // cython.sizeof(Arc))
    )


@cython.cfunc
def _decoded(spelled: Buffer) -> list[str]:
    words: list[str] = spelled.take().decode("utf-32-le", "surrogatepass").split("\n")
    words.pop()
    return words
