"""Asks a model for all that words can be found by."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from fstmorph.core.analysis import Analysis
from fstmorph.core.formats import PHONETISER_FILE
from fstmorph.runtime.analyser import Analyser
from fstmorph.search.keys import (
    FORM,
    LEMMA,
    MORPH,
    OTHER,
    PART,
    PHONES,
    TAGS,
    WORD,
    Entries,
    as_key,
    cell_key,
    entries_of,
    packed,
)


class Described(NamedTuple):
    """A row has a word's number, form, best lemma and phones."""

    rows: list[tuple[int, str, str, str]]
    entries: Entries


def describe_words(model: Analyser, forms: list[str], first_number: int) -> Described:
    cuts, sounds = model.tools.segmenter.segment_words(forms), pronounce(model, forms)
    rows = []
    keys: dict[str, dict[str, bytearray]] = defaultdict(lambda: defaultdict(bytearray))
    for number, (form, morphs, phones) in enumerate(zip(forms, cuts, sounds, strict=True), first_number):
        readings = model.analyse(form)
        lemma = (readings and readings[0].lemma) or form
        rows.append((number, form, lemma, phones))
        texts = [(FORM, form), (WORD, form), (LEMMA, lemma), *((MORPH, morph) for morph in morphs.split())]
        texts += [(PHONES, phones)] if phones else []
        texts += ((PART, name) for name in _part_names(model, readings[0])) if readings else ()
        found = {(field, as_key(field, text)) for field, text in texts}
        for reading in readings:
            if reading.lemma == lemma:
                found.add((TAGS, cell_key(reading.tags)))
            else:
                found |= {(OTHER[LEMMA], as_key(LEMMA, reading.lemma)), (OTHER[TAGS], cell_key(reading.tags))}
        word = packed([number])
        for field, key in found:
            keys[field][key] += word
    return Described(rows, entries_of(keys))


def pronounce(model: Analyser, words: list[str]) -> list[str]:
    """Each is empty if the model has no phonetiser."""
    tools = model.tools
    return tools.phonetiser.phonetise_words(words) if tools.cascade(PHONETISER_FILE) else [""] * len(words)


def _part_names(model: Analyser, reading: Analysis) -> Iterator[str]:
    """`Häusertüren` has the parts `Häuser` and `türen`, and so also `Haus` and `Tür`."""
    for text, _, _ in reading.parts:
        yield text
        # Within a word, a noun has lost its capital.
        yield model.stem(text.capitalize() if reading.lemma[:1].isupper() else text)
