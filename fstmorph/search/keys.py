"""What a word can be found by. Text is made into a key in the same way for the index and for a query.

Keys are packed into a few buckets for each field. A plain key is sought in its own bucket, and one with a wildcard in
all of them, which is still only a few megabytes.
"""

import re
import struct
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from fstmorph.core.letters import composed
from fstmorph.core.tags import Tags
from fstmorph.search.database import Connection
from fstmorph.search.loops import words_under

FORM, WORD, LEMMA, TAGS, MORPH, PART, PHONES = "form", "word", "lemma", "tags", "morph", "part", "phones"
# The same for the readings of a word that have another lemma than its best.
OTHER = {LEMMA: "other lemma", TAGS: "other tags"}

LONGEST_TIDIED = 1 << 12
BUCKETS = 64
# A smaller row is added to, so that many small runs leave as few rows as one large one.
FULL_ROW_BYTES = 1 << 14

# Literal pieces, with any letters between them.
Pattern = tuple[str, ...]
# By field and bucket, as `words_under` reads them.
Entries = dict[tuple[str, int], bytes]


def tidied(text: str) -> str:
    """Without the differences that can't be seen. Putting a run of accents in order takes quadratic time."""
    return text if text.isascii() or len(text) > LONGEST_TIDIED else composed(text)


def as_key(field: str, text: str) -> str:
    if field == PHONES:
        # Phones may be typed without spaces, and then accents must not join other letters than before.
        return unicodedata.normalize("NFD", text.replace(" ", ""))
    if field in (FORM, LEMMA, OTHER[LEMMA]):
        return tidied(text)
    # A sigma's lower case depends on what follows it, which a pattern does not know.
    return tidied(text).lower().replace("ς", "σ")


@lru_cache(maxsize=1 << 14)
def cell_key(tags: Tags) -> str:
    """A participle, `V.PTCP`, is also a `V`."""
    features = _features(";".join(tags))
    return "".join(f";{feature};" for feature in sorted(features | {name.partition(".")[0] for name in features}))


def cell_pattern(tags: str) -> Pattern:
    """Fits the key of each cell that has all these features."""
    features = [f";{feature};" for feature in sorted(_features(tags))]
    return ("", *features, "") if features else ("",)


def _features(tags: str) -> set[str]:
    """Other people's transducers write `+Pl` or `<pl>`."""
    return {feature for text in re.split("[;,]", tags.upper()) if (feature := text.strip(" +<>[]"))}


def find_words(database: Connection, field: str, pattern: Pattern) -> bytes:
    """The numbers of the words that have a fitting key, four bytes each."""
    pieces = tuple(piece.encode(errors="replace") for piece in pattern)
    buckets = (0, BUCKETS) if pieces[1:] else (_bucket(pieces[0]),) * 2
    rows = database.execute("SELECT entries FROM keys WHERE field = ? AND bucket BETWEEN ? AND ?", (field, *buckets))
    return b"".join([words_under(entries, pieces) for (entries,) in rows])


def packed(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def unpacked(words: bytes) -> Iterator[int]:
    return (word for (word,) in struct.iter_unpack("<I", words))


def entries_of(field: str, words_by_key: Iterable[tuple[str, Sequence[int]]]) -> Entries:
    """A key may come more than once."""
    buckets: list[list[bytes]] = [[] for _ in range(BUCKETS)]
    for text, words in words_by_key:
        key = text.encode()
        buckets[_bucket(key)] += struct.pack("<II", len(key), 4 * len(words)), key, packed(words)
    return {(field, bucket): b"".join(pieces) for bucket, pieces in enumerate(buckets) if pieces}


def store_entries(database: Connection, entries: Entries) -> None:
    for bucket, added in entries.items():
        row, earlier = database.execute(
            "SELECT id, entries FROM keys WHERE field = ? AND bucket = ? AND length(entries) < ?",
            (*bucket, FULL_ROW_BYTES),
        ).fetchone() or (None, b"")
        database.execute("REPLACE INTO keys VALUES (?, ?, ?, ?)", (row, *bucket, earlier + added))


def _bucket(key: bytes) -> int:
    return zlib.crc32(key) % BUCKETS
