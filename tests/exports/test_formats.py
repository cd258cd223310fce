import os
import re
from pathlib import Path

import pytest
from pyfoma import FST
from support import ROOT, fstmorph, hfst_lookup, lines, output, readings, refusal, require

from fstmorph import ModelError, load
from fstmorph.core.fst import FstBuilder
from fstmorph.exports import transducers
from fstmorph.exports.overrides import overrides
from fstmorph.readers.tables import read_tables

# From each tier: listed, a number, respelled, built with several parts, and guessed with letters of no word.
WORDS = ["Häusern", "ging", "Straßenbahn", "3,5", "STRASSE", "Blumenstaubecken", "Zeitungsbahnplätzen", "Ωmegas", "a b"]
LUCENE = "/usr/share/maven-repo/org/apache/lucene/lucene-{0}/8.x/lucene-{0}-8.x.jar"


def rows(text, separator):
    return dict(line.split(separator) for line in text.splitlines())


def test_hfst_reads_the_att_text_as_the_same_cascade(toy, tmp_path, stock_tools):
    def compiled(*options):
        text = fstmorph("export", toy, "att", *options, stdin=b"")
        output("hfst-fst2fst", "-w", "-o", tmp_path / "again", stdin=output("hfst-txt2fst", stdin=text))
        return tmp_path / "again"

    def unordered(path, words):
        return {word: set(found) for word, found in hfst_lookup(path, words).items()}

    assert unordered(compiled(), WORDS) == unordered(toy / "analyser.hfstol", WORDS)
    assert len(unordered(toy / "analyser.hfstol", WORDS)) >= len(WORDS) - 1
    generator = compiled("--generator", "--tier", "listed")
    assert [form for form, _ in hfst_lookup(generator, ["Haus+N+NEUT+DAT+PL"])["Haus+N+NEUT+DAT+PL"]] == ["Häusern"]


def test_a_space_survives_in_att(tmp_path, stock_tools):
    builder = FstBuilder()
    builder.set_final(end := builder.add_state(), 0.5)
    builder.add_path(0, end, "a 0:", "b\t")
    text = "".join(transducers.att([("listed", builder.build())]))
    output("hfst-txt2fst", "-o", tmp_path / "net", stdin=text)
    assert output("hfst-lookup", "-q", tmp_path / "net", stdin="a 0:\n") == "a 0:\tb\t\t0.500000\n\n"


@pytest.mark.parametrize(("build", "words"), [("toy", WORDS), ("english", ["retried", "seemed", "reseemed"])])
def test_pyfoma_gives_the_same_readings_and_weights(build, words, tmp_path, request):
    folder = request.getfixturevalue(build)
    fstmorph("export", folder, "pyfoma", "-o", tmp_path / "nets")
    tiers = FST.load_foma(str(tmp_path / "nets"))
    ours = readings(fstmorph("analyse", folder, stdin=lines(words)))
    for word in words:
        theirs = next(filter(None, (list(tier.analyze(word, weights=True)) for tier in tiers.values())), [])
        assert dict(reversed(theirs)) == dict(ours[word])


def test_a_flag_that_pyfoma_lacks_is_refused():
    builder = FstBuilder(["@N.A.B@", "@R.A@"])
    with pytest.raises(ModelError, match=r"@N\.A\.B@"):
        list(transducers.pyfoma([("listed", builder.build())]))


def test_unimorph_rows_are_the_listed_tables(toy, tmp_path):
    fstmorph("export", toy, "unimorph", "-o", tmp_path / "tables.tsv")
    assert "Haus\tHäusern\tN;NEUT;DAT;PL\n" in (tmp_path / "tables.tsv").read_text("utf-8")
    model, tables = load(toy), read_tables(tmp_path / "tables.tsv")
    assert {"Straßenecke", "stellen", "der", "und"} < {table.lemma for table in tables}
    for lemma in {table.lemma for table in tables}:
        cells = [cell for table in tables if table.lemma == lemma for cell in table.cells.items()]
        assert {(tags, form) for tags, forms in cells for form in forms} == {
            (form.tags, form.text) for form in model.inflect(lemma)
        }


def test_a_lone_analyser_is_listed_too(english):
    assert fstmorph("export", english / "lexicon.hfstol", "unimorph") == fstmorph("export", english, "unimorph")


def test_lucene_indexes_what_stem_gives(toy, tmp_path):
    require("javac")
    jars = [LUCENE.format(name) for name in ("core", "analyzers-common")]
    if not all(Path(jar).exists() for jar in jars):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Lucene: apt-get install liblucene8-java")
    corpus = "Blumenplätzen STRASSE Stau-Zeitungen ΟΔΟΣ İz"
    (tmp_path / "articles.txt").write_text(corpus, "utf-8")
    fstmorph("export", toy, "lucene", "--corpus", tmp_path / "articles.txt", "-o", tmp_path / "stems.txt")

    # Snowball alone would cut `gehen`, `Straße` and `Blumenplatz`. It still gets the words that have no row.
    text = f"Die Häuser gegangen gehen Straßen Straße Blumenplatz {corpus}"
    recipe = re.search(r"\| (java .*)\n", (ROOT / "docs/exporting.md").read_text("utf-8"))[1]
    script = f"LUCENE={':'.join(jars)}; {recipe.replace('docs/', f'{ROOT}/docs/')}"
    terms = output("bash", "-c", script, stdin=f"{text}\nKatzen\n", cwd=tmp_path)
    stems = load(toy).stem_words(text.replace("-", " ").split()[:-2])
    assert terms.split() == [*map(str.lower, stems), "οδοσ", "iz", "katz"]
    assert "οδοσ\t" in (tmp_path / "stems.txt").read_text("utf-8")


def test_elasticsearch_has_the_same_rows_in_its_own_syntax(toy, tmp_path):
    (words := tmp_path / "words.tsv").write_text("a,b\t1\n=>\t1\nx=>y\t1\nNew York\t1\nPodcasts\t1\n", "utf-8")
    stems = rows(fstmorph("export", toy, "elasticsearch", "--words", words), " => ")
    assert stems == rows(fstmorph("export", toy, "solr", "--words", words), "\t")
    assert stems["häusern"] == "haus"
    assert "podcasts" in stems
    assert stems.keys() >= set(stems.values())
    assert not [word for word in stems if re.search(r"^#|[, A-Z]|=>", word)]


def test_case_can_be_kept_and_the_lexicon_left_out(toy):
    stems = rows(fstmorph("export", toy, "solr", "--keep-case"), "\t")
    assert stems["Ging"] == "gehen"
    assert list(stems.values()) == load(toy).stem_words(stems)
    only = fstmorph("export", toy, "solr", "--no-lexicon", "--corpus", "-", stdin="Häusern!")
    assert only == "haus\thaus\nhäusern\thaus\n"


def test_the_commonest_spelling_decides(toy):
    model = load(toy)
    assert model.stem("GESAGT") != model.stem("gesagT")
    for common in "GESAGT", "gesagT":
        counts = {"GESAGT": 1, "gesagT": 1, common: 2}
        assert overrides(model, set(), counts, keep_case=False)["gesagt"] == model.stem(common).lower()


def test_a_refusal_leaves_the_earlier_file(toy, tmp_path):
    (earlier := tmp_path / "out").write_text("earlier")
    assert "has no tier 'lsted'" in refusal("export", toy, "att", "--tier", "lsted", "-o", earlier)
    assert "takes no --keep-case" in refusal("export", toy, "att", "--keep-case", "-o", earlier)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
