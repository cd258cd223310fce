"""Turns tables round: how each known form is undone to give its lemma.

`abgemacht` loses the `ge` after its opening `ab`, and its last letter becomes `en`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fstmorph.core.align import shared_start
from fstmorph.core.tags import Tags
from fstmorph.learn.rules.split import Split, head_parts

MOST_HEADS = 300


class Head(NamedTuple):
    """`abge` to `ab` and `ge` to nothing are the same head: `ge` is dropped."""

    dropped: str
    added: str


class Undo(NamedTuple):
    head: Head
    strip: int
    add: str


NO_HEAD = Head("", "")
AS_IT_IS = Undo(NO_HEAD, 0, "")
# A way to read a form: an edit that gives the lemma, and all the cells that the form fills.
Reading = tuple[Undo, tuple[Tags, ...]]


def read_forms(splits: Sequence[Split], with_spaces: bool) -> tuple[list[Reading], list[tuple[str, int]]]:
    """The distinct readings, and each form with its reading's number."""
    numbers: dict[Reading, int] = {}
    known: dict[tuple[int, int, int], list[tuple[str, str, int]]] = {}
    forms = []
    for split in splits:
        key = id(split.cells), id(split.head), id(split.tail)
        if key not in known:
            cells: dict[tuple[str, str], list[Tags]] = defaultdict(list)
            for tags, head, tail in zip(split.cells, split.head.replacements, split.tail.replacements, strict=True):
                before, after = head_parts(head)
                cells[before, tail + after].append(tags)
            known[key] = []
            for (before, after), filled in cells.items():
                edit = _undo(before, split.head.letters, after, split.tail.letters)
                known[key].append((before, after, numbers.setdefault((edit, tuple(filled)), len(numbers))))
        stem = split.stem
        forms += [(before + stem + after, number) for before, after, number in known[key]]
    return list(numbers), forms if with_spaces else [item for item in forms if " " not in item[0]]


def _undo(before: str, lemma_head: str, after: str, lemma_tail: str) -> Undo:
    kept = shared_start(after, lemma_tail)
    tail = len(after) - kept, lemma_tail[kept:]
    if before == lemma_head:
        return Undo(NO_HEAD, *tail)
    kept = shared_start(before, lemma_head)
    return Undo(Head(before[kept:], lemma_head[kept:]), *tail)


def common_heads(splits: Sequence[Split]) -> list[tuple[str, Head]]:
    """A change at the front that one word in hundreds has, as `fechten` has `focht`, would only mislead."""
    counts: Counter[tuple[str, Head]] = Counter()
    for head, count in Counter(split.head for split in splits).items():
        for before in dict.fromkeys(head_parts(replacement)[0] for replacement in head.replacements):
            if before != head.letters:
                counts[before, _undo(before, head.letters, "", "").head] += count
    # Where tables are sparse or prefixes many, most heads are rare and all are needed.
    rare = sum(count for count in counts.values() if count < 3)
    fewest = 3 if len(splits) >= 200 and rare < len(splits) / 8 else 1
    return [key for key, count in counts.most_common(MOST_HEADS) if count >= fewest]


def find_openings(
    heads: list[tuple[str, Head]], forms: list[tuple[str, int]]
) -> dict[str, tuple[int, dict[Head, str]]]:
    """For each prefix: how many of its letters are rewritten, and what each head that fits makes of them."""
    capitals = sorted({form[0] for form, _ in forms if form[:1].isupper()})
    openings = {}
    for opening in ["", *capitals, *(prefix for prefix, _ in heads)]:
        fitting = sorted((prefix, head) for prefix, head in heads if opening.startswith(prefix))
        strip = max((len(prefix) for prefix, _ in fitting), default=0)
        written = {NO_HEAD: opening[:strip]}
        for prefix, head in fitting:
            written[head] = prefix[: len(prefix) - len(head.dropped)] + head.added + opening[len(prefix) : strip]
        openings[opening] = strip, written
    return openings
