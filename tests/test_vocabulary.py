"""A small language from its definition to its entries."""

import pickle
import sys
import zipfile
from gzip import compress

import msgspec
import pytest
from support import ENV, output

from fstmorph.core.tags import parse_tags
from fstmorph.errors import InputError
from fstmorph.language import load_language
from fstmorph.pipeline.vocabulary import gather

TABLES = """
sagen sagen V;NFIN
sagen sagte V;PST
sagen gesagt V.PTCP;PST
sagen sag V;IMP
nehmen nehmen V;NFIN
nehmen nahm V;PST
nehmen genommen V.PTCP;PST
nehmen nimm V;IMP
klein klein ADJ
klein kleine ADJ;FEM
klein kleines ADJ;NEUT
klein kleinere ADJ;CMPR;FEM
See See N;MASC;SG
See Seen N;MASC;PL
Bonn Bonn PROPN;NOM
Bonn Bonns PROPN;GEN
""".replace(" ", "\t")

SEEN = """sagen sagte gesagt gesagte nehmen klein mitnehmen mitnahm mitzunehmen entnehmen entnahm entnommen
fluffig fluffige fluffiges fluffigere rostig rostige rostiges pfennig zalando zalandos"""

DEFINITION = """
code = "xx"
name = "Test"
sources = [
    { reader = "word_list", path = "tables.tsv", licence = "CC0", credit = "Nobody" },
    { reader = "wordfreq", path = "counts.zip", licence = "CC0", credit = "Nobody" },
]
words = { lists = ["mine.txt"], inherent = { N = ["MASC", "FEM"] }, optional = ["CMPR"] }
attestations = [
    { name = "verbs", candidates = "frequent", match = ".+en", particles = true, min_forms = 2 },
    { name = "adjectives", candidates = "frequent", match = ".+ig", like = ["klein"], min_forms = 2 },
    { name = "names", candidates = "frequent", capitalise = true, like = ["Bonn"] },
]
derivations = [{ name = "participles", cell = "V.PTCP;PST", like = "klein", lemma_trust = 0.1 }]

[particles]
words = ["mit"]
without = ["IMP"]
infixes = { "V;NFIN;LGSPEC1" = "zu" }
bound = ["ent"]
displaced = { "V.PTCP;PST" = "ge" }
"""


@pytest.fixture
def vocabulary_with(tmp_path):
    (tmp_path / "tables.tsv").write_text(TABLES)
    (tmp_path / "language.toml").write_text(DEFINITION)
    with zipfile.ZipFile(tmp_path / "counts.zip", "w") as files:
        bands = msgspec.msgpack.encode([{}, *[[]] * 400, SEEN.split()])
        files.writestr("wordfreq/data/small_xx.msgpack.gz", compress(bands))

    def vocabulary(words=""):
        (tmp_path / "mine.txt").write_text(words, encoding="utf-8")
        return gather(load_language(tmp_path))

    return vocabulary


def forms(entries, lemma):
    return {entry.form for entry in entries if entry.lemma == lemma}


def best(entries, form):
    return min((entry for entry in entries if entry.form == form), key=lambda entry: entry.weight).lemma


def test_attested_words_get_whole_tables(vocabulary_with):
    listed = vocabulary_with().listed
    assert forms(listed, "mitnehmen") == {"mitnehmen", "mitnahm", "mitgenommen", "mitzunehmen"}
    assert forms(listed, "entnehmen") == {"entnehmen", "entnahm", "entnommen", "entnimm"}
    assert forms(listed, "fluffig") == {"fluffig", "fluffige", "fluffiges", "fluffigere"}
    assert forms(listed, "rostig") == {"rostig", "rostige", "rostiges"}


def test_other_frequent_words_stay_as_they_are(vocabulary_with):
    listed = vocabulary_with().listed
    assert forms(listed, "pfennig") == set()
    assert (best(listed, "Pfennig"), best(listed, "Zalandos")) == ("Pfennig", "Zalando")


def test_derived_words_are_listed_where_attested_or_hidden(vocabulary_with):
    vocabulary = vocabulary_with()
    assert forms(vocabulary.listed, "gesagt") == {"gesagt", "gesagte", "gesagtes"}
    assert forms(vocabulary.listed, "genommen") == {"genommen"}
    assert forms(vocabulary.derived, "genommen") == {"genommene", "genommenes"}
    assert best(vocabulary.listed, "gesagt") == "sagen"


def test_word_lists_add_correct_remove_and_prefer(vocabulary_with):
    words = "like sagen: leaken\nsagen\tsage|sag\tV;IMP\nSee\tSee\tN;FEM;SG\nremove ADJ: rostig\nprefer: gesagt"
    vocabulary = vocabulary_with(words)
    assert forms(vocabulary.listed, "leaken") == {"leaken", "leakte", "geleakt", "leak"}
    assert [table.cells[parse_tags("V;IMP")] for table in vocabulary.tables if table.lemma == "sagen"] == [
        ("sage", "sag")
    ]
    assert [len(table.cells) for table in vocabulary.tables if table.lemma == "See"] == [2, 1]
    assert forms(vocabulary.listed, "rostig") == set()
    assert best(vocabulary.listed, "gesagt") == "gesagt"


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("like fragen: leaken", "not a known word"),
        ("like See: Tee", "'See N;MASC' or 'See N;FEM'"),
        ("like nehmen: leaken", "ends more like it"),
        ("remove N;PL: See", "Write `remove N:`"),
        ("prefer: nahm=sagen", "no form of 'sagen'"),
        ("prefer: Tee", "not a known lemma"),
    ],
)
def test_impossible_statement_names_its_line(vocabulary_with, row, complaint):
    with pytest.raises(InputError, match=rf"mine\.txt, line 2: .*{complaint}"):
        vocabulary_with("See\tSee\tN;FEM;SG\n" + row)


def test_readings_are_unique_and_the_frequency_travels(vocabulary_with):
    vocabulary = vocabulary_with("ADV: oft oft")
    readings = [entry[:3] for entry in vocabulary.listed + vocabulary.derived]
    assert len(readings) == len(set(readings))
    assert pickle.loads(pickle.dumps(vocabulary.frequency))("SAGEN") == pytest.approx(1e-4)


def test_the_hash_seed_changes_nothing(vocabulary_with, tmp_path):
    expected = f"{vocabulary_with().listed}\n"
    script = (
        "import sys; from fstmorph.language import load_language; from fstmorph.pipeline.vocabulary import gather; "
        "print(gather(load_language(sys.argv[1])).listed)"
    )
    for seed in "12":
        assert output(sys.executable, "-c", script, tmp_path, env={**ENV, "PYTHONHASHSEED": seed}) == expected
