"""What a build has learned from old spellings, and the file that holds it."""

import json
import re
import struct
from collections.abc import Mapping, Sequence
from typing import BinaryIO, NamedTuple
from zlib import crc32

from fstmorph.core.antecedents import SLOTS
from fstmorph.core.letters import composed
from fstmorph.errors import ModelError, too_new

VERSION = 1
LONGEST_WORD = 48
LONGEST_UNIT = 4
FEATURE_COUNT = 1 << 16
# A unit that costs more before the next two graphemes is not tried.
DEAREST_CHOICE = 9.0

# The blocks of combining marks that all alphabets share.
_MARKS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"
_GRAPHEME = re.compile(rf"(?s)((.)(?:\2(?![{_MARKS}]))?[{_MARKS}]*)")


def graphemes(word: str) -> list[str]:
    """Each letter with its marks. A doubled letter is one grapheme."""
    return [grapheme for grapheme, _ in _GRAPHEME.findall(word)]


def spelling_key(word: str) -> str:
    """The word as the model knows it."""
    return composed(word.lower())


def cased_like(word: str, modern: str) -> str:
    if modern == word.lower():
        return word
    if word.isupper() and sum(map(str.isalpha, word)) > 1:
        return modern.upper()
    return modern[:1].title() + modern[1:] if word[:1].isupper() else modern


class Unit(NamedTuple):
    """A grapheme and what it became, with the costs of each given the other, and of the two together."""

    old: str
    modern: str
    old_cost: float
    modern_cost: float
    cost: float


class Automaton(NamedTuple):
    """Records as in runtime/spellings/ngrams.pxd."""

    states: bytes
    arcs: bytes


NOTHING = Automaton(bytes(36), b"")


class Automata(NamedTuple):
    """N-grams of units from the left, from the right and before two graphemes; and the trie of the targets."""

    forward: Automaton = NOTHING
    backward: Automaton = NOTHING
    foresight: Automaton = NOTHING
    targets: Automaton = NOTHING


class SpellingModel(NamedTuple):
    """As it is made with no arguments, it has seen no spellings and goes by distances alone."""

    # Sorted, and numbered from 1. Any other unit costs its distance and the novelty.
    units: Sequence[Unit] = ()
    novelty: float = 0.0
    # The letters of the targets, which are the modern words of the pairs.
    alphabet: str = ""
    uses_lexicon: bool = True
    # How far behind the best a path of the search may be.
    width: float = 6.0
    # Of the clues in runtime/spellings/matcher.pxd. The candidate with the lowest sum wins.
    weights: Mapping[str, float] = {
        "forward": 0.35,
        "backward": 0.35,
        "weight": 0.3,
        "is_compound": 2.0,
        "is_same_and_listed": 1.5,
    }
    # The modern spelling of each old one that was seen, and where it is another after a capital.
    answers: Mapping[str, str] = {}
    capitalised_answers: Mapping[str, str] = {}
    # The votes for each modern word of a spelling that has stood for several, and weights as in core/antecedents.py.
    rivals: Mapping[str, dict[str, float]] = {}
    capitalised_rivals: Mapping[str, dict[str, float]] = {}
    antecedent_weights: bytes = b""
    automata: Automata = Automata()
    feature_weights: bytes = bytes(4 * FEATURE_COUNT)
    # The pairs in their order, as compressed JSON, for a build that extends this one.
    pairs: bytes = b""


_OTHER_BLOCKS = "antecedent_weights", "feature_weights", "pairs"


def dumps(model: SpellingModel) -> bytes:
    """A line with the version and the next line's checksum, a line of JSON, and the blocks that this describes."""
    blocks = [block for automaton in model.automata for block in automaton]
    blocks += [getattr(model, name) for name in _OTHER_BLOCKS]
    fields = {name: value for name, value in model._asdict().items() if not isinstance(value, bytes | Automata)}
    fields["blocks"] = [(len(block), crc32(block)) for block in blocks]
    header = json.dumps(fields, ensure_ascii=False).encode() + b"\n"
    return b"".join([b"fstmorph-spellings %d %d\n" % (VERSION, crc32(header)), header, *blocks])


def load(file: BinaryIO, name: str) -> SpellingModel:
    match = re.fullmatch(rb"fstmorph-spellings (\d+) (\d+)\n", file.readline(64))
    if match and int(match[1]) > VERSION:
        raise ModelError(too_new(name, int(match[1]), VERSION))
    try:
        fields = json.loads(_checked(file.readline(), int(match[2]) if match else -1))
        blocks = [_checked(file.read(size), crc) for size, crc in fields.pop("blocks")]
        fields |= {name: blocks.pop() for name in reversed(_OTHER_BLOCKS)}
        fields["units"] = [Unit(*unit) for unit in fields["units"]]
        model = SpellingModel(**fields, automata=Automata(*map(Automaton, blocks[::2], blocks[1::2])))
        _check_fields(model)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, struct.error):
        raise ModelError(f"{name} is damaged. Build it again.") from None
    return model


def _checked(data: bytes, checksum: int) -> bytes:
    if crc32(data) != checksum:
        raise ValueError("wrong checksum")
    return data


def _check_fields(model: SpellingModel) -> None:
    """Joining fails on what is no text, and packing on what is no number or too large."""
    rivals = [
        rival for case in (model.rivals, model.capitalised_rivals) for of in case.values() for rival in of.items()
    ]
    "".join([*model.answers.values(), *model.capitalised_answers.values(), *dict(rivals)]).encode()
    if not all(votes > 0 for _, votes in rivals) or len(model.antecedent_weights) not in (0, 4 * SLOTS):
        raise ValueError("no such rivals")
    letters = "".join([model.alphabet, *(unit.old + unit.modern for unit in model.units)]).encode()
    costs = [model.novelty, model.width, *model.weights.values(), *(cost for unit in model.units for cost in unit[2:])]
    struct.pack(f"<{len(costs)}f", *costs)
    if b"\n" in letters or any(len(unit.modern) > LONGEST_UNIT for unit in model.units):
        raise ValueError("no such unit")
