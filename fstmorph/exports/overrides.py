"""A dictionary for the stemmer-override filter of Lucene, Solr and Elasticsearch: `häusern` to `haus`.

The filter also protects each word that it finds from later stemmers. So a lemma needs a row too, or a query for
`haus` would be stemmed further and miss the documents with `Häusern`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from fstmorph.compiler.paths import all_words
from fstmorph.exports.tiers import listed_words
from fstmorph.progress import counted
from fstmorph.runtime.analyser import Analyser

# What stands between a word and its stem. Solr reads its file with Lucene's own factory.
SEPARATORS = {"lucene": "\t", "solr": "\t", "elasticsearch": " => "}
# No tokeniser gives a word with a space. The others have a meaning in one of the formats, and no way to be escaped.
_UNFIT_WORD = re.compile(r"^[#\ufeff]|[\s\0-\x1f,\\]|=>")
_UNFIT_STEM = re.compile(r"[\0-\x1f,\\]|=>")
_BATCH = 50_000


def listed_forms(model: Analyser, with_capitals: bool) -> set[str]:
    forms = {entry.form for entries in all_words(listed_words(model)) for entry in entries}
    return forms | {form[0].title() + form[1:] for form in forms} if with_capitals else forms


def with_hyphen_parts(counts: Mapping[str, int]) -> Counter[str]:
    """Lucene's standard tokeniser splits `Open-Source-Projekten`, and others keep it whole."""
    words = Counter(counts)
    for word, count in counts.items():
        for part in filter(None, word.split("-")) if "-" in word else ():
            words[part] += count
    return words


def overrides(model: Analyser, forms: set[str], counts: Mapping[str, int], keep_case: bool) -> dict[str, str]:
    """Each word's stem. Of spellings that differ in case alone, the commonest or else the likeliest decides."""
    fold = str if keep_case else _lower_case
    words = sorted(word for word in forms.union(counts) if not _UNFIT_WORD.search(word))
    ranks: dict[str, tuple[int, float]] = {}
    stems: dict[str, str] = {}
    for start in counted(range(0, len(words), _BATCH), "Stemming"):
        batch = words[start : start + _BATCH]
        answers = model.tools.lookup.best_lemmas([word.encode() for word in batch])
        for word, (lemma, weight, _) in zip(batch, answers, strict=True):
            key, rank = fold(word), (-counts.get(word, 0), weight)
            if key not in ranks or rank < ranks[key]:
                ranks[key], stems[key] = rank, fold(lemma.decode())
    themselves = {stem: stem for stem in stems.values() if not _UNFIT_WORD.search(stem)}
    return themselves | {word: stem for word, stem in stems.items() if not _UNFIT_STEM.search(stem)}


def override_rows(stems: Mapping[str, str], engine: str) -> Iterator[str]:
    return (f"{word}{SEPARATORS[engine]}{stems[word]}\n" for word in sorted(stems))


def _lower_case(word: str) -> str:
    """As Lucene's filter does it, each letter on its own: it knows no final sigma, and adds no dot to an i."""
    return word.replace("Σ", "σ").replace("İ", "i").lower()
