"""What the index finds is what a plain scan of the text finds."""

import random
import re
import unicodedata
from collections import Counter
from functools import cache

import pytest

import fstmorph
from fstmorph.readers import files
from fstmorph.search import indexing, loops, vocabulary
from fstmorph.search.corpus import Corpus
from fstmorph.search.indexing import index_files
from fstmorph.search.query import parse_query, word_query

PLAIN_WORDS = """der die das Die und Haus Häuser Häusern haus Plätze Straßen Strasse Bahnhäusern Hauszeitung Staubecken
kleine kleinen ging gehen gesagt sagte Maße Masse usw. z.B. 3,5 xyzen 𝔘𝔫 geht's www.example.org"""
WORDS = [*PLAIN_WORDS.split(), unicodedata.normalize("NFD", "Häuser"), "Zei\N{SOFT HYPHEN}tung"]
GAPS = [*" " * 12, ", ", ". ", "\n", "\n\n", "\r\n", " – ", "\t", " „", "“ ", "\N{NO-BREAK SPACE}", " 🙂 ", " . " * 30]
CONDITIONS = {
    "lemma": ["Haus", "der", "klein", "gehen", "Zeitung", "*haus", "Straße"],
    "form": ["die", "Die", "Häuser", "usw.", "H*", "*e*n", "Zeitung", "𝔘𝔫", "nirgends"],
    "tags": ["N", "pl;dat", "DET", "V", "V.PTCP", "ADJ;SG"],
    "morph": ["haus", "ge", "n", "*t"],
    "part": ["Haus", "bahn", "Zeitung", "häusern"],
    "": ["der", "Haus", "häuser", "*", "*", "k*"],
}


@pytest.fixture(scope="module")
def model(toy):
    return fstmorph.load(toy)


def corpus_of(model, folder, *texts):
    paths = [folder / f"{number}.txt" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode())
    index_files(model, reversed(paths), folder / "corpus.db")
    return Corpus(folder / "corpus.db")


def tidy(word):
    return unicodedata.normalize("NFC", word.replace("\N{SOFT HYPHEN}", ""))


@cache
def meets(model, word, field, value, any_reading):
    readings = model.analyse(word)
    best = readings[0].lemma if readings else word
    parts = [part.text for part in readings[0].parts] if readings else []
    readings = [reading for reading in readings if any_reading or reading.lemma == best]

    def fits(texts, flags=re.IGNORECASE):
        return any(re.fullmatch(re.escape(value).replace(r"\*", ".*"), tidy(text), flags) for text in texts)

    is_lemma = fits([best, *(reading.lemma for reading in readings)], 0)
    cells = [{*reading.tags, *(tag.split(".")[0] for tag in reading.tags)} for reading in readings]
    return {
        "": fits([word]) or (is_lemma and "*" not in value),
        "form": fits([word], 0),
        "lemma": is_lemma,
        "tags": any(set(value.upper().split(";")) <= cell for cell in cells),
        "morph": fits(model.segment(word)),
        "part": fits(parts + [model.stem(part.capitalize()) for part in parts]),
    }[field]


def scan(model, name, text, tokens, terms, any_reading, width):
    for start in range(len(tokens) - len(terms) + 1):
        words = tokens[start : start + len(terms)]
        if all(
            any(meets(model, token.word, field, value, any_reading) for value in values)
            for token, term in zip(words, terms, strict=True)
            for field, values in term
        ):
            before, after = text[: words[0].start], text[words[-1].end :]
            line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
            yield (
                name,
                line,
                column,
                before[len(before) - min(width, len(before)) :],
                text[len(before) : words[-1].end],
                after[:width],
            )


