"""The rules of a build and the training words that have them, kept as JSON so that a guess can be explained.

    explain(read_record(data), "leaken", "geleakt", ("V.PTCP", "PST"))

finds the head `-` to `ge-` and the tail `-en` to `-t`, with `haken, gehakt` as the closest training word.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nsmallest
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


def explain(record: Sequence[Inflection], lemma: str, form: str, tags: Tags, count: int = 5) -> Explanation | None:
    """The head and tail that make this form of the lemma, whether it was generated or analysed.

    `tags` are the whole cell, in any order and without a tier's mark. None if no rules in the record do it.
    """
    heads: dict[tuple[str, str], list[tuple[Inflection, int]]] = defaultdict(list)
    tails: dict[tuple[str, str], list[tuple[Inflection, int]]] = defaultdict(list)
    for inflection, slot in _filling(record, tags):
        head, tail = inflection.head, inflection.tail
        old, new = _trimmed(head.letters[::-1], head.replacements[slot][::-1])
        heads[old[::-1], new[::-1]].append((inflection, slot))
        tails[_trimmed(tail.letters, tail.replacements[slot])].append((inflection, slot))

    found = []
    for (head_old, head_new), with_head in heads.items():
        for (old, new), with_tail in tails.items() if lemma.startswith(head_old) else ():
            stem = lemma[len(head_old) : len(lemma) - len(old)]
            if head_old + stem + old == lemma and join(head_new, stem + new) == form:
                before, particle = head_parts(head_new)
                at_head = _support(head_old, before, with_head, lemma, 1, count)
                found.append(Explanation(at_head, stem, _support(old, new, with_tail, lemma, -1, count), particle))
    return max(found, key=lambda explanation: explanation.head.word_count * explanation.tail.word_count, default=None)


def _filling(record: Sequence[Inflection], tags: Tags) -> Iterator[tuple[Inflection, int]]:
    slots: dict[int, list[int]] = {}
    for inflection in record:
        if (shape := id(inflection.cells)) not in slots:
            slots[shape] = [slot for slot, cell in enumerate(inflection.cells) if sorted(cell) == sorted(tags)]
        yield from ((inflection, slot) for slot in slots[shape])


def _trimmed(old: str, new: str) -> tuple[str, str]:
    kept = shared_start(old, new)
    return old[kept:], new[kept:]


def _support(old: str, new: str, having: list[tuple[Inflection, int]], lemma: str, step: int, count: int) -> Support:
    """`step` is 1 to compare words from the front, and -1 from the back."""
    edge_first = lemma.lower()[::step]
    ranked = nsmallest(
        count,
        (
            (-shared_start(edge_first, word.lower()[::step]), len(word), word, number)
            for number, (inflection, _) in enumerate(having)
            for word in inflection.lemmas
        ),
    )
    witnesses = []
    for shared, _, word, number in ranked:
        (cells, head, tail, _), slot = having[number]
        witnesses.append(
            Witness(word, Split(word, "", cells, head, tail).forms()[slot], lemma[::step][:-shared][::step])
        )
    return Support(old, new, sum(len(inflection.lemmas) for inflection, _ in having), witnesses)
