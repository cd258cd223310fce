"""Cuts running text into sentences, and sentences into words and marks."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from fstmorph.integrations.memo import Memo
from fstmorph.runtime.analyser import Analyser

# Text without stops, such as a word list, is cut at a space.
LONGEST_SENTENCE = 5000
STOPS = ".!?…।؟。！？"

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
# A stop, with any closing quotes and brackets, and the start of what follows. East Asian stops need no space.
_END = re.compile(r"""(?:[.!?…।؟]["'’”“‘«»‹›)\]]{0,4}(?= \S)|[。！？][」』”）]{0,4}(?=[^。！？」』”）]))""")
# A mark is a token, and so is a run of one mark, such as `...`.
_MARKS = re.compile(r"(?s) |(.)\1*")


def tokens(model: Analyser, stretches: list[str]) -> list[list[str]]:
    """The words and marks that spell each of these stretches without spaces."""
    text = " ".join([stretch for stretch in stretches if not stretch.isalpha()])
    found: list[str] = []
    position = 0
    for start, end, word, _ in [*model.tokens(text), (len(text), 0, "", "")]:
        if start > position:
            found += [match[0] for match in _MARKS.finditer(text, position, start)]
        found.append(word)
        position = end
    found[-1] = " "
    rest = iter(found)
    return [[stretch] if stretch.isalpha() else list(iter(rest.__next__, " ")) for stretch in stretches]


def sentences(model: Analyser, pieces: Iterable[str]) -> Iterator[list[str]]:
    """The sentences that each piece completes, with single spaces. Where the pieces were cut makes no difference."""
    is_end = Memo(partial(_ends_in_stop, model))
    held = ""
    for piece in pieces:
        *paragraphs, last = _PARAGRAPH_BREAK.split(held + piece)
        found = [sentence for paragraph in paragraphs for sentence in _split(paragraph, is_end)]
        rest = _split(last, is_end)
        space = last[len(last.rstrip()) :]
        held = "".join(rest[-1:]) + ("\n" if "\n" in space else space[:1])
        yield found + rest[:-1]
    yield _split(held, is_end)


def _split(paragraph: str, is_end: Memo[str, bool]) -> list[str]:
    text = " ".join(paragraph.split())
    found = []
    start = 0
    for end in [*(match.end() for match in _END.finditer(text)), len(text)]:
        while end - start > LONGEST_SENTENCE:
            space = text.rfind(" ", start + 1, start + LONGEST_SENTENCE)
            cut = space if space > 0 else start + LONGEST_SENTENCE
            found.append(text[start:cut])
            start = cut + (text[cut] == " ")
        stretch = text[max(text.rfind(" ", start, end) + 1, start) : end]
        if start < end and (end == len(text) or (not text[end : end + 2].lstrip()[0].islower() and is_end[stretch])):
            found.append(text[start:end])
            start = end + text.startswith(" ", end)
    return found


def _ends_in_stop(model: Analyser, stretch: str) -> bool:
    """The dot of an abbreviation or an ordinal belongs to its word, and a single capital is an initial."""
    words = model.tokens(stretch)
    if not words:
        return True
    rest = stretch[words[-1].end :]
    is_initial = rest == "." and len(words[-1].word) == 1 and words[-1].word.isupper()
    return not is_initial and any(mark in STOPS for mark in rest)
