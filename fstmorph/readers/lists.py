"""Lists with a word a row: `lemma⇥part of speech` and `word⇥count`. The second column is optional."""

import unicodedata
from collections import Counter
from typing import NamedTuple

from fstmorph.core.tags import Tags, parse_tags
from fstmorph.readers.files import FileOrPath, as_file


class Lemma(NamedTuple):
    """A word whose table is to be predicted. `tags` may be empty, or hold more than the part of speech: N;FEM."""

    text: str
    tags: Tags

    @property
    def pos(self) -> str:
        return self.tags[0].partition(".")[0] if self.tags else ""


def _rows(source: FileOrPath) -> list[list[str]]:
    text = unicodedata.normalize("NFC", "".join(as_file(source).pieces()))
    return [[*map(str.strip, line.split("\t")), ""] for line in text.split("\n") if line.strip()]


def read_lemmas(source: FileOrPath) -> list[Lemma]:
    return list(dict.fromkeys(Lemma(row[0], parse_tags(row[1].upper())) for row in _rows(source)))


def read_words(source: FileOrPath) -> Counter[str]:
    counts: Counter[str] = Counter()
    for row in _rows(source):
        counts[row[0]] += int(row[1] or 1)
    return counts
