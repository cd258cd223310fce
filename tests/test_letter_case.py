"""What the vocabulary makes of words whose usual case is known, and of slips in a frequency list."""

import zipfile
from gzip import compress
from math import log

import msgspec
import pytest

from fstmorph.language import load_language
from fstmorph.pipeline.vocabulary import gather

DEFINITION = """
code = "xx"
name = "Test"
sources = [
    { reader = "wordfreq", path = "counts.zip", licence = "CC0", credit = "Nobody" },
    { reader = "spacy_lookups", path = "counts.zip", licence = "CC0", credit = "Nobody" },
]
words = { lists = ["mine.txt"] }

[[attestations]]
name = "names"
candidates = "frequent"
capitalise = true
like = ["Bonn"]
bases = [{ match = "s$", replace = "" }]

[[attestations]]
name = "adverbs"
candidates = "frequent"
like = ["oft"]
"""
VERB = "sagen\tsagen\tV;NFIN\nsagen\tsag\tV;IMP\n"
WORDS = VERB + "PROPN: Bonn\nADV: oft leider\nNotfall\tNotfalls\tN;GEN\nlike sagen: tracken\n"
# By hundredths of a power of ten below 1.
BANDS = {300: "leider", 500: "notfalls track gucci stats gitter gitters", 600: "kubernetes lieder", 700: "leidr"}
SEEN = {"notfalls": 0.2, "track": 0.9, "leider": 0.6, "gucci": 0.8, "stats": 0.1, "lieder": 0.1, "leidr": 0.1}


@pytest.fixture(scope="module")
def lemmas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("case")
    (folder / "language.toml").write_text(DEFINITION)
    (folder / "mine.txt").write_text(WORDS)
    cased = {word.title(): log(share) - 9 for word, share in SEEN.items()}
    cased |= {word: log(1 - share) - 9 for word, share in SEEN.items()} | {"rarest": -20}
    with zipfile.ZipFile(folder / "counts.zip", "w") as files:
        bands = msgspec.msgpack.encode([{}, *(BANDS.get(band, "").split() for band in range(701))])
        files.writestr("wordfreq/data/small_xx.msgpack.gz", compress(bands))
        for name, table in ("prob", cased), ("cluster", {}):
            files.writestr(f"spacy_lookups_data/data/xx_lexeme_{name}.json.gz", compress(msgspec.json.encode(table)))
    return {table.lemma for table in gather(load_language(folder)).tables}


@pytest.mark.parametrize(
    ("word", "listed"),
    [
        ("gucci", {"Gucci"}),
        ("stats", {"stats"}),
        # A form in the other case does not explain these, but a lemma explains the start of a sentence.
        ("notfalls", {"notfalls"}),
        ("track", {"Track"}),
        ("leider", {"leider"}),
        # Slips
        ("lieder", set()),
        ("leidr", set()),
    ],
)
def test_a_frequent_word_is_listed_in_its_usual_case(lemmas, word, listed):
    assert {lemma for lemma in lemmas if lemma.lower() == word} == listed


def test_a_name_ends_in_s_only_if_nobody_writes_it_without(lemmas):
    assert lemmas & {"Kubernetes", "Gitter", "Gitters"} == {"Kubernetes", "Gitter"}
