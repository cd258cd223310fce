"""Weighs a proposed form as a whole, which a transducer that goes step by step can't.

Of `videók`, `videónak` and `videóknak` for N;DAT;PL, the first two make just the changes of N;NOM;PL and N;DAT;SG, and
only the last has the markers of both tags. A form should also look like a word, and change a stem only in known ways.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from fstmorph.core.align import changes
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.links import letters_code, overlap
from fstmorph.learn.mrf.markers import Markers
from fstmorph.learn.mrf.phonotactics import Phonotactics
from fstmorph.learn.mrf.spelling import Spelling
from fstmorph.learn.mrf.transducer import Example

MOST_FOR_MARKERS, MOST_FOR_SPELLING = 1000, 3000
MOST_CHANGES = 3
OPENING = 2

# The weights of what is measured of a form. All but the first row count for less as the training forms grow in number.
SPELLING, LENGTH, ODDNESS = 0.07, 0.22, -0.67
TAGS_EXPRESSED, MARKER_MISFIT, LENGTH_MISFIT, OTHER_CELL = 0.31, -0.14, -0.49, -1.54
# The transducers pay for each change at every step, and so make too few.
CHANGE, KNOWN_STEM_CHANGE, NEW_STEM_CHANGE = 0.95, 0.9, -0.45


class Judges:
    """They are quick to learn again from the tables, and so are not stored."""

    def __init__(self, examples: Sequence[Example], vowels: str) -> None:
        self._examples, self._vowels = examples, vowels
        self._scarcity = (100 / max(len(examples), 100)) ** 0.3

    def weigh(self, lemma: str, tags: Tags, forms: Sequence[str]) -> np.ndarray:
        """A log weight for each form."""
        spelling, phonotactics = self._looks
        looks = [
            SPELLING * spelling.log_probability(form) + LENGTH * len(form) + ODDNESS * phonotactics.oddness(lemma, form)
            for form in forms
        ]
        expressed, misfit, length_misfit = self._markers.measures(lemma, tags, forms)
        markers = TAGS_EXPRESSED * expressed + MARKER_MISFIT * misfit + LENGTH_MISFIT * length_misfit
        edits = [self._weigh_changes(lemma, form) + OTHER_CELL * self._trespass(lemma, tags, form) for form in forms]
        return self._scarcity * (markers + edits) + looks

    def _weigh_changes(self, lemma: str, form: str) -> float:
        count, inner = _changes(lemma, form)
        known = min(sum(change in self._stem_changes for change in inner), MOST_CHANGES - 1)
        new = sum(change not in self._stem_changes for change in inner)
        return CHANGE * min(max(count, 1), MOST_CHANGES) + KNOWN_STEM_CHANGE * known + NEW_STEM_CHANGE * new

    def _trespass(self, lemma: str, tags: Tags, form: str) -> float:
        """If only other cells are known to make this change, how like this cell the nearest of them is."""
        cells = self._cells.get(letters_code(form) - letters_code(lemma), {tags})
        return 0.0 if tags in cells else max(overlap(frozenset(tags), other) for other in cells)

    @cached_property
    def _markers(self) -> Markers:
        return Markers(self._examples[:MOST_FOR_MARKERS])

    @cached_property
    def _looks(self) -> tuple[Spelling, Phonotactics]:
        words = sorted({word for lemma, _, form in self._examples[:MOST_FOR_SPELLING] for word in (lemma, form)})
        return Spelling(words), Phonotactics(words, self._vowels)

    @cached_property
    def _stem_changes(self) -> set[tuple[str, str]]:
        return {change for lemma, _, form in self._examples for change in _changes(lemma, form)[1]}

    @cached_property
    def _cells(self) -> dict[int, set[Tags]]:
        cells = defaultdict(set)
        for lemma, tags, form in self._examples:
            cells[letters_code(form) - letters_code(lemma)].add(tags)
        return cells


def _changes(lemma: str, form: str) -> tuple[int, list[tuple[str, str]]]:
    """How many there are, and the old and new letters of those at neither edge."""
    found = changes(lemma, form, OPENING)
    return len(found), [(lemma[start:end], form[i:j]) for start, end, i, j in found if start and end < len(lemma)]
