"""The rules of a build and the training words that have them, kept as JSON so that a guess can be explained.

    Explainer(read_record(data)).explain("leaken", "geleakt", ("V.PTCP", "PST"))

finds the head `-` to `ge-` and the tail `-en` to `-t`, with `haken, gehakt` as the closest training word.
"""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from heapq import nsmallest
from itertools import compress
from typing import NamedTuple

from fstmorph.core.align import shared_start
from fstmorph.core.tags import Tags, format_tags, parse_tags
from fstmorph.errors import ModelError
from fstmorph.learn.rules.split import Edge, Split, head_parts, join

RECORD_FILE = "rules.json"
RECORD_VERSION = 1


class Inflection(NamedTuple):
    """Training words that inflect alike. Each edge has a replacement for each of the cells."""

    cells: tuple[Tags, ...]
    head: Edge
    tail: Edge
    lemmas: list[str]


class Witness(NamedTuple):
    """A training word, its form in the cell in question, and the letters it shares with the lemma at that edge."""

    lemma: str
    form: str
    shared: str


class Support(NamedTuple):
    """At one edge, the lemma's `old` letters become `new`. So many training words do that, the closest first."""

    old: str
    new: str
    word_count: int
    witnesses: list[Witness]


class Explanation(NamedTuple):
    """`particle` is what the head puts after the form, such as ` ab`."""

    head: Support
    stem: str
    tail: Support
    particle: str


def write_record(splits: Sequence[Split]) -> bytes:
    """The contents of RECORD_FILE: JSON with a line for each list of cells and for each inflection."""
    shapes = {cells: number for number, cells in enumerate(dict.fromkeys(split.cells for split in splits))}
    lemmas = defaultdict(list)
    for split in splits:
        lemmas[shapes[split.cells], split.head, split.tail].append(split.lemma)
    cells = ",\n".join(json.dumps(list(map(format_tags, shape)), ensure_ascii=False) for shape in shapes)
    inflections = ",\n".join(
        json.dumps({"cells": shape, "head": head, "tail": tail, "lemmas": words}, ensure_ascii=False)
        for (shape, head, tail), words in sorted(lemmas.items(), key=lambda item: -len(item[1]))
    )
    return f'{{"version": {RECORD_VERSION},\n"cells": [\n{cells}\n],\n"inflections": [\n{inflections}\n]}}\n'.encode()


def read_record(data: bytes) -> list[Inflection]:
    try:
        record = json.loads(data)
        if record["version"] != RECORD_VERSION:
            raise ModelError(f"{RECORD_FILE} has version {record['version']}, not {RECORD_VERSION}. Build it again.")
        shapes = [tuple(map(parse_tags, shape)) for shape in record["cells"]]
        return [
            Inflection(shapes[entry["cells"]], _edge(*entry["head"]), _edge(*entry["tail"]), entry["lemmas"])
            for entry in record["inflections"]
        ]
    except (ValueError, LookupError, TypeError):
        raise ModelError(f"{RECORD_FILE} is damaged. Build it again.") from None


def _edge(letters: str, replacements: list[str]) -> Edge:
    return Edge(letters, tuple(replacements))


# For each change at one edge, the places in the record of the inflections that make it, with the slots of their cells.
Changes = dict[tuple[str, str], list[tuple[int, int]]]


class Explainer:
    def __init__(self, record: Sequence[Inflection]) -> None:
        self._record = record
        self._changes = cache(self._find_changes)
        self._from_edge = cache(self._sort_from_edge)

    def explain(self, lemma: str, form: str, tags: Tags, count: int = 5) -> Explanation | None:
        """The head and tail that make this form of the lemma, whether it was generated or analysed.

        `tags` are the whole cell, in any order and without a tier's mark. None if no rules in the record do it.
        """
        heads, tails = self._changes(tuple(sorted(tags)))
        found = []
        for (head_old, head_new), with_head in heads.items():
            for (old, new), with_tail in tails.items() if lemma.startswith(head_old) else ():
                stem = lemma[len(head_old) : len(lemma) - len(old)]
                if head_old + stem + old == lemma and join(head_new, stem + new) == form:
                    before, particle = head_parts(head_new)
                    at_head = self._support(head_old, before, with_head, lemma, 1, count)
                    at_tail = self._support(old, new, with_tail, lemma, -1, count)
                    found.append(Explanation(at_head, stem, at_tail, particle))
        return max(found, key=lambda one: one.head.word_count * one.tail.word_count, default=None)

    def _find_changes(self, sorted_tags: Tags) -> tuple[Changes, Changes]:
        heads: Changes = defaultdict(list)
        tails: Changes = defaultdict(list)
        slots: dict[int, list[int]] = {}
        is_wanted = cache(lambda cell: tuple(sorted(cell)) == sorted_tags)
        for place, (cells, head, tail, _) in enumerate(self._record):
            if id(cells) not in slots:
                slots[id(cells)] = [*compress(range(len(cells)), map(is_wanted, cells))]
            for slot in slots[id(cells)]:
                old, new = _trimmed(head.letters[::-1], head.replacements[slot][::-1])
                heads[old[::-1], new[::-1]].append((place, slot))
                tails[_trimmed(tail.letters, tail.replacements[slot])].append((place, slot))
        return heads, tails

    def _sort_from_edge(self, place: int, step: int) -> list[tuple[str, str]]:
        return sorted([(word.lower()[::step], word) for word in self._record[place].lemmas])

    def _support(self, old: str, new: str, having: list[tuple[int, int]], lemma: str, step: int, count: int) -> Support:
        """`step` is 1 to compare words from the front, and -1 from the back."""
        edge_first = lemma.lower()[::step]
        lists = [self._from_edge(place, step) for place, _ in having]
        # Only words that share as much as the last of the closest need to be ranked.
        least = 0
        spans = [(number, 0, len(words)) for number, words in enumerate(lists)]
        while least < len(edge_first):
            first, past = (edge_first[: least + 1],), (edge_first[: least + 1] + "\U0010ffff",)
            closer = [(n, bisect_left(lists[n], first), bisect_left(lists[n], past)) for n, _, _ in spans]
            if sum([end - start for _, start, end in closer]) < count:
                break
            least, spans = least + 1, [span for span in closer if span[1] < span[2]]
        ranks = (
            (-shared_start(edge_first, key), len(word), word, number)
            for number, start, end in spans
            for key, word in lists[number][start:end]
        )
        witnesses = []
        for shared, _, word, number in nsmallest(count, ranks):
            place, slot = having[number]
            cells, head, tail, _ = self._record[place]
            form = Split(word, "", cells, head, tail).forms()[slot]
            witnesses.append(Witness(word, form, lemma[::step][:-shared][::step]))
        return Support(old, new, sum(map(len, lists)), witnesses)


def _trimmed(old: str, new: str) -> tuple[str, str]:
    kept = shared_start(old, new)
    return old[kept:], new[kept:]
