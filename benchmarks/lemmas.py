"""Lemma accuracy on the content words of treebanks: word by word, with no context, ignoring case.

    python benchmarks/lemmas.py DATA

DATA has treebanks/de_*.conllu and treebanks/en_*.conllu. Prints a Markdown table.
"""

import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import simplemma
from HanTa.HanoverTagger import HanoverTagger

import fstmorph

CONTENT = {"NOUN", "VERB", "ADJ", "AUX", "ADV"}
HANTA_MODELS = {"de": "morphmodel_ger.pgz", "en": "morphmodel_en.pgz"}


def content_words(path: Path) -> list[tuple[str, list[str]]]:
    """Each word with its right lemmas, in lower case."""
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    words = [row for row in rows if len(row) == 10 and row[0].isdigit() and row[2] != "_"]
    return [(row[1], row[2].lower().split("|")) for row in words if row[1].isalpha() and row[3] in CONTENT]


def lemmatisers(code: str) -> list[Callable[[str], str]]:
    tagger = HanoverTagger(HANTA_MODELS[code])
    return [fstmorph.load(code).stem, partial(simplemma.lemmatize, lang=code), cache(lambda w: tagger.analyze(w)[0])]


def main() -> None:
    print("| treebank | words | fstmorph | simplemma | HanTa |\n|---|--:|--:|--:|--:|")
    for path in sorted(Path(sys.argv[1], "treebanks").glob("*.conllu")):
        words = content_words(path)
        hits = [sum(lemma(word).lower() in right for word, right in words) for lemma in lemmatisers(path.name[:2])]
        print(f"| {path.stem} | {len(words):,} |", *(f"{100 * count / len(words):.2f} |" for count in hits))


if __name__ == "__main__":
    main()
