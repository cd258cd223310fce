"""`segment`, `conflate` and their scores, for builds that have no segmenter of their own."""

import json
import unicodedata
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, fstmorph, lines, refusal

from fstmorph import load
from fstmorph.evaluate.boundaries import boundary_scores
from fstmorph.evaluate.conflation import best_match, pair_scores


@pytest.fixture(scope="module")
def verbs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verbs")
    fstmorph("build", "--tables", ROOT / "docs/examples/german-verbs.csv", "--learner", "rules", "-o", folder)
    return folder


def segments(model, *words):
    rows = [row.split("\t") for row in fstmorph("segment", model, stdin=lines(words)).splitlines()]
    assert [word for word, _ in rows] == list(words)
    return [morphs for _, morphs in rows]


def test_a_build_from_tables_knows_its_affixes(verbs):
    found = segments(verbs, "gemacht", "machen", "Sagt", "geblubbert", "xyz")
    assert found == ["ge mach t", "mach en", "Sag t", "ge blubber t", "xyz"]


def test_a_lone_analyser_cuts_where_the_word_leaves_its_lemma(toy):
    found = segments(toy / "analyser.hfstol", "Häusern", "gesagt", "ging", "Blumenhäusern")
    assert found == ["Häus ern", "ge sag t", "ging", "Blume n häus ern"]


def test_marks_stay_with_their_letters(toy):
    word = unicodedata.normalize("NFD", "Blumenhäu\N{SOFT HYPHEN}sern")
    assert load(toy).segment(word) == ["Blume", "n", word[6:-3], "ern"]


@given(st.lists(st.sampled_from(["Haus", "häus", "ern", "ge", "sag", "t", "-", "İ", "ß", "\u0308", " ", "\0", "😀"])))
def test_morphs_spell_the_word(toy, verbs, pieces):
    word = "".join(pieces)
    for model in load(toy), load(verbs):
        for morphs in model.segmentations(word):
            assert "".join(morphs) == word.replace(" ", "")
            assert all(morphs)


def test_every_word_is_in_one_class(toy):
    printed = fstmorph("conflate", toy, stdin="Häuser\r\nging\n\nHaus\t12\nqq\nHäuser\ngeht\n")
    assert printed == "Häuser\tHaus\nging\tgeht\nqq\n"


def test_boundaries():
    scores = boundary_scores([(["ab", "gebaut"], ["ab", "ge", "bau", "t"]), (["n", "ein"], ["nein"])])
    assert (scores.precision, scores.recall, scores.f1) == (1 / 2, 1 / 3, 2 / 5)


def classes_of(labels):
    return [[str(word) for word, label in enumerate(labels) if label == wanted] for wanted in range(4)]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=12))
def test_class_scores_equal_their_definitions(labels):
    found, gold = (classes_of([pair[side] for pair in labels]) for side in (0, 1))
    ours, true = ({pair for words in side for pair in combinations(words, 2)} for side in (found, gold))
    assert pair_scores([*found, ["not", "gold"]], gold) == (len(ours & true), len(ours), len(true))
    most = max(sum(len(set(a) & set(b)) for a, b in zip(order, gold, strict=True)) for order in permutations(found))
    assert best_match([*found, ["not", "gold"]], gold) == (most, len(labels), len(labels))


def counts(*arguments):
    report = json.loads(fstmorph("evaluate", *arguments, "--json"))
    return {name: (found["right"], found["found"], found["true"]) for name, found in report.items()}


def test_scores_against_gold_files(verbs, tmp_path):
    (gold := tmp_path / "gold.tsv").write_text(
        "gemacht\tgemach t\tmachen\nmachen\tmach en\tmachen\nsagt\tsagt\tmachen\n"
    )
    expected = {"boundaries": (2, 4, 2), "conflation pairs": (1, 1, 3), "best match": (2, 3, 3)}
    assert counts(verbs, "--segmentations", gold) == expected
    for text in "gemacht\tmachen\tsagt\nxyz\n", "gemacht\nmachen\nsagt\n\nxyz\n":
        gold.write_text(text)
        assert counts(verbs, "--classes", gold) == {"conflation pairs": (1, 1, 3), "best match": (3, 4, 4)}
    assert "precision" in fstmorph("evaluate", verbs, "--classes", gold)


def test_a_reference_from_another_analyser_leaves_out_its_guesses(toy, verbs, tmp_path):
    (text := tmp_path / "text.txt").write_text("gesagt, sagte; machen? geblubbert")
    assert counts(verbs, "--reference", toy, "--corpus", text)["best match"] == (3, 3, 3)
    assert "--words or --corpus" in refusal("evaluate", verbs, "--reference", toy)
