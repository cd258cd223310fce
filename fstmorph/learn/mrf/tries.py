"""Distils an edit transducer into edge tries, one for each cell, where only single forms were given.

For N;IN+ESS;SG the transducer labels `talo` with `talossa` and `kylä` with `kylässä`. The trie then says: add `ssa`
after a back vowel and `ssä` after a front one, unless a longer ending such as `nen` says otherwise.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fstmorph.core.align import shared_start
from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.edits import Alphabet
from fstmorph.learn.rules.split import MOVED, split_tables
from fstmorph.learn.rules.tries import Branch, EdgeTries, Line, Opening, Tracker, longest_suffix

LONGEST_ENDING = 6
# What a lemma of another harmony counts for, and what the shorter ending's choice does.
OTHER_HARMONY, INHERITED = 0.3, 0.4


class _Label(NamedTuple):
    lemma: str
    state: int
    strip: int
    add: str


def distil_cells(tables: Sequence[Table], alphabet: Alphabet) -> list[EdgeTries]:
    """A cell gets the prefix that most of its forms have, and a change at the end that depends on the ending."""
    sides = {letter: side for side, letters in enumerate(alphabet.harmony, 1) for letter in letters}
    tracker = Tracker(sides, ((0, 1, 2), (1, 1, 2), (2, 1, 2)))
    heads: dict[Tags, Counter[str]] = defaultdict(Counter)
    labels: dict[Tags, list[_Label]] = defaultdict(list)
    singles = [Table(table.lemma, {tags: forms[:1]}) for table in tables for tags, forms in table.cells.items()]
    for lemma, _, (tags,), head, tail, *_ in split_tables(singles):
        (before,), (after,) = head.replacements, tail.replacements
        if MOVED not in before:
            heads[tags][before.removesuffix(head.letters) if before.endswith(head.letters) else ""] += 1
        kept = shared_start(tail.letters, after)
        labels[tags].append(_Label(lemma, tracker.state_after(lemma), len(tail.letters) - kept, after[kept:]))
    return [
        EdgeTries(
            {"": Opening(0, (Branch(max(heads[tags], key=heads[tags].__getitem__, default=""), 0),))},
            [tuple(_endings(tags, found, state) for state in range(tracker.state_count))],
            tracker,
        )
        for tags, found in labels.items()
    ]


def _endings(tags: Tags, labels: Sequence[_Label], state: int) -> dict[str, tuple[Line, ...]]:
    votes: dict[str, dict[tuple[int, str], float]] = defaultdict(lambda: defaultdict(float))
    votes[""][0, ""] = 0.0
    for lemma, own_state, strip, add in labels:
        change, vote = (strip, add), 1 if own_state == state else OTHER_HARMONY
        for start in range(len(lemma) - strip, max(len(lemma) - LONGEST_ENDING, 0) - 1, -1):
            votes[lemma[start:]][change] += vote
    chosen: dict[str, tuple[int, str]] = {}
    for ending in sorted(votes, key=len):
        own = votes[ending]
        inherited = chosen[longest_suffix(ending, chosen)] if ending else None
        if inherited:
            own[inherited] += INHERITED
        if (best := max(own, key=own.__getitem__)) != inherited:
            chosen[ending] = best
    return {ending: (Line(strip, add, tags, 0.0),) for ending, (strip, add) in chosen.items()}
