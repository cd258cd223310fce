"""Lists the words of a generator: each lemma with its tags and forms, as in `mouse+N+Pl` to `mice`.

One walk reads the lemmas, and another the tags from each state where a lemma can end. Many lemmas share such a state,
so the second walk is seldom needed. Flag diacritics are obeyed. Left out are the paths that go round a loop, that
copy unknown letters, or that have tags inside the lemma: numbers, guesses and compounds.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf, log
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from fstmorph.core.fst import Fst
from fstmorph.core.symbols import DEFAULT, IDENTITY, UNKNOWN, is_tag, parse_flag
from fstmorph.core.tables import Entry
from fstmorph.core.tags import Tags
from fstmorph.errors import ModelError
from fstmorph.progress import counted

# The values of the flags that are set: feature, value, and whether it is set to anything but that value.
Flags = tuple[tuple[str, str, bool], ...]


class Reach(NamedTuple):
    """How many arcs a walk may take."""

    lemmas: int
    endings: int


ALL, SAMPLE = Reach(20_000_000, 500_000), Reach(400_000, 2000)
MOST_ENTRIES = 100_000_000


class _Path(NamedTuple):
    letters: str
    tags: Tags
    form: str
    weight: float
    state: int
    flags: Flags


def all_words(generator: Fst) -> Iterator[list[Entry]]:
    """The entries of each lemma, in the order of the lemmas. A tag keeps its `+` or its brackets."""
    return _Walker(generator, ALL).words()


def sample_words(generator: Fst) -> Iterator[list[Entry]]:
    """As `all_words`, but where there are very many, only those that a random walk would most likely reach."""
    return _Walker(generator, SAMPLE).words()


class _Walker:
    def __init__(self, fst: Fst, reach: Reach) -> None:
        self._reach = reach
        self._flags = [parse_flag(name) for name in fst.symbols]
        tagged = np.array([is_tag(name) for name in fst.symbols])
        self._tags = [(name,) if tag else () for name, tag in zip(fst.symbols, tagged, strict=True)]
        self._texts = ["" if silent else name for name, silent in zip(fst.symbols, fst.silent, strict=True)]
        self._letters = ["" if tag else text for text, tag in zip(self._texts, tagged, strict=True)]

        arcs = _arcs_of_words(fst)
        self._arcs: list[list[list]] = [[] for _ in range(fst.state_count)]
        for source, *arc in arcs.tolist():
            self._arcs[source].append(arc)
        self._finals = fst.finals.tolist()
        self._on_loop = _on_loops(arcs, fst.state_count).tolist()
        ends_lemma = np.isfinite(fst.finals)
        ends_lemma[arcs["source"][tagged[arcs["input"]]]] = True
        self._ends_lemma = ends_lemma.tolist()

    def words(self) -> Iterator[list[Entry]]:
        stems: dict[str, list[_Path]] = defaultdict(list)
        endings: dict[tuple[int, Flags], list[_Path]] = {}
        size = 0
        for stem in counted(self._walk(0, (), in_lemma=True), "Listing lemmas"):
            if any(map(str.isalpha, stem.letters)):
                stems[stem.letters].append(stem)
                if (end := (stem.state, stem.flags)) not in endings:
                    endings[end] = list(self._walk(*end, in_lemma=False))
                if (size := size + len(endings[end])) > MOST_ENTRIES:
                    self._give_up()
                    break
        for lemma in sorted(stems):
            entries = [
                Entry(lemma, stem.form + ending.form, stem.tags + ending.tags, stem.weight + ending.weight)
                for stem in stems[lemma]
                for ending in endings[stem.state, stem.flags]
                if stem.form or ending.form
            ]
            if entries:
                yield entries

    def _walk(self, start: int, flags: Flags, in_lemma: bool) -> Iterator[_Path]:
        """The paths to the end of a lemma, or from there to a final state. Those with the fewest choices come first."""
        steps = self._reach.lemmas if in_lemma else self._reach.endings
        waiting: list[tuple] = [(0.0, start, "", (), "", 0.0, flags, ())]
        while waiting:
            choices, state, letters, tags, form, weight, flags, passed = heappop(waiting)
            if self._on_loop[state]:
                if (state, flags) in passed:
                    continue
                passed += ((state, flags),)
            if in_lemma and letters and self._ends_lemma[state]:
                yield _Path(letters, tags, form, weight, state, flags)
            elif not in_lemma and self._finals[state] < inf:
                yield _Path(letters, tags, form, weight + self._finals[state], state, flags)
            arcs = self._arcs[state]
            if (steps := steps - len(arcs)) < 0:
                self._give_up()
                return
            choices += log(len(arcs) or 1)
            for reads, writes, cost, target in arcs:
                tag, letter, flag = self._tags[reads], self._letters[reads], self._flags[reads]
                # Tags may also stand before a lemma. An ending begins with a tag, so that no path is found twice.
                if (tag and letters) if in_lemma else (letter or not (tag or tags)):
                    continue
                if (after := _after_flag(flags, *flag) if flag else flags) is not None:
                    longer = letters + letter, tags + tag, form + self._texts[writes], weight + cost
                    heappush(waiting, (choices, target, *longer, after, passed))

    def _give_up(self) -> None:
        if self._reach == ALL:
            raise ModelError(
                "This build has too many forms to list. Export a transducer, or stems with --corpus and --no-lexicon."
            )


def _arcs_of_words(fst: Fst) -> np.ndarray:
    """All but those that copy any letter, and those that lead to a state that reads any number of digits."""
    arcs = fst.arcs
    any_letter = np.isin(fst.symbols, (IDENTITY, UNKNOWN, DEFAULT))
    reads_digit = np.array([name.isdigit() for name in fst.symbols])[arcs["input"]]
    in_number = np.isin(arcs["target"], arcs["target"][reads_digit & (arcs["source"] == arcs["target"])])
    return arcs[~(any_letter[arcs["input"]] | any_letter[arcs["output"]] | (reads_digit & in_number))]


def _on_loops(arcs: np.ndarray, size: int) -> np.ndarray:
    graph = coo_array((np.ones(len(arcs)), (arcs["source"], arcs["target"])), shape=(size, size))
    _, components = connected_components(graph, connection="strong")
    on_loop = np.zeros(size, bool)
    on_loop[arcs["source"][components[arcs["source"]] == components[arcs["target"]]]] = True
    return on_loop


def _after_flag(flags: Flags, operation: str, feature: str, value: str) -> Flags | None:
    """None if the flag diacritic fails."""
    old = next((flag[1:] for flag in flags if flag[0] == feature), None)
    if operation in "RD":
        matches = old == (value, False) if value else old is not None
        return flags if matches == (operation == "R") else None
    if operation == "U" and old and (old[0] == value) == old[1]:
        return None
    others = [flag for flag in flags if flag[0] != feature]
    return tuple(others if operation == "C" else sorted([*others, (feature, value, operation == "N")]))
