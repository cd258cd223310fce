"""The ends of a guesser's paths: the new ending, the tags, and any particle.

An analyser that has stripped `t` from `leakt` writes `en+V+IND+PRS+3+SG`. A generator that has stripped `en` reads
those tags and then writes `t`. In `give up` the tags come after ` up`, so there it guesses the ending, copies the
rest, and accepts only the tags that have that ending.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from fstmorph.core.fst import FstBuilder
from fstmorph.core.symbols import EPSILON, IDENTITY, UNKNOWN
from fstmorph.core.tags import feature_symbol
from fstmorph.learn.rules.tries import Line, Phrasing

Direction = Literal["analyse", "generate"]
# What is read, what is then written, and the weight.
_Path = tuple[tuple[str, ...], tuple[str, ...], float]


class Exits:
    """States that finish a path with a set of lines. Equal ends are built once."""

    def __init__(
        self, builder: FstBuilder, direction: Direction, letters: Sequence[str], particles: Sequence[str]
    ) -> None:
        self._builder = builder
        self._generating = direction == "generate"
        self._characters = [*letters, IDENTITY]
        self._particles = {particle: number for number, particle in enumerate(particles, 1)}
        self._writers: dict[tuple[str, ...], int] = {(): self._add_end()}
        self._choices: dict[tuple[_Path, ...], int] = {}
        self._phrases: dict[tuple[int, Phrasing], int] = {}
        self._rests: dict[tuple[int, Phrasing], int] = {}

    def flags_for(self, particle: str) -> list[str]:
        """A flag carries a separable particle from the head to here, which saves a copy of the stem for each."""
        return [f"@P.PARTICLE.{self._particles[particle]}@"] if particle else []

    def state(self, lines: Sequence[Line], phrasing: Phrasing) -> int:
        word = self._choice_of(lines)
        if phrasing == "whole":
            return word
        if (word, phrasing) not in self._phrases:
            state = self._phrases[word, phrasing] = self._builder.add_state()
            self._builder.add_arc(state, word, EPSILON, EPSILON)
            if phrasing == "drop":
                self._builder.add_arc(state, self._rest(word, phrasing), " ", EPSILON)
                return state
            by_ending = defaultdict(list)
            for line in lines:
                by_ending[line.add].append(line._replace(add=""))
            for add, tags in by_ending.items():
                self._builder.add_path(state, self._rest(self._choice_of(tags), phrasing), " ", add + " ")
        return self._phrases[word, phrasing]

    def _rest(self, following: int, phrasing: Phrasing) -> int:
        if (following, phrasing) not in self._rests:
            state = self._rests[following, phrasing] = self._builder.add_state()
            self._builder.add_arc(state, following, EPSILON, EPSILON)
            for character in self._characters:
                if phrasing == "keep":
                    self._builder.add_arc(state, state, character, character)
                else:
                    self._builder.add_arc(state, state, UNKNOWN if character == IDENTITY else character, EPSILON)
        return self._rests[following, phrasing]

    def _add_end(self) -> int:
        final = self._builder.add_state()
        self._builder.set_final(final)
        if not self._particles:
            return final
        end = self._builder.add_state()
        self._builder.add_arc(end, final, "@D.PARTICLE@", "@D.PARTICLE@")
        for particle, number in self._particles.items():
            flag = f"@R.PARTICLE.{number}@"
            self._builder.add_path(end, final, [flag], [flag, *particle])
        return end

    def _choice_of(self, lines: Sequence[Line]) -> int:
        return self._choice(tuple(sorted(map(self._spelled, lines))))

    def _spelled(self, line: Line) -> _Path:
        tags = tuple(map(feature_symbol, line.tags))
        return (tags, tuple(line.add), line.weight) if self._generating else ((), (*line.add, *tags), line.weight)

    def _choice(self, paths: tuple[_Path, ...]) -> int:
        if paths not in self._choices:
            state = self._choices[paths] = self._builder.add_state()
            for first, group in groupby(paths, key=lambda path: path[0][:1]):
                if first:
                    rest = self._choice(tuple((reads[1:], writes, weight) for reads, writes, weight in group))
                    self._builder.add_arc(state, rest, first[0], EPSILON)
                    continue
                for _, writes, weight in group:
                    self._builder.add_arc(state, self._writer(writes[1:]), EPSILON, (*writes, EPSILON)[0], weight)
        return self._choices[paths]

    def _writer(self, symbols: tuple[str, ...]) -> int:
        if symbols not in self._writers:
            state = self._writers[symbols] = self._builder.add_state()
            self._builder.add_arc(state, self._writer(symbols[1:]), EPSILON, symbols[0])
        return self._writers[symbols]
