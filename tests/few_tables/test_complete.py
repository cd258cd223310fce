"""`build` from few tables, and `complete`, as a user runs them."""

import json

import pytest
from sample_tables import as_rows
from support import ENV, fstmorph, hfst_lookup, lines, refusal
from toy_verbs import SEEDS, UNSEEN, text_counts

from fstmorph.core.tables import Table
from fstmorph.pipeline.from_few_tables import needs_field
from fstmorph.readers.tables import read_tables


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("few")
    (folder / "seeds.tsv").write_text(as_rows(SEEDS), "utf-8")
    (folder / "text.txt").write_text(" ".join(text_counts(SEEDS + UNSEEN).elements()), "utf-8")
    return folder


def build(work, name, *options, **settings):
    fstmorph("build", "-o", work / name, "--tables", work / "seeds.tsv", *options, **settings)
    return work / name


@pytest.fixture(scope="module")
def plain(work):
    return build(work, "plain")


@pytest.fixture(scope="module")
def with_text(work):
    return build(work, "text", "--corpus", work / "text.txt", env={**ENV, "PYTHONHASHSEED": "1"})


def complete(model, rows, *options):
    answer = fstmorph("complete", model, *options, stdin=lines(row.replace("|", "\t") for row in rows))
    return [line.split("\t") for line in answer.splitlines()]


def test_a_given_form_tells_of_its_neighbours(plain):
    rows = ["bleiben|blieb|V;PST;3;SG", "bleiben||3;pl;pst;v", "klagen||V;PST;3;PL", "singen||V.PTCP;PST"]
    assert complete(plain, rows) == [
        ["bleiben", "blieb", "V;PST;3;SG"],
        ["bleiben", "blieben", "3;pl;pst;v"],
        ["klagen", "klagten", "V;PST;3;PL"],
        ["singen", "gesungen", "V.PTCP;PST"],
    ]


def test_a_second_form_settles_an_unknown_lemma(plain):
    rows = ["?1|bricht|V;PRS;3;SG", "?1||V;NFIN", "?2|bricht|V;PRS;3;SG", "?2|brecht|V;PRS;2;PL", "?2||V;NFIN"]
    answers = complete(plain, rows, "--best", "2")
    alone = {form: float(probability) for _, form, _, probability in answers[1:3]}
    assert alone.keys() == {"brichen", "brechen"}
    assert min(alone.values()) > 0.05
    lemma, form, _, probability = answers[5]
    assert (lemma, form) == ("brechen", "brechen")
    assert float(probability) > max(0.95, *alone.values())


def test_a_build_by_rules_completes_too(work):
    model = build(work, "rules", "--learner", "rules")
    rows = ["bleiben|blieb|V;PST;3;SG", "bleiben||V;PST;3;PL", "klagen||V;PST;3;PL"]
    assert [row[1] for row in complete(model, rows)] == ["blieb", "blieben", "klagten"]


def test_a_bare_generator_completes_by_lookup(plain):
    assert complete(plain / "generator.hfstol", ["singen||V;PST;3;SG"])[0][1] == "sang"


def test_bad_rows_are_refused(plain):
    assert "lemma is missing" in refusal("complete", plain, stdin="sagen\tsagt\tV;PRS;3;SG\n\t\tV;NFIN\n")


def test_discovered_words_are_listed_and_teach_the_guesser(with_text, stock_tools):
    found = hfst_lookup(with_text / "analyser.hfstol", ["sprang", "bricht", "geflucht"])
    assert found["sprang"][0][0] == "springen+V+PST+3+SG"
    assert found["bricht"][0][0] == "brechen+V+PRS+3+SG"
    assert found["geflucht"][0][0] == "fluchen+V.PTCP+PST+GUESS"


def test_discovered_tables_can_be_fed_back(with_text):
    assert "bleiben\tblieb\tV;PST;3;SG\tseen\n" in (with_text / "discovered.tsv").read_text("utf-8")
    assert sorted(read_tables(with_text / "discovered.tsv"), key=str) == sorted(UNSEEN, key=str)
    assert not list(with_text.glob(".*"))


def test_builds_are_reproducible(work, with_text):
    again = build(work, "again", "--corpus", work / "text.txt", env={**ENV, "PYTHONHASHSEED": "2"})
    manifests = [json.loads((folder / "manifest.json").read_bytes()) for folder in (with_text, again)]
    assert manifests[0] == manifests[1]
    assert manifests[0]["settings"]["learner"] == "mrf"


def test_single_forms_give_a_generator(tmp_path, stock_tools):
    singles = [Table(table.lemma, dict([list(table.cells.items())[-1 - n % 3]])) for n, table in enumerate(SEEDS)]
    (tmp_path / "seeds.tsv").write_text(as_rows(singles), "utf-8")
    found = hfst_lookup(build(tmp_path, "model") / "generator.hfstol", ["tagen+V.PTCP+PST"])
    assert found["tagen+V.PTCP+PST"][0][0] == "getagt"


def test_the_learner_follows_the_data():
    many = [Table(f"{table.lemma}{number}", table.cells) for number in range(20) for table in SEEDS]
    sparse = [Table(table.lemma, dict([list(table.cells.items())[n % 9]])) for n, table in enumerate(many)]
    assert [needs_field(tables, None) for tables in (SEEDS, many, sparse)] == [True, False, True]
    assert needs_field(many, "mrf")
    assert not needs_field(SEEDS, "rules")
