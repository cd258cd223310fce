import json
import shutil

import pytest
from made_up_text import NOUNS, VERBS, sentences, verb
from support import flookup, fstmorph, hfst_lookup, lines, refusal

from fstmorph import load
from fstmorph.pipeline.folder import write_build
from fstmorph.pipeline.from_text import compile_text
from fstmorph.pipeline.user_sources import Choices, read_sources

RARE_FORM = VERBS[1][3]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raw")
    (folder / "text").write_text(lines(line for line in sentences() if RARE_FORM not in line))
    fstmorph("build", "--corpus", folder / "text", "-o", folder / "build")
    return folder / "build"


def small_build(folder, learner=None, variants=(), **files):
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    sources = read_sources(Choices(learner=learner, **{name: [folder / name] for name in files}))
    sources.variants = dict(variants)
    write_build(folder / "build", compile_text(sources))
    return load(folder / "build")


def test_classes_are_the_true_paradigms(built):
    tables = VERBS + NOUNS
    found = load(built).conflate(form for forms in tables for form in forms)
    assert sum(forms in found for forms in tables) >= 0.95 * len(tables)
    assert ["car", "cars"] in found
    assert verb("care") in found


def test_listed_built_and_guessed_words_agree_with_the_stock_tools(built, stock_tools):
    lemma = VERBS[1][0]
    expected = {
        lemma + "ed": f"{lemma}+-ed",
        lemma.title() + "ed": f"{lemma}+-ed",
        RARE_FORM: f"{lemma}+-ing+BUILT",
        RARE_FORM.title(): f"{lemma}+-ing+BUILT",
        "zorbaks": "zorbak+-s+GUESS",
    }
    stock = hfst_lookup(built / "analyser.hfstol", expected, "-C", "priority-union")
    foma = flookup(built / "analyser.foma", expected)
    model = load(built)
    for word, analysis in expected.items():
        best = model.analyse(word)[0]
        assert stock[word][0][0] == analysis
        assert analysis in foma[word]
        assert analysis.startswith("+".join([best.lemma, *best.tags]))
    assert max(map(len, hfst_lookup(built / "analyser.hfstol", expected).values())) <= 4
    assert model.generate(lemma, "-ed") == [lemma + "ed"]


def test_signatures_are_listed_and_collapsed(built):
    rows = {row[0]: row[1:] for row in (line.split("\t") for line in fstmorph("signatures", built).splitlines())}
    count, tokens, shown = rows["Ø -ed -ing -s"]
    assert int(count) > 60
    assert int(tokens) > sum(int(stem.split(":")[1]) for stem in shown.split()) > 0
    assert len(shown.split()) == 10
    category = fstmorph("signatures", built, "--collapsed").split("\n\n")[0]
    aligned = [set(column) for column in zip(*(row.split("\t") for row in category.split("\n")), strict=True)]
    assert sorted(aligned, key=sorted) == [{"-e", "Ø"}, {"-ed"}, {"-es", "-s"}, {"-ing"}]


def test_word_classes_keep_verbs_from_nouns_and_are_drawn(built, tmp_path):
    classes = [
        set(line.split("\t")) for line in fstmorph("classes", built, "--picture", tmp_path / "a.svg").split("\n")
    ]
    verbs, nouns = ({form for forms in tables for form in forms} for tables in (VERBS, NOUNS))
    assert sum(len(words & nouns) for words in classes if not words & verbs) > 0.9 * len(nouns)
    assert ">it<" in (tmp_path / "a.svg").read_text()


def test_headwords_patterns_and_variants_guide_a_word_list(tmp_path):
    model = small_build(
        tmp_path,
        words=lines(["sagt", "gesagt", *(form for forms in VERBS for form in forms)]),
        lemmas="caring\tV\nEssen\nessen\n",
        patterns="weak: x+en, x+t, ge+x+t\n",
        variants={"kared": "cared"},
    )
    assert model.stem_words(["cared", "kared", "gesagt", "sagen"]) == ["caring", "caring", "sagen", "sagen"]
    assert model.stem_words(["Essen", "essen", "Caring"]) == ["Essen", "essen", "caring"]
    assert model.analyse("cared")[0].tags == ("V", "-ed")
    assert fstmorph("signatures", model.path, "--declared") == "sagen\tweak\tsagt gesagt\n"
    assert "--corpus" in refusal("classes", model.path)


@pytest.mark.parametrize("learner", ["signatures", "morphs"])
def test_each_learner_works_alone(tmp_path, learner):
    model = small_build(tmp_path, learner, words=lines(form for forms in VERBS for form in forms))
    assert sum(len(model.conflate(forms)) == 1 for forms in VERBS) > len(VERBS) / 2


@pytest.mark.parametrize("files", [{"corpus": "a"}, {"words": "C++\nİz\nNew York\nßa\t0\n@0@\n"}])
def test_tiny_and_odd_sources_list_their_words(tmp_path, files):
    model = small_build(tmp_path, **files)
    words = [line.split("\t")[0] for text in files.values() for line in text.splitlines()]
    assert [(found.lemma, found.tier) for word in words for found in model.analyse(word)] == [
        (word, "listed") for word in words
    ]
    assert model.stem("unheard") == "unheard"


def test_other_builds_and_newer_or_damaged_findings_are_refused(built, tmp_path):
    copy = shutil.copytree(built, tmp_path / "copy")
    (copy / "signatures.json").write_text(json.dumps({"version": 2}))
    assert "Upgrade" in refusal("signatures", copy)
    (copy / "signatures.json").write_text('{"version": 1')
    assert "damaged" in refusal("signatures", copy)
    (copy / "signatures.json").unlink()
    assert "not learned from raw text" in refusal("classes", copy)
