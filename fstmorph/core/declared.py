"""A paradigm that a user declares as patterns: `x+en, x+t, ge+x+t`. The first pattern is the lemma's."""

from collections.abc import Mapping
from typing import NamedTuple

VARIABLES = ("x", "y", "z")


class Piece(NamedTuple):
    text: str
    is_variable: bool


class Paradigm(NamedTuple):
    """Every pattern has the same variables, in the same order."""

    name: str
    patterns: tuple[tuple[Piece, ...], ...]

    def forms(self, values: Mapping[str, str]) -> list[str]:
        return [
            "".join(values[text] if is_variable else text for text, is_variable in pattern) for pattern in self.patterns
        ]
