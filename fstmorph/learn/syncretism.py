"""Says in fewer readings what a form can be, by leaving out a feature of which it has every value.

`grünen` is dative in all three genders and plural in all four cases, so `ADJ;DAT;SG` and `ADJ;PL` stand for seven.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from fstmorph.core.tables import Entry
from fstmorph.core.tags import Tags


def condensed(entries: Sequence[Entry], most: int) -> Iterator[Entry]:
    """A form with no more than `most` readings of a lemma keeps them as they are."""
    values: dict[tuple[int, Tags], set[Tags]] = defaultdict(set)
    for tags in sorted({entry.tags for entry in entries}):
        for place in range(1, len(tags)):
            values[place, tags[:place] + tags[place + 1 :]].add(tags)
    groups = sorted(((rest, cells) for (_, rest), cells in values.items() if len(cells) > 2), key=lambda g: -len(g[1]))

    @cache
    def shorter(readings: frozenset[Tags]) -> dict[Tags, Tags]:
        merged: dict[Tags, Tags] = {}
        for rest, cells in groups if len(readings) > most else ():
            if cells <= readings and cells.isdisjoint(merged):
                merged |= dict.fromkeys(cells, rest)
        return merged

    by_word: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        by_word[entry.lemma, entry.form].append(entry)
    for readings in by_word.values():
        merged = shorter(frozenset(entry.tags for entry in readings))
        yield from (entry._replace(tags=merged[entry.tags]) if entry.tags in merged else entry for entry in readings)
