"""Times each adapter beside simplemma in the same place of the same pipeline, and beside what else it replaces.

    python benchmarks/adapters.py DATA [WORDS]

The text is the first WORDS words (300,000) of DATA/text/de-drama.txt.gz. Times are the CPU seconds of the lemmatising
step alone. Each job runs in a new process: a first pass with empty caches, which leaves out loading, and a second
over the same text. Prints a Markdown table, and another for `--jobs`.
"""

import gc
import gzip
import multiprocessing
import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any

import apsw
import apsw.fts5
import nltk.stem
import simplemma
import spacy
import Stemmer
from sklearn.feature_extraction.text import CountVectorizer

import fstmorph
from fstmorph.integrations import fts5, stemmers
from fstmorph.integrations.conllu import FORM, LEMMA, Filler
from fstmorph.integrations.running_text import Conllu
from fstmorph.integrations.sklearn import LemmaAnalyser
from fstmorph.integrations.spacy import Lemmatiser
from fstmorph.runtime.streams import Lines

FSTMORPH = str(Path(sys.executable).with_name("fstmorph"))
WORDS_IN_DOCUMENT = 200
WORD = re.compile(r"\w+")

# Loads a lemmatiser, and gives the step that takes one item.
Maker = Callable[[], Callable[[Any], object]]


def simple() -> Callable[[str, str], str]:
    """Its class is quicker than its function."""
    lemmatize = simplemma.Lemmatizer().lemmatize
    lemmatize("Häuser", "de")
    return lemmatize


def simple_words() -> Callable:
    lemmatize = simple()
    return lambda words: [lemmatize(word, "de") for word in words]


def word_by_word(stem: Callable[[str], str]) -> Callable:
    return lambda words: [stem(word) for word in words]


def simple_sklearn() -> Callable:
    lemmatize, split = simple(), CountVectorizer().build_tokenizer()
    return lambda text: [lemmatize(word, "de").lower() for word in split(text)]


def simple_spacy() -> Callable:
    lemmatize = simple()

    def component(doc: spacy.tokens.Doc) -> None:
        for token in doc:
            token.lemma_ = lemmatize(token.text, "de")

    return component


def simple_conllu() -> Callable:
    lemmatize = simple()

    def fill(lines: Lines) -> bytes:
        rows = [line.split("\t") for line in lines.text.split("\n")]
        for row in rows:
            if len(row) == 10 and row[0].isdecimal():
                row[LEMMA] = lemmatize(row[FORM], "de")
        return "\n".join(map("\t".join, rows)).encode()

    return fill


def tokenizer(name: str, *arguments: str) -> Callable:
    connection = apsw.Connection(":memory:")
    if name == "simplemma":
        lemmatize = simple()

        def tokenize(text: str, *_: object) -> list:
            return [(*match.span(), lemmatize(match[0], "de").lower()) for match in WORD.finditer(text)]

        connection.register_fts5_tokenizer(name, apsw.fts5.StringTokenizer(lambda *_: tokenize))
    else:
        fts5.register(connection, "de")
    step = connection.fts5_tokenizer(name, list(arguments))
    return lambda text: step(text.encode(), apsw.FTS5_TOKENIZE_DOCUMENT, None)


def measured(make: Maker, passes: list[list]) -> list[float]:
    """The seconds for loading, for the first pass and for the second."""
    receiver, sender = multiprocessing.Pipe(False)

    def run() -> None:
        clock = [time.process_time()]
        step = make()
        for items in passes:
            clock.append(time.process_time())
            for item in items:
                step(item)
        sender.send([end - start for start, end in pairwise([*clock, time.process_time()])])

    gc.freeze()
    with closing(sender):
        process = multiprocessing.get_context("fork").Process(target=run)
        process.start()
    process.join()
    return receiver.recv()


