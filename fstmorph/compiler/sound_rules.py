"""Makes a phonetiser of rewrite rules that go from lower-case letters to sounds, each sound one symbol."""

from dataclasses import replace

import numpy as np

from fstmorph.compiler import toolchain
from fstmorph.core.fst import Fst, FstBuilder
from fstmorph.core.symbols import EPSILON, IDENTITY, UNKNOWN

# Latin, Greek, Cyrillic and Armenian.
_CAPITALS = [letter for letter in map(chr, range(0x590)) if letter.isupper() and len(letter.lower()) == 1]


def spaced_sounds(rules: Fst) -> Fst:
    """Reads either case, and writes the sounds with a space between. What the rules do not name stands for itself."""
    phonetiser = toolchain.compose(toolchain.compose(_lower_case(rules), rules), _spacing(rules))
    # The rules also copy their own sounds, and lookup would take `ts` in a word for that one symbol.
    is_sound = np.array([_is_long(name) for name in phonetiser.symbols])
    return replace(phonetiser, arcs=phonetiser.arcs[~is_sound[phonetiser.arcs["input"]]])


def _lower_case(rules: Fst) -> Fst:
    builder = FstBuilder()
    builder.set_final(0)
    named = [name.upper() for name in rules.symbols if len(name.upper()) == 1 and name.islower()]
    for letter in dict.fromkeys([*_CAPITALS, *named]):
        builder.add_arc(0, 0, letter, letter.lower())
    for name in dict.fromkeys([IDENTITY, *(letter.lower() for letter in (*_CAPITALS, *named))]):
        builder.add_arc(0, 0, name, name)
    return builder.build()


def _spacing(rules: Fst) -> Fst:
    builder = FstBuilder()
    after_sound, after_space = builder.add_state(), builder.add_state()
    builder.set_final(0)
    builder.set_final(after_sound)
    builder.add_arc(after_sound, after_space, EPSILON, " ")
    for state in 0, after_space:
        for name in IDENTITY, " ":
            builder.add_arc(state, after_sound, name, name)
        long_sounds = list(filter(_is_long, rules.symbols))
        for sound in long_sounds:
            builder.add_path(state, after_sound, [sound], sound)
        for letter in sorted(set("".join(long_sounds)) - {" "}):
            builder.add_arc(state, after_sound, letter, letter)
    return builder.build()


def _is_long(name: str) -> bool:
    return len(name) > 1 and name not in (EPSILON, IDENTITY, UNKNOWN)
