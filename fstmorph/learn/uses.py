"""The readings of all lexemes as flat arrays. A slot is a cell with a variant's rank, and a use is a lexeme with one
of its forms.
"""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fstmorph.core.tags import Tags
from fstmorph.learn.inventory import Lexeme


class Claim(NamedTuple):
    form: str
    lemma: str


@dataclass
class Uses:
    """`forms`, `lemmas` and `owner`, the lexeme's number, have a value for each use.

    `use` and `slot` have one for each reading, in the order of the tables.
    """

    lexemes: list[Lexeme]
    slots: list[tuple[Tags, int]]
    forms: list[str]
    lemmas: list[str]
    owner: np.ndarray
    use: np.ndarray
    slot: np.ndarray

    def spread(self, values: Iterable[float]) -> np.ndarray:
        """From a value for each lexeme to one for each use."""
        return np.array(list(values))[self.owner]

    def claim(self, use: int) -> Claim:
        return Claim(self.forms[use], self.lemmas[use])

    def lemma_trust(self) -> np.ndarray:
        """The lexeme's `lemma_trust` where the form is its lemma, and 1 elsewhere."""
        is_lemma = [form == lemma for form, lemma in zip(self.forms, self.lemmas, strict=True)]
        return np.where(is_lemma, self.spread(lexeme.lemma_trust for lexeme in self.lexemes), 1)


def uses_of(lexemes: list[Lexeme]) -> Uses:
    slots: dict[tuple[Tags, int], int] = {}
    forms: list[str] = []
    owner, use, slot = array("i"), array("i"), array("i")
    for number, lexeme in enumerate(lexemes):
        uses: dict[str, int] = {}
        first = len(forms)
        for tags, variants in lexeme.table.cells.items():
            for rank, form in enumerate(variants):
                use.append(uses.setdefault(form, first + len(uses)))
                slot.append(slots.setdefault((tags, rank), len(slots)))
        forms.extend(uses)
        owner.extend([number] * len(uses))
    lemmas = [lexemes[number].table.lemma for number in owner]
    return Uses(lexemes, list(slots), forms, lemmas, np.array(owner), np.array(use), np.array(slot))
