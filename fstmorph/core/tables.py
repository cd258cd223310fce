"""Inflection tables, and the weighted entries that a lexicon lists."""

from dataclasses import dataclass
from typing import NamedTuple

from fstmorph.core.tags import Tags


@dataclass(slots=True)
class Table:
    """One lexeme. Homographs such as `der See` and `die See` have a table each.

    A cell's tags are whole, with any inherent features: ("N", "NEUT", "DAT", "PL"). Its forms are
    variants, the preferred one first. Missing cells are absent.
    """

    lemma: str
    cells: dict[Tags, tuple[str, ...]]

    @property
    def pos(self) -> str:
        """The part of speech: the first feature of the first cell, with `V.PTCP` counted as `V`."""
        return next(iter(self.cells))[0].partition(".")[0]


class Entry(NamedTuple):
    """One reading of one form. The weight is -ln P(lemma, tags, form)."""

    lemma: str
    form: str
    tags: Tags
    weight: float
