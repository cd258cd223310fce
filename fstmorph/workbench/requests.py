"""The parameters of each call of the API, with their limits."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from fstmorph.search.corpus import DEFAULT_WIDTH

MAX_TEXT_LENGTH = 100_000
MAX_PAGE = 1000

Word = Annotated[str, Meta(max_length=1000)]
Count = Annotated[int, Meta(ge=0, lt=1 << 62)]


class Nothing(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Page(Nothing, kw_only=True):
    skip: Count = 0
    limit: Annotated[int, Meta(ge=0, le=MAX_PAGE)] = 50


class Text(Nothing):
    text: str


class OneWord(Nothing):
    word: Word


class Lemma(Nothing):
    lemma: Word


class PartOfSpeech(Nothing):
    pos: Word


class Rules(Page):
    pos: Word = ""
    lemma: Word = ""


class Signatures(Page):
    text: Word = ""


class Search(Page):
    q: str = ""
    form: str | None = None
    lemma: str | None = None
    morph: str | None = None
    part: str | None = None
    tags: str | None = None
    sound: str | None = None
    phones: str | None = None
    any_reading: bool = False
    by: Literal["", "form", "lemma", "file"] = ""
    width: Count = DEFAULT_WIDTH


class GoldWords(Nothing):
    text: Word = ""
    state: Literal["all", "open", "done", "accepted", "corrected"] = "all"
    least: Count = 0
    order: Literal["frequency", "alphabet", "ending", "random"] = "frequency"
    after: Word | None = None
    limit: Annotated[int, Meta(ge=0, le=MAX_PAGE)] = 50


class GoldEdit(Nothing):
    """`seen` is the word's `line` as the editor last had it. With no `segments`, the word's row is removed."""

    word: Word
    segments: str | None
    seen: str = ""
    lemma: str = ""
    tags: str = ""
    pronunciation: str = ""
