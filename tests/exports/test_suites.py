import pytest
from support import FSTMORPH, run

from fstmorph import InputError, ModelError, load
from fstmorph.cli.check import WELL_FORMED
from fstmorph.evaluate.suites import Runner
from fstmorph.readers.yaml_tests import read_suite

FAILING = """---
Config:
  hfst:
    Gen: ../generator.hfst
Tests:
  "Nouns: all":
    cat+N+Pl: cats
    cat+N+Pl: [cats, catz]
    city+N+Pl: ~cities
    fox+N+Pl: []
    ~dog+N+Pl: dogz
    blog+N+Pl: blogs
  Empty:
Reject: [no, books]
Accept: null
"""


def faults(model, path, text, tiers=WELL_FORMED):
    path.write_text(text, "utf-8", newline="")
    return [check.fault for check in Runner(load(model), tiers).checks(read_suite(path)) if not check.passed]


def test_failures_are_printed_with_their_lines(english, tmp_path):
    (tmp_path / "t.yaml").write_text(FAILING)
    done = run(FSTMORPH, "test", english, "t.yaml", cwd=tmp_path)
    assert done.stdout.splitlines() == [
        "t.yaml:8: cat+N+Pl should give catz, and gives cats",
        "t.yaml:8: catz should be cat+N+Pl, and is nothing",
        "t.yaml:9: city+N+Pl should not give cities",
        "t.yaml:9: cities should not be city+N+Pl",
        "t.yaml:10: fox+N+Pl should not give foxes",
        "t.yaml:11: dog+N+Pl should not give dogs",
        "t.yaml:12: blog+N+Pl should give blogs, and gives nothing",
        "t.yaml:12: blogs should be blog+N+Pl, and is nothing",
        "t.yaml:14: books is accepted, as book+N+Pl",
        "t.yaml:15: null is not accepted",
        "t.yaml: 7 of 17 checks pass",
    ]
    assert (done.returncode, done.stderr) == (1, "fstmorph: 10 of 17 checks fail.\n")


def test_compounds_count_and_other_spellings_only_if_asked(toy, tmp_path):
    text = (
        "\ufeffTests:\r\n  Nouns:\r\n    Haus+PL+DAT+NEUT+N: Ha\u0308usern\r\n"
        "    Blumenplatz+N+MASC+DAT+PL: Blumenplätzen\r\nReject: Strasse\r\n"
    )
    assert not faults(toy, tmp_path / "t.yaml", text)
    assert len(faults(toy, tmp_path / "t.yaml", text, [*WELL_FORMED, "respelled"])) == 1


def test_guesses_can_be_tested(english, tmp_path):
    assert not faults(english, tmp_path / "t.yaml", "Tests:\n New:\n  pony+N+Pl: ponies", ["guessed"])


def test_a_files_name_can_choose_one_direction(english, tmp_path):
    text = "Tests:\n Nouns:\n  cat+N+Pl: [cats, catz]"
    assert faults(english, tmp_path / "t.gen.yaml", text) == ["cat+N+Pl should give catz, and gives cats"]
    lone = english / "analyser.hfstol"
    assert faults(lone, tmp_path / "t.ana.yaml", text) == ["catz should be cat+N+Pl, and is nothing"]
    with pytest.raises(ModelError, match="no generator"):
        faults(lone, tmp_path / "t.yaml", text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no tests"),
        ("Test:\n  a: b", "line 1: expected Config, Tests"),
        ("Tests:\n  cat+N: cat", "line 2: expected a title, and under it"),
        ("Tests:\n  Nouns:\n    cat+N: {a: b}", "line 3: expected a word"),
        ("Tests:\n\tNouns:", "line 2: .*Indent with spaces"),
        ("Accept: \x07", "is not YAML"),
    ],
)
def test_a_faulty_file_is_named(text, message, tmp_path):
    (tmp_path / "t.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_suite(tmp_path / "t.yaml")
