"""The query language. `der tags:ADJ lemma:Haus|Hof&tags:PL` is a phrase of three words, the last with two conditions.

No text is a syntax error: whatever is not one of these marks is sought as it stands.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from fstmorph.errors import InputError
from fstmorph.search.keys import FORM, LEMMA, MORPH, PART, PHONES, TAGS, WORD, Pattern

SOUND = "sound"
FIELDS = {
    FORM: "this form, in this letter case",
    LEMMA: "any form of this lemma",
    MORPH: "words with this morph",
    PART: "compounds with this part, as written or as a lemma",
    TAGS: "words with all these features, such as 'N;DAT;PL'",
    SOUND: "words that sound like this one",
    PHONES: "words with this pronunciation",
}
MAX_QUERY_LENGTH = 1000


class Condition(NamedTuple):
    """A word meets it if one of the patterns fits. The field WORD is for a bare word."""

    field: str
    patterns: tuple[Pattern, ...]


class Query(NamedTuple):
    """A term is the conditions on one word. With `any_reading`, lemmas and tags other than a word's best count too."""

    terms: tuple[tuple[Condition, ...], ...]
    any_reading: bool = False


def parse_query(text: str, any_reading: bool = False) -> Query:
    _check_length(text)
    terms = [tuple(map(_condition, filter(None, _split(term, "&")))) for term in _split(text, r"\s")]
    return Query(tuple(filter(None, terms)), any_reading)


def either_query(text: str, options: object, any_reading: bool) -> Query:
    """From its text, or from options that are named as the fields, whichever is given."""
    conditions = {field: value for field in FIELDS if (value := getattr(options, field)) is not None}
    if bool(conditions) == bool(text):
        raise InputError("Give either a query, such as 'lemma:Haus&tags:PL', or options such as --lemma Haus.")
    return word_query(conditions, any_reading) if conditions else parse_query(text, any_reading)


def word_query(conditions: Mapping[str, str], any_reading: bool = False) -> Query:
    """For one word that meets all the conditions. No character in them is special."""
    _check_length("".join(conditions.values()))
    return Query((tuple(Condition(field, ((text.strip(),),)) for field, text in conditions.items()),), any_reading)


def _condition(text: str) -> Condition:
    field, _, value = text.partition(":")
    field, value = (field.lower(), value) if value and field.lower() in FIELDS else (WORD, text)
    patterns = [tuple(re.sub(r"(?s)\\(.)", r"\1", p) for p in _split(choice, r"\*")) for choice in _split(value, r"\|")]
    return Condition(field, tuple(patterns))


def _split(text: str, mark: str) -> list[str]:
    """At each mark that has no backslash before it. The backslashes stay."""
    cuts = [match.start() for match in re.finditer(rf"(?s)\\.|({mark})", text) if match[1]]
    return [text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def _check_length(text: str) -> None:
    if len(text) > MAX_QUERY_LENGTH:
        raise InputError(f"A query may have {MAX_QUERY_LENGTH:,} characters, and this has {len(text):,}. Shorten it.")
