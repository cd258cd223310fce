"""The ways to read each grapheme, as records for the search: first the units that were learned, then the distances."""

from collections import Counter
from struct import Struct
from unicodedata import is_normalized
from zlib import crc32

from fstmorph.core.distances import Distances
from fstmorph.core.spellings import DEAREST_CHOICE, LONGEST_UNIT, LONGEST_WORD, SpellingModel, Unit, graphemes
from fstmorph.runtime.transducer import Transducer

# As in matcher.pxd.
CHOICE, GRAPHEME = Struct(f"<4I{LONGEST_UNIT}I3f"), Struct("<6I")
NO_UNIT = 0xFFFFFFFF
MAX_TABLE_BYTES = 1 << 24
SAMPLED_ARCS = 1 << 14
RAREST_LETTER = 2e-4


class Choices:
    """In `table`, a learned unit stands under its number. Each grapheme's own choices follow when it is first met."""

    def __init__(self, model: SpellingModel, distances: Distances) -> None:
        self._model, self._distances = model, distances
        self._numbers: dict[str, list[int]] = {}
        for number, unit in enumerate(model.units, 1):
            self._numbers.setdefault(unit.old, []).append(number)
        learned = (_record(number, unit) for number, unit in enumerate(model.units, 1))
        self._learned = b"".join([bytes(CHOICE.size), *learned])
        self.table = self._learned
        self._graphemes: dict[str, bytes] = {}

    def encode(self, words: list[str]) -> list[bytes]:
        """Each word's graphemes, or none if it is too long. They point into `table` until the next call."""
        if len(self.table) > MAX_TABLE_BYTES:
            self.table, self._graphemes = self._learned, {}
        known = self._graphemes
        split = [graphemes(word) if len(word) <= LONGEST_WORD else [] for word in words]
        added = bytearray()
        for grapheme in set().union(*split) - known.keys():
            known[grapheme] = self._add(grapheme, added)
        if added:
            self.table += added
        return [b"".join(map(known.__getitem__, word)) if all(map(known.__getitem__, word)) else b"" for word in split]

    def _add(self, grapheme: str, added: bytearray) -> bytes:
        """Add the choices that were not learned, cheapest first."""
        if len(grapheme) > LONGEST_UNIT:
            return b""
        numbers = self._numbers.get(grapheme, [])
        learned = {self._model.units[number - 1].modern: number for number in numbers}
        novelty = self._model.novelty
        # The more often the grapheme was seen, the less likely is something new of it.
        surprise = max((self._model.units[number - 1].modern_cost for number in numbers), default=0)
        first = (len(self.table) + len(added)) // CHOICE.size
        copy = learned.get(grapheme, 0)
        for modern, cost in sorted(self._distances.readings(grapheme).items(), key=lambda item: item[::-1]):
            is_tried = modern == grapheme or surprise + cost <= DEAREST_CHOICE
            if is_tried and modern not in learned and len(modern) <= LONGEST_UNIT:
                if modern == grapheme:
                    copy = (len(self.table) + len(added)) // CHOICE.size
                added += _record(NO_UNIT, Unit(grapheme, modern, novelty + cost, surprise + cost, novelty + cost))
        end = (len(self.table) + len(added)) // CHOICE.size
        return GRAPHEME.pack(_key(grapheme), min(numbers, default=0), max(numbers, default=-1) + 1, first, end, copy)


def alphabet_of(lexicon: Transducer | None, model: SpellingModel) -> frozenset[str]:
    """The letters of modern words, in lower case. A marked letter that only a few loans have is none of them."""
    if not lexicon:
        return frozenset(model.alphabet)
    layout = lexicon.layout
    stride = layout.transition_size // 2 * (layout.transition_count // SAMPLED_ARCS | 1)
    with memoryview(layout.data)[layout.transitions_start : layout.end].cast("H") as shorts:
        reads = Counter(shorts[::stride].tolist())
    letters = (
        name.lower()
        for number, name in enumerate(lexicon.names)
        if name.isalpha() and (is_normalized("NFKD", name) or reads[number] > RAREST_LETTER * reads.total())
    )
    return frozenset(letter for letter in letters if len(letter) == 1).union(model.alphabet)


def _record(number: int, unit: Unit) -> bytes:
    old, modern, *costs = unit
    letters = map(ord, modern.ljust(LONGEST_UNIT, "\0"))
    return CHOICE.pack(_key(f"{old}\t{modern}"), number, old == modern, len(modern), *letters, *costs)


def _key(text: str) -> int:
    """The same in every model, unlike a unit's number."""
    return crc32(text.encode("utf-8", "surrogatepass"))
