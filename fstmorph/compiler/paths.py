"""Lists the words of a generator: each lemma with its tags and forms, as in `mouse+N+Pl` to `mice`.

One walk reads the lemmas, and another the tags from each state where a lemma can end. Many lemmas share such a state,
so the second walk is seldom needed. Flag diacritics are obeyed. Left out are the paths that go round a loop, that
copy unknown letters, or that have tags inside the lemma: numbers, guesses and compounds.
"""

import random
from collections import defaultdict
from collections.abc import Container, Iterator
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
    """How many arcs a walk may take. One that must be whole is refused past that, and any other just ends."""

    arcs: int
    whole: bool


ALL_LEMMAS, ALL_ENDINGS = Reach(20_000_000, True), Reach(500_000, True)
MOST_ENTRIES = 100_000_000
SOME_LEMMAS, CHOSEN_LEMMAS, SOME_ENDINGS = Reach(1_000_000, False), Reach(5_000_000, False), Reach(2000, False)
MOST_CHOSEN = 20_000
_TOO_MANY = "This build has too many forms to list. Export a transducer, or stems with --corpus and --no-lexicon."


class _Path(NamedTuple):
    letters: str
    tags: Tags
    form: str
    weight: float
    state: int
    flags: Flags


def all_words(generator: Fst) -> Iterator[list[Entry]]:
    """The entries of each lemma, in the order of the lemmas. A tag keeps its `+` or its brackets."""
    walker = _Walker(generator, ALL_ENDINGS)
    stems, size = defaultdict(list), 0
    for stem in walker.stems(ALL_LEMMAS):
        stems[stem.letters].append(stem)
        if (size := size + len(walker.endings(stem))) > MOST_ENTRIES:
            raise ModelError(_TOO_MANY)
    return filter(None, (walker.entries(stems[lemma]) for lemma in sorted(stems)))


def sample_words(generator: Fst) -> Iterator[list[Entry]]:
    """As `all_words`, but shuffled, and of very many lemmas or endings only some."""
    walker = _Walker(generator, SOME_ENDINGS)
    lemmas = sorted({stem.letters for stem in walker.stems(SOME_LEMMAS)})
    random.Random(0).shuffle(lemmas)
    # A lemma has several paths, as `mouse` and `mice` are, and a walk that was cut short may have missed some.
    stems: dict[str, list[_Path]] = {lemma: [] for lemma in lemmas[:MOST_CHOSEN]}
    beginnings = {lemma[:end] for lemma in stems for end in range(len(lemma) + 1)}
    for stem in walker.stems(CHOSEN_LEMMAS, beginnings):
        stems.get(stem.letters, []).append(stem)
    return filter(None, map(walker.entries, stems.values()))


class _Walker:
    def __init__(self, fst: Fst, ending_reach: Reach) -> None:
        self._ending_reach = ending_reach
        self._endings: dict[tuple[int, Flags], list[_Path]] = {}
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

    def stems(self, reach: Reach, beginnings: Container[str] | None = None) -> Iterator[_Path]:
        """The paths to the end of each lemma that has a letter, and if `beginnings` are given, keeps to them."""
        found = counted(self._walk(0, (), reach, True, beginnings), "Listing lemmas")
        return (stem for stem in found if any(map(str.isalpha, stem.letters)))

    def endings(self, stem: _Path) -> list[_Path]:
        if (end := (stem.state, stem.flags)) not in self._endings:
            self._endings[end] = list(self._walk(*end, self._ending_reach, False, None))
        return self._endings[end]

    def entries(self, stems: list[_Path]) -> list[Entry]:
        return [
            Entry(stem.letters, stem.form + ending.form, stem.tags + ending.tags, stem.weight + ending.weight)
            for stem in stems
            for ending in self.endings(stem)
            if stem.form or ending.form
        ]

    def _walk(
        self, start: int, flags: Flags, reach: Reach, in_lemma: bool, beginnings: Container[str] | None
    ) -> Iterator[_Path]:
        """A whole walk goes depth first, in little memory. Any other takes the paths with the fewest choices first."""
        put, take = (list.append, list.pop) if reach.whole else (heappush, heappop)
        steps = reach.arcs
        waiting: list[tuple] = [(0.0, start, "", (), "", 0.0, flags, ())]
        while waiting:
            choices, state, letters, tags, form, weight, flags, passed = take(waiting)
            if beginnings is not None and letters not in beginnings:
                continue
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
                if reach.whole:
                    raise ModelError(_TOO_MANY)
                return
            choices += log(len(arcs) or 1)
            for reads, writes, cost, target in arcs:
                tag, letter, flag = self._tags[reads], self._letters[reads], self._flags[reads]
                # Tags may also stand before a lemma. An ending begins with a tag, so that no path is found twice.
                if (tag and letters) if in_lemma else (letter or not (tag or tags)):
                    continue
                if (after := _after_flag(flags, *flag) if flag else flags) is not None:
                    longer = letters + letter, tags + tag, form + self._texts[writes], weight + cost
                    put(waiting, (choices, target, *longer, after, passed))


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