@pytest.mark.parametrize("seed", range(3))
def test_results_equal_a_plain_scan(model, tmp_path, monkeypatch, seed):
    # So that phrases cross blocks, words cross pieces of input, and several processes analyse.
    monkeypatch.setattr(indexing, "BLOCK_WORDS", 256)
    monkeypatch.setattr(files, "PIECE_SIZE", 53)
    monkeypatch.setattr(vocabulary, "BATCH_WORDS", 20)
    monkeypatch.setattr(vocabulary, "MAX_REMEMBERED", 35)
    monkeypatch.setattr(loops, "MAX_REMEMBERED_BYTES", 2000)
    monkeypatch.chdir(tmp_path)
    chance = random.Random(seed)
    texts = ["".join(chance.choice(WORDS) + chance.choice(GAPS) for _ in range(size)) for size in (700, 0, 1, 256)]
    texts.append("Haus " * 511 + "Haus")
    corpus = corpus_of(model, tmp_path, *texts)
    texts = [text.replace("\r\n", "\n") for text in texts]
    tokens = [model.tokens(text) for text in texts]

    def condition():
        field = chance.choice(list(CONDITIONS))
        return field, chance.sample(CONDITIONS[field], chance.choice([1, 1, 2]))

    answered = 0
    for _ in range(60):
        terms = [[condition() for _ in range(chance.choice([1, 1, 1, 2]))] for _ in range(chance.choice([1, 1, 2, 3]))]
        written = " ".join("&".join(f"{field}:".lstrip(":") + "|".join(values) for field, values in t) for t in terms)
        query, width = parse_query(written, chance.random() < 0.3), chance.choice([0, 30, 2000])
        expected = [
            hit
            for number, text in enumerate(texts)
            for hit in scan(model, f"{number}.txt", text, tokens[number], terms, query.any_reading, width)
        ]
        assert [hit[:6] for hit in corpus.hits(query, width=width)] == expected, written
        skip = chance.randrange(len(expected) + 1)
        assert [hit[:6] for hit in corpus.hits(query, skip, width)] == expected[skip:]
        assert corpus.count(query) == len(expected)
        assert dict(corpus.counts(query, "file")) == Counter(hit[0] for hit in expected)
        assert dict(corpus.counts(query, "lemma")) == Counter(hit.lemma for hit in corpus.hits(query))
        answered += bool(expected)
    assert answered > 25
    assert dict(corpus.counts("*")) == Counter(tidy(token.word) for found in tokens for token in found)
    assert corpus.count("Haus " * 32) == 512 - 31


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("Haus", ["Häusern", "Haus"]),
        ("häusern", ["Häusern"]),
        ("lemma:Häusern", ["Häusern", "Haus"]),
        ("lemma:Straße", ["Strasse"]),
        ("part:Haus", ["Bahnhäusern"]),
        ("tags:ADJ tags:N;DAT;PL", ["kleinen\nHäusern"]),
        ('"das Haus,', ["das Haus"]),
        ("usw.,", ["usw."]),
        ("<script>", ["script"]),
        ("=1+1", ["1+1"]),
        ("Haus'; DROP TABLE words; --", []),
        *((text, []) for text in ['"', "%", "_", "\\", r"\*", "&", "|", "lemma:", "tags:;", "\udcff", "form:\0", " "]),
    ],
)
def test_queries_as_people_type_them(model, tmp_path, query, matches):
    text = 'Die kleinen\nHäusern, das Haus usw. <script> "Strasse" =1+1 Bahnhäusern'
    assert [hit.match for hit in corpus_of(model, tmp_path, text).hits(query)] == matches


def test_options_have_no_special_characters(model, tmp_path):
    corpus = corpus_of(model, tmp_path, "Haus Häuser Platz")
    assert corpus.count(word_query({"lemma": "Haus", "tags": "PL"})) == 1
    assert corpus.count(word_query({"lemma": "Haus|Platz"})) == corpus.count(word_query({"form": "*"})) == 0


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("Haus " * 33, "32 words"),
        ("a" * 1001, "1,000 characters"),
        ("tags:N*", "wildcard"),
        ("sound:Haus", "no sounds"),
    ],
)
def test_limits(model, tmp_path, query, message):
    with pytest.raises(fstmorph.InputError, match=message):
        corpus_of(model, tmp_path, "Haus").count(query)
