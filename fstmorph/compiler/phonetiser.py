"""Compiles letter-to-sound rules to a transducer that has exactly one path for any string.

A state is the longest stretch just read that begins a rule's pattern, as in Aho and Corasick's matcher, with the sounds
of the letters that a longer rule may yet change. After `#s` it holds back `z`; a `t` makes that `ʃ`, and an `a` lets it
out. An arc for every letter in every state would take ten times the room. So a state has arcs for the letters that
lengthen its stretch, and an empty arc to a shorter stretch that reads only the other letters.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache
from string import punctuation

from fstmorph.core.fst import Fst, FstBuilder
from fstmorph.core.sound_weights import BREAKS, cased_forms, lower_letters, readings_of_characters
from fstmorph.core.symbols import EPSILON, IDENTITY
from fstmorph.learn.sounds.rules import Rules
from fstmorph.learn.sounds.spelled import EDGE

# Surrogates never occur in text. A word is read as START, its letters and EDGE, after CAPITAL if it has one.
START, CAPITAL = "\ud800", "\ud801"
# A state with more letters than this reads them in groups, which states that differ in one letter can share.
GROUP = 8
_PUNCTUATION = frozenset(punctuation)

Sounds = tuple[str, ...]
# The stretch, and the sounds held back.
Place = tuple[str, Sounds]


class Matcher:
    """Steps through a word. Each step gives the sounds that it lets out."""

    def __init__(self, rules: Rules) -> None:
        self.following: dict[str, set[str]] = defaultdict(set)
        self._undecided: dict[str, int] = defaultdict(int)
        self._ending: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._add(EDGE, {})
        self._add(CAPITAL + START, {})
        self._add(START, {})
        for left, letter, right, sound in rules.rules:
            self._add(left.replace(EDGE, START) + letter + right, {len(left): sound})
        for word, sounds in rules.exceptions.items():
            lower = lower_letters(word)
            start = START if word == lower else CAPITAL + START
            self._add(
                start + lower + EDGE, {i: sound for i, sound in enumerate(sounds, len(start)) if sound is not None}
            )

        self._shorter: dict[str, str] = {}
        for stretch in sorted(self.following, key=len)[1:]:
            shorter = stretch[1:]
            while shorter not in self.following:
                shorter = shorter[1:]
            self._shorter[stretch] = shorter
            self._undecided[stretch] = max(self._undecided[stretch], self._undecided[shorter])
            # A rule that ends later or starts earlier is the longer, so it only has to be applied last.
            self._ending[stretch][:0] = self._ending[shorter]

    def _add(self, pattern: str, sounds: dict[int, str]) -> None:
        first = min(sounds, default=len(pattern))
        for end, letter in enumerate(pattern):
            self.following[pattern[:end]].add(letter)
            if end > first:
                self._undecided[pattern[:end]] = max(self._undecided[pattern[:end]], end - first)
        self.following.setdefault(pattern, set())
        self._ending[pattern] += [(at - len(pattern), sound) for at, sound in sounds.items()]

    def lengthened(self, place: Place, letter: str) -> tuple[Sounds, Place]:
        stretch, held = place[0] + letter, [*place[1], ""]
        for at, sound in self._ending[stretch]:
            held[at] = sound
        return self._settled(stretch, tuple(held))

    def shortened(self, place: Place) -> tuple[Sounds, Place]:
        return self._settled(self._shorter[place[0]], place[1])

    def step(self, place: Place, letter: str) -> tuple[Sounds, Place]:
        let_out: Sounds = ()
        while letter not in self.following[place[0]]:
            sounds, place = self.shortened(place)
            let_out += sounds
        sounds, place = self.lengthened(place, letter)
        return let_out + sounds, place

    def _settled(self, stretch: str, held: Sounds) -> tuple[Sounds, Place]:
        decided = len(held) - self._undecided[stretch]
        return held[:decided], (stretch, held[decided:])


class _Writer(FstBuilder):
    """Names its states, and shares the chains that write the same symbols on the way to one state."""

    def __init__(self) -> None:
        super().__init__()
        self.states: dict[Hashable, int] = {}

    def symbols(self) -> list[str]:
        return list(self._numbers)

    def state(self, name: Hashable) -> tuple[int, bool]:
        """Also says whether it is new."""
        if name in self.states:
            return self.states[name], False
        return self.states.setdefault(name, self.add_state()), True

    def write(self, source: int, target: int, reads: str, writes: Sounds) -> None:
        for symbol in writes[:0:-1]:
            before, is_new = self.state((symbol, target))
            if is_new:
                self.add_arc(before, target, EPSILON, symbol)
            target = before
        self.add_arc(source, target, reads, writes[0] if writes else EPSILON)


def phonetiser_transducer(rules: Rules) -> Fst:
    """Writes a space between phones. Other characters than letters are silent or copied, and end a word."""
    return _Phonetiser(rules).compiled()


class _Phonetiser:
    """A state is a place, whether a phone has been written yet, and the characters that it may read, as bits."""

    def __init__(self, rules: Rules) -> None:
        self._matcher, self._fst = Matcher(rules), _Writer()
        # An accented letter that the dictionary lacks is read only where no stretch goes on, and has a bit of its own.
        self._characters: list[list[str]] = [[] for _ in rules.letters]
        self._letters = list(rules.letters)
        cased = cased_forms(rules.letters)
        for character, number in readings_of_characters(rules.letters).items():
            if character in cased:
                self._characters[number].append(character)
            else:
                self._characters.append([character])
                self._letters.append(rules.letters[number])
        bits = {letter: 1 << number for number, letter in enumerate(rules.letters)}
        following = self._matcher.following
        self._following = {stretch: sum([bits.get(c, 0) for c in letters]) for stretch, letters in following.items()}
        self._following[""] = self._all = (1 << len(self._letters)) - 1
        self._waiting: list[tuple[int, Place, bool, int]] = []
        self._starts = 0, self._fst.add_state()
        self._ends = self._fst.add_state(), self._fst.add_state()

    def compiled(self) -> Fst:
        for spoken in False, True:
            for letter, characters in zip(self._letters, self._characters, strict=True):
                for character in characters:
                    start = CAPITAL + START if character.isupper() else START
                    self._read(self._starts[spoken], [character], spoken, *self._matcher.step((start, ()), letter))
            self._fst.write(self._starts[spoken], self._ends[spoken], EPSILON, ())
        while self._waiting:
            self._fill(*self._waiting.pop())
        self._read_other_characters()
        return self._fst.build()

    def _state(self, place: Place, spoken: bool, allowed: int) -> int:
        state, is_new = self._fst.state((place, spoken, allowed))
        if is_new:
            self._waiting.append((state, place, spoken, allowed))
        return state

    def _read(
        self, source: int, characters: list[str], spoken: bool, sounds: Sounds, place: Place, allowed: int = 0
    ) -> None:
        """Arcs that write the sounds and go to the place, or straight on to the first shorter one with a use."""
        allowed = allowed or self._all
        is_over = place[0].endswith(EDGE)
        while not (is_over or self._following[place[0]] & allowed):
            more, place = self._matcher.shortened(place)
            sounds += more
        symbols = _symbols(" ".join(filter(None, sounds)), spoken)
        spoken = spoken or bool(symbols)
        target = self._ends[spoken] if is_over else self._state(place, spoken, allowed)
        for character in characters:
            self._fst.write(source, target, character, symbols)

    def _fill(self, state: int, place: Place, spoken: bool, allowed: int) -> None:
        here = self._following[place[0]] & allowed
        if here.bit_count() > (GROUP**2 if here == self._following[place[0]] else GROUP):
            first = (here & -here).bit_length() - 1
            size = GROUP
            while (here.bit_length() - 1) // (size * GROUP) > first // (size * GROUP):
                size *= GROUP
            for start in range(first - first % size, here.bit_length(), size):
                if group := here & ((1 << size) - 1) << start:
                    self._fst.write(state, self._state(place, spoken, group), EPSILON, ())
        else:
            remaining = here
            while remaining:
                number = remaining.bit_length() - 1
                remaining ^= 1 << number
                sounds, onward = self._matcher.lengthened(place, self._letters[number])
                self._read(state, self._characters[number] or [EPSILON], spoken, sounds, onward)
        if allowed != here:
            self._read(state, [EPSILON], spoken, *self._matcher.shortened(place), allowed ^ here)

    def _read_other_characters(self) -> None:
        fst, copying = self._fst, self._fst.add_state()
        letters = {character for characters in self._characters for character in characters}
        # IDENTITY does not match the characters that are written somewhere.
        written = {symbol for symbol in fst.symbols() if len(symbol) == 1}
        for character in IDENTITY, *sorted(written - letters - BREAKS):
            fst.add_arc(copying, self._starts[True], character, character)
        for spoken, end in enumerate(self._ends):
            fst.set_final(end)
            fst.write(end, copying, EPSILON, (" ",) if spoken else ())
            for character in sorted(BREAKS - letters):
                fst.write(end, self._starts[spoken], character, ())


@cache
def _symbols(phones: str, spoken: bool) -> Sounds:
    """A phone and the space before it are one symbol, unless the runtime would take that for a feature."""
    spaced = [f" {phone}" if number or spoken else phone for number, phone in enumerate(phones.split())]
    return tuple([symbol for phone in spaced for symbol in ([phone] if _PUNCTUATION.isdisjoint(phone) else phone)])


def plain_transducer(rules: Rules) -> Fst:
    """For composing a few rules with a lexicon: lower-case letters in, a symbol for each phone out, no empty arcs."""
    matcher, fst = Matcher(rules), _Writer()
    waiting: list[Place] = [(START, ())]
    fst.states[waiting[0]] = 0
    end = fst.add_state()
    fst.set_final(end)
    while waiting:
        place = waiting.pop()
        for letter in rules.letters:
            sounds, onward = matcher.step(place, letter)
            # Or else each letter would have a state, with an arc for each letter.
            while letter != EDGE and not matcher.following[onward[0]]:
                more, onward = matcher.shortened(onward)
                sounds += more
            phones = tuple(" ".join(sounds).split())
            if letter != EDGE:
                target, is_new = fst.state(onward)
                waiting += [onward] * is_new
                fst.write(fst.states[place], target, letter, phones)
            elif phones:
                fst.write(fst.states[place], end, EPSILON, phones)
            else:
                fst.set_final(fst.states[place])
    return fst.build()