def tagged(texts: list[str]) -> list[Lines]:
    """CoNLL-U with FORM and UPOS, in pieces as large as the command reads."""
    writer = Conllu(fstmorph.load("de"), False)
    pieces = (writer.write([*enumerate(texts[n : n + 40])]).decode() for n in range(0, len(texts), 40))
    return [Lines(re.sub(r"(?m)^(\d+\t.*?\t).*?\t(.*?)\t.*?\t.*?\t", r"\1_\t\2\t_\t_\t", s), "", 1) for s in pieces]


def time_jobs(text: str) -> None:
    print("\n| command | wall seconds | with `--jobs` |\n|---|--:|--:|")
    for command in "stem", "count", "analyse --format conllu", "analyse --format cg3":
        seconds = []
        for jobs in "1", "all":
            start = time.perf_counter()
            arguments = [FSTMORPH, *command.split(), "de", "--jobs", jobs]
            subprocess.run(arguments, input=text.encode(), stdout=subprocess.DEVNULL, check=True)
            seconds.append(time.perf_counter() - start)
        print(f"| `{command}` |", *(f"{taken:.2f} |" for taken in seconds), flush=True)


def main() -> None:
    size = int(sys.argv[2]) if sys.argv[2:] else 300_000
    with gzip.open(Path(sys.argv[1], "text/de-drama.txt.gz"), "rt", encoding="utf-8") as file:
        stretches = file.read(10 * size).split()[:size]
    texts = [" ".join(stretches[n : n + WORDS_IN_DOCUMENT]) for n in range(0, size, WORDS_IN_DOCUMENT)]
    words = list(map(WORD.findall, texts))
    nlp = spacy.blank("de")
    races: list[tuple[Callable[[], list], Maker, dict[str, Maker]]] = [
        (
            lambda: words,
            simple_words,
            {
                "`Stemmer.stemWords`": lambda: stemmers.Stemmer("de").stemWords,
                "PyStemmer's own": lambda: Stemmer.Stemmer("german").stemWords,
                "`SnowballStemmer.stem`": lambda: word_by_word(stemmers.SnowballStemmer("de").stem),
                "NLTK's own": lambda: word_by_word(nltk.stem.SnowballStemmer("german").stem),
            },
        ),
        (lambda: texts, simple_sklearn, {"scikit-learn": lambda: LemmaAnalyser("de")}),
        (
            lambda: list(nlp.pipe(texts)),
            simple_spacy,
            {
                "spaCy, lemmas": lambda: Lemmatiser(nlp.vocab, "de", morphology=False),
                "spaCy, with morphology": lambda: Lemmatiser(nlp.vocab, "de"),
            },
        ),
        (
            lambda: texts,
            lambda: tokenizer("simplemma"),
            {
                "FTS5, lemmas": lambda: tokenizer("fstmorph", "parts", "0"),
                "FTS5, with parts": lambda: tokenizer("fstmorph"),
            },
        ),
        (
            lambda: tagged(texts),
            simple_conllu,
            {
                "CoNLL-U, lemmas": lambda: Filler(fstmorph.load("de"), ["lemma"], False, True).fill,
                "CoNLL-U, with FEATS": lambda: Filler(fstmorph.load("de"), ["lemma", "feats"], False, True).fill,
            },
        ),
    ]
    print("| adapter | seconds | simplemma | times as fast | the same without loading | on the second pass |")
    print("|---|--:|--:|--:|--:|--:|")
    for make_items, peer, adapters in races:
        # spaCy's documents are changed by a pass, so each pass has its own.
        passes = [make_items(), make_items()]
        theirs = measured(peer, passes)
        for name, make in adapters.items():
            ours = measured(make, passes)
            ratios = [sum(theirs[:2]) / sum(ours[:2]), theirs[1] / ours[1], theirs[2] / ours[2]]
            print(
                f"| {name} | {sum(ours[:2]):.2f} | {sum(theirs[:2]):.2f} |", *(f"{r:.1f} |" for r in ratios), flush=True
            )
    time_jobs("\n".join(texts))


if __name__ == "__main__":
    main()
