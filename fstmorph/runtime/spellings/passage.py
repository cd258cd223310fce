"""Lets the words before a contested spelling choose among the modern words that it has stood for."""

from math import log

from fstmorph.core.antecedents import feature_slots, is_antecedent, word_hashes
from fstmorph.core.spellings import SpellingModel, cased_like, spelling_key


class Passage:
    """Words in the order of one text, which may come in batches.

    A list of distinct words has no context, so the words before count only once a contested spelling has come twice.
    """

    def __init__(self, model: SpellingModel) -> None:
        self._rivals = model.rivals, model.capitalised_rivals
        self._weights = memoryview(model.antecedent_weights).cast("f")
        self._earlier = self._last = ""
        self._met: set[str] = set()
        self._is_text = False

    def revised(self, words: list[str], moderns: list[str]) -> list[str]:
        """`moderns` are the answers for each word alone."""
        return list(map(self._next, words, moderns)) if self._weights else moderns

    def _next(self, word: str, modern: str) -> str:
        if rivals := self._rivals[word[:1].isupper()].get(spelling_key(word)):
            self._is_text = self._is_text or word in self._met
            if self._is_text:
                modern = cased_like(word, self._likeliest(rivals))
            else:
                self._met.add(word)
        if not word:
            self._earlier = self._last = ""
        elif is_antecedent(modern):
            self._earlier, self._last = self._last, modern
        return modern

    def _likeliest(self, rivals: dict[str, float]) -> str:
        before = word_hashes(spelling_key(self._earlier))[0], *word_hashes(spelling_key(self._last))
        weight = self._weights.__getitem__
        return max(
            rivals, key=lambda rival: log(rivals[rival]) + sum(map(weight, feature_slots(*before, *word_hashes(rival))))
        )
