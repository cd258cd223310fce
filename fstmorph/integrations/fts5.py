"""A tokenizer for SQLite's FTS5, through APSW: a search for `Haus` finds `Häusern` and `Bahnhäuser`.

A word is indexed at one position under its lemma, its spelling and the lemmas of its parts, all in lower case. A
query asks for the lemma or the spelling, and so a compound does not find its parts.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from fstmorph.core.tiers import LISTED
from fstmorph.errors import InputError
from fstmorph.integrations.extras import importing
from fstmorph.integrations.memo import BatchMemo, Memo
from fstmorph.integrations.models import Model, opened
from fstmorph.runtime.analyser import Analyser
from fstmorph.runtime.batch import normalised

with importing("apsw", "fts5"):
    import apsw

# Start and end in bytes, and the terms.
Token = tuple[int, int, tuple[str, ...]]
Terms = Callable[[str, str], tuple[str, ...]]

_AS_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)
_PIECE = re.compile(r"[^\W_]{2,}")


def register(connection: apsw.Connection, model: Model, name: str = "fstmorph") -> None:
    """Let this connection use `tokenize = 'fstmorph'`, or `'fstmorph parts 0'` to leave compounds whole."""
    connection.register_fts5_tokenizer(name, partial(_tokenizer, opened(model)))


def _tokenizer(model: Analyser, connection: apsw.Connection, arguments: list[str]) -> Callable:
    if arguments not in ([], ["parts", "0"], ["parts", "1"]):
        raise InputError(f"The tokenizer takes `parts 0` or `parts 1`, and not `{' '.join(arguments)}`.")
    whole = BatchMemo(partial(_tokens, model, _spelling_and_lemma))
    indexed = whole if "0" in arguments else BatchMemo(partial(_tokens, model, _Terms(model).with_parts))

    def tokenize(text: bytes, flags: int, locale: str | None) -> list[tuple]:
        stretches = text.translate(_AS_SPACES).split(b" ")
        found = []
        offset = 0
        memo = whole if flags & apsw.FTS5_TOKENIZE_QUERY else indexed
        for length, tokens in memo.each(stretches):
            for start, end, terms in tokens:
                found.append((offset + start, offset + end) + terms)  # noqa: RUF005 (unpacking is slower)
            offset += length
        if flags & apsw.FTS5_TOKENIZE_PREFIX and found:
            # The start of a word has no lemma.
            found[-1] = found[-1][:3]
        return found

    return tokenize


def _tokens(model: Analyser, terms: Terms, stretches: list[bytes]) -> Iterator[tuple[int, tuple[Token, ...]]]:
    """The length of each stretch with its space, and its words."""
    stemmer = model.tools.stemmer
    # This looks all new words up together, and the tokeniser then finds them in its cache.
    stemmer.stem_bytes(b" ".join(stretches))
    for stretch in stretches:
        found = []
        end = 0
        for _, _, word, lemma in stemmer.tokens(stretch):
            # Only marks lie between two words, so the first match is the word.
            start = stretch.index(spelled := word.encode(errors="surrogateescape"), end)
            end = start + len(spelled)
            # A word in another encoding can't be a term.
            if word.isprintable() or word == spelled.decode(errors="replace"):
                found.append((start, end, terms(word, lemma)))
        yield len(stretch) + 1, tuple(found)


def _spelling_and_lemma(word: str, lemma: str) -> tuple[str, ...]:
    spelling, lemma = (word if word.isascii() else normalised(word)).lower(), lemma.lower()
    return (spelling,) if spelling == lemma else (spelling, lemma)


class _Terms:
    def __init__(self, model: Analyser) -> None:
        self._model = model
        self._parts = Memo(self._lemmas_of_parts)

    def with_parts(self, word: str, lemma: str) -> tuple[str, ...]:
        terms = _spelling_and_lemma(word, lemma)
        parts = self._parts[word]
        return tuple(dict.fromkeys(terms + parts)) if parts else terms

    def _lemmas_of_parts(self, word: str) -> tuple[str, ...]:
        """For `Straßenbahnlinien`: `straße`, `bahn`, `linie`, and also `straßenbahn` and `bahnlinie` if listed."""
        word = normalised(word)
        if not word.isalpha() and (pieces := _PIECE.findall(word)) != [word]:
            return tuple(term for piece in pieces for term in self.with_parts(piece, self._model.stem(piece)))
        analyses = self._model.analyse(word)
        if not analyses or not analyses[0].parts:
            return ()
        lemma, parts = analyses[0].lemma, analyses[0].parts
        # A part reads as the whole does: `spiel` is a noun in `Ballspiel`.
        case = str.capitalize if lemma[:1].isupper() else str.lower
        lemmas = self._model.stem_words([case(part.text) for part in parts])
        for first, last in combinations(parts, 2) if len(parts) > 2 else ():
            inner = self._model.analyse(case(word[first.start : last.end]))
            lemmas += [analysis.lemma for analysis in inner[:1] if analysis.tier == LISTED.name]
        return tuple(map(str.lower, lemmas))
