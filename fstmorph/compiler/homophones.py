"""The product L ∘ L⁻¹ of letter-to-sound rules with themselves: from a spelling to the others that sound the same.

The rules are run twice side by side, on the word as written and on the word as listed, and must write the same sounds.
For `Theil` and `Teil` both read `t`, the written side alone reads its silent `h`, and both read the rest.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import chain, product
from operator import eq
from typing import NamedTuple

import numpy as np

from fstmorph.compiler import toolchain
from fstmorph.core.fst import WEIGHT_STEPS, Fst, FstBuilder
from fstmorph.core.symbols import EPSILON, IDENTITY, UNKNOWN
from fstmorph.errors import InputError

CHANGE_COST = 1.5
# Lookup reads nothing while it supplies these, so a cyclic lexicon would otherwise give it no end.
MOST_MISSING_LETTERS = 3
MOST_STATES = 50_000
_LOOKAHEAD = 5


class _Stage(Enum):
    FIRST_LETTER = auto()
    UNCHANGED = auto()
    CHANGED = auto()


class _Place(NamedTuple):
    """A state of the rules for each side. Between two sounds, one side may read more silent letters than the other.

    `lead` is 1 if the written side has done so, and -n if the listed side has read n more.
    """

    written: int
    listed: int
    lead: int
    stage: _Stage


class _Step(NamedTuple):
    letter: str
    weight: float
    target: int


# By state, by sound, and then by the sounds that must follow.
_Steps = dict[int, dict[str, dict[tuple[str, ...], list[_Step]]]]


def homophones(rules: Fst, letters: Iterable[str]) -> Fst:
    """From written to listed spellings that differ. Of the letters that the rules do not name, it knows `letters`.

    A changed letter costs CHANGE_COST and what the rules charge for it. The rules see lower case, but both
    spellings may begin with a capital.
    """
    steps = _steps(rules, letters)
    builder = FstBuilder()
    places = [_Place(0, 0, 0, _Stage.FIRST_LETTER)]
    numbers = {places[0]: 0}
    for state, place in enumerate(places):
        if len(places) > MOST_STATES:
            raise InputError(
                f"The sound rules have {rules.state_count:,} states, and comparing spellings by them takes over "
                f"{MOST_STATES:,}. Give the rules shorter contexts."
            )
        ends = rules.finals[[place.written, place.listed]]
        if place.stage is _Stage.CHANGED and np.isfinite(ends).all():
            builder.set_final(state, abs(ends[0] - ends[1]))
        for written, listed, lead in _pairs(steps, place):
            if written.letter == listed.letter:
                weight = abs(written.weight - listed.weight)
                stage = _Stage.CHANGED if place.stage is _Stage.CHANGED else _Stage.UNCHANGED
            else:
                weight, stage = CHANGE_COST + max(written.weight, listed.weight, 0), _Stage.CHANGED
            following = _Place(written.target, listed.target, lead, stage)
            if following not in numbers:
                numbers[following] = builder.add_state()
                places.append(following)
            weight = round(weight * WEIGHT_STEPS) / WEIGHT_STEPS
            builder.add_arc(state, numbers[following], written.letter, listed.letter, weight)
            if place.stage is _Stage.FIRST_LETTER and _has_capital(written.letter) and _has_capital(listed.letter):
                builder.add_arc(state, numbers[following], written.letter.title(), listed.letter.title(), weight)
    return toolchain.minimised(builder.build())


def _steps(rules: Fst, letters: Iterable[str]) -> _Steps:
    unnamed = sorted(set(letters) - set(rules.symbols))
    steps: _Steps = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    forced = _forced_sounds(rules)
    for source, reads, writes, weight, target in rules.arcs.tolist():
        name, sound = rules.symbols[reads], rules.symbols[writes]
        for letter in unnamed if name in (IDENTITY, UNKNOWN) else [name]:
            if letter == EPSILON or (len(letter) == 1 and not letter.isupper()):
                step = _Step(letter, weight, target)
                steps[source][letter if sound == IDENTITY else sound][forced.get(target, ())].append(step)
    return steps


def _forced_sounds(rules: Fst) -> dict[int, tuple[str, ...]]:
    """For the states that have no choice, the next few sounds.

    Hundreds of Han characters begin with one sound, and only those whose syllables go on alike need comparing.
    """
    arcs = rules.arcs
    alone = (np.bincount(arcs["source"])[arcs["source"]] == 1) & np.isinf(rules.finals[arcs["source"]])
    only = {
        source: (sound, target)
        for source, _, writes, _, target in arcs[alone].tolist()
        if (sound := rules.symbols[writes]) not in (EPSILON, IDENTITY, UNKNOWN)
    }
    forced: dict[int, tuple[str, ...]] = {}
    for _ in range(_LOOKAHEAD):
        forced = {state: (sound, *forced.get(target, ())) for state, (sound, target) in only.items()}
    return forced


def _pairs(steps: _Steps, place: _Place) -> Iterator[tuple[_Step, _Step, int]]:
    """Silent letters are read in pairs first and then by one side alone, so that two words align in only one way."""
    ours, theirs = steps[place.written], steps[place.listed]
    pairs = [
        (written, listed, 0)
        for sound in ours
        if sound in theirs and (sound != EPSILON or not place.lead)
        for our_sounds, their_sounds in product(ours[sound], theirs[sound])
        if all(map(eq, our_sounds, their_sounds))
        for written, listed in product(ours[sound][our_sounds], theirs[sound][their_sounds])
    ]
    our_silent, their_silent = (chain.from_iterable(side.get(EPSILON, {}).values()) for side in (ours, theirs))
    if place.lead >= 0:
        pairs += [(written, _Step(EPSILON, 0, place.listed), 1) for written in our_silent]
    if -MOST_MISSING_LETTERS < place.lead <= 0:
        pairs += [(_Step(EPSILON, 0, place.written), listed, place.lead - 1) for listed in their_silent]
    # Digits and punctuation stay as they are, even where the rules make them silent.
    return (pair for pair in pairs if pair[0].letter == pair[1].letter or all(map(_may_change, pair[:2])))


def _may_change(step: _Step) -> bool:
    return step.letter == EPSILON or step.letter.isalpha()


def _has_capital(letter: str) -> bool:
    """Of its own, which `ſ` has not."""
    return len(letter) == 1 and letter.title() != letter and letter.title().lower() == letter
