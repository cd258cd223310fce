"""What the two words before an old spelling say of its modern one: after `sah`, `in` is more likely `ihn`.

Each feature pairs something of those words with the rival or its ending, and is hashed to a slot among the weights.
"""

from typing import Any
from zlib import crc32

SLOTS = 1 << 18
ENDING = 2

# A hash, or a NumPy array of them.
Hashes = Any


def is_antecedent(modern: str) -> bool:
    """Punctuation is passed over, since some texts have it and others don't."""
    return any(map(str.isalnum, modern))


def word_hashes(word: str) -> tuple[int, int]:
    """Of the word, and of its ending."""
    return crc32(word.encode("utf-8", "surrogatepass")), crc32(word[-ENDING:].encode("utf-8", "surrogatepass"))


def feature_slots(earlier: Hashes, last: Hashes, last_ending: Hashes, rival: Hashes, ending: Hashes) -> list[Hashes]:
    of_rival = 3 * last + rival, 5 * last + 7 * earlier + rival, 11 * earlier + rival
    of_ending = 13 * last + ending, 17 * last_ending + ending
    return [feature % SLOTS for feature in of_rival + of_ending]
