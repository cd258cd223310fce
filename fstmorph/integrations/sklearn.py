"""Lemmas as the features of scikit-learn's vectorisers, which this module does not need to import.

>>> TfidfVectorizer(analyzer=LemmaAnalyser("de", ngram_range=(1, 2)))
"""

import re
from collections.abc import Iterable

from fstmorph.integrations.models import Model, opened

# scikit-learn's default `token_pattern`, without the tests for word boundaries that change nothing.
_TOKEN = re.compile(r"\w\w+")


class LemmaAnalyser:
    """A document's lemmas in lower case.

    A vectoriser ignores its own `stop_words` and `ngram_range` once it has an analyser, so they are given here. Stop
    words may be in any form: `ist` stops `sein`, and so `war`.
    """

    def __init__(self, model: Model, stop_words: Iterable[str] = (), ngram_range: tuple[int, int] = (1, 1)) -> None:
        if isinstance(stop_words, str):
            raise TypeError("stop_words takes a list of words, and not the name of one.")
        if not 1 <= ngram_range[0] <= ngram_range[1]:
            raise ValueError(f"ngram_range is (least, most), counted from 1, and not {ngram_range}.")
        self.model = opened(model)
        self.ngram_range = ngram_range
        self.stop_words = frozenset(lemma.lower() for lemma in self.model.stem_words(stop_words))

    def __repr__(self) -> str:
        return f"LemmaAnalyser({str(self.model.path)!r}, ngram_range={self.ngram_range})"

    def __call__(self, document: str) -> list[str]:
        lemmas = _TOKEN.findall(self.model.stem_text(document).lower())
        if self.stop_words:
            lemmas = [lemma for lemma in lemmas if lemma not in self.stop_words]
        least, most = self.ngram_range
        if most == 1:
            return lemmas
        return [" ".join(lemmas[i : i + n]) for n in range(least, most + 1) for i in range(len(lemmas) - n + 1)]
