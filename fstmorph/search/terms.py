"""From the terms of a query to the words of the index that they stand for."""

import unicodedata
from collections import defaultdict
from itertools import groupby

from fstmorph.errors import InputError
from fstmorph.search.database import MAX_PHRASE_WORDS, Connection, settings, word_count
from fstmorph.search.keys import (
    LEMMA,
    OTHER,
    PHONES,
    TAGS,
    WORD,
    Pattern,
    as_key,
    cell_pattern,
    find_words,
    unpacked,
)
from fstmorph.search.loops import Matcher
from fstmorph.search.query import SOUND, Condition, Query

Term = tuple[Condition, ...]
ANY_WORD = Condition(WORD, (("", ""),))


def matcher_for(database: Connection, query: Query) -> Matcher | None:
    """None if some term stands for no word at all."""
    finder = _Finder(database, query.any_reading)
    terms = [word for term in query.terms for word in finder.without_punctuation(term)]
    if len(terms) > MAX_PHRASE_WORDS:
        raise InputError(f"A phrase may have {MAX_PHRASE_WORDS} words, and this has {len(terms)}. Shorten it.")
    places: dict[Condition, int] = defaultdict(int)
    for place, term in enumerate(terms):
        for condition in term:
            places[condition] |= 1 << place
    places.pop(ANY_WORD, None)
    words = [b"".join([finder.words(field, pattern) for pattern in patterns]) for field, patterns in places]
    if not terms or not all(words):
        return None
    matcher = Matcher(word_count(database), len(terms))
    for bits, allowed in zip(places.values(), words, strict=True):
        matcher.restrict(bits, allowed)
    return matcher


class _Finder:
    def __init__(self, database: Connection, any_reading: bool) -> None:
        self._database = database
        self._any_reading = any_reading

    def without_punctuation(self, term: Term) -> list[Term]:
        """Pasted text has marks that are no part of a word, as in `"ja,`, and marks that are, as in `usw.,`."""
        match term:
            case (Condition(field, ((text,),)),) if field == WORD:
                runs = ["".join(run) for _, run in groupby(text, _run_kind)]
            case _:
                return [term]
        words, start = [], 0
        while start < len(runs):
            end = start + 1
            if _run_kind(runs[start][0]) is None:
                ends = range(min(len(runs), start + MAX_PHRASE_WORDS), end, -1)
                end = next((e for e in ends if self.words(WORD, ("".join(runs[start:e]),))), end)
                words.append("".join(runs[start:end]))
            start = end
        return [(Condition(WORD, ((word,),)),) for word in words]

    def words(self, field: str, pattern: Pattern) -> bytes:
        if field == WORD and not pattern[1:]:
            return self._under(WORD, pattern) + self._under(LEMMA, pattern)
        if field == LEMMA:
            return self._under(LEMMA, pattern) or self._like_form(pattern)
        if field in (TAGS, SOUND) and pattern[1:]:
            raise InputError(f"{field}: takes no wildcard. Leave out the *{' or use phones:' * (field == SOUND)}.")
        if field in (SOUND, PHONES) and not settings(self._database).get("phonetiser"):
            raise InputError("This index has no sounds. Index it with a model that was built with --pronunciations.")
        if field == SOUND:
            return self._under(PHONES, (self._phones(pattern[0]),))
        return self._under(field, pattern)

    def _under(self, field: str, pattern: Pattern) -> bytes:
        key = cell_pattern(pattern[0]) if field == TAGS else tuple(as_key(field, piece) for piece in pattern)
        fields = (field, OTHER[field]) if self._any_reading and field in OTHER else (field,)
        return b"".join([find_words(self._database, name, key) for name in fields]) if key != ("",) else b""

    def _like_form(self, pattern: Pattern) -> bytes:
        """A lemma that no word has may be a form, or an old spelling. That form's lemma is meant."""
        words = () if pattern[1:] else unpacked(self._under(WORD, pattern))
        rows = {
            row for word in words for row in self._database.execute("SELECT lemma FROM words WHERE id = ?", (word,))
        }
        return b"".join([self._under(LEMMA, row) for row in rows])

    def _phones(self, word: str) -> str:
        word = word.encode(errors="replace").decode()
        if known := self._database.execute("SELECT phones FROM words WHERE form = ?", (word,)).fetchone():
            return known[0]
        from fstmorph.search.model_record import indexed_model

        return "".join(indexed_model(settings(self._database), word).phonetise(word))


def _run_kind(character: str) -> str | None:
    """Letters and digits run together, and each other character stands alone."""
    category = unicodedata.category(character)
    return None if category[0] in "LM" or category == "Nd" else character
