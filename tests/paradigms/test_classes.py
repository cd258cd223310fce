import random
import re
from xml.etree import ElementTree

import pytest
from sample_tables import GERMAN, ITALIAN, as_rows, english, spanish, tables
from support import ROOT, fstmorph, refusal

from fstmorph import InputError, paradigms
from fstmorph.core.tables import Table
from fstmorph.learn.paradigms import tree


def branches(found, **options):
    (taxonomy,) = paradigms.classify(found, **options)
    return [set(branch.lemmas) for branch in taxonomy.root.walk()]


def invented(endings, count):
    chance = random.Random(endings)
    stems = ["".join(chance.choices("bdfgklmp", k=6)) for _ in range(count)]
    cells = " ".join(f"V;{number}" for number in range(len(endings.split())))
    return tables(cells, "\n".join(" ".join(stem + ending for ending in endings.split()) for stem in stems))


def test_english_pairs_merge_first_and_the_regular_verbs_form_a_branch():
    verbs = [table.lemma for table in english()]
    found = branches(english())
    for start in range(0, 10, 2):
        assert set(verbs[start : start + 2]) in found
    assert set(verbs[:6]) in found


def test_spanish_has_three_conjugations_and_er_is_closest_to_ir():
    ar, er, ir = ({table.lemma for table in spanish() if table.lemma.endswith(end)} for end in ("ar", "er", "ir"))
    (taxonomy,) = paradigms.classify(spanish(), classes=3)
    assert {frozenset(found.branch.lemmas) for found in taxonomy.classes} == set(map(frozenset, (ar, er, ir)))
    assert er | ir in branches(spanish())


def test_description_length_finds_the_classes_and_absorbs_an_oddity():
    found = invented("a e i o u", 40) + invented("ar es it on us", 30) + invented("ar es it on uz", 1)
    (taxonomy,) = paradigms.classify(found)
    assert [(found.name, found.size) for found in taxonomy.classes] == [("V1", 40), ("V2", 31)]
    assert taxonomy.classes[1].pattern["V", "4"] == "X-us"
    assert taxonomy.classes[1].example.table.cells["V", "4"][0].endswith("us")


def test_a_table_with_gaps_joins_the_class_of_its_known_cells():
    found = spanish()
    cells = found[1].cells
    found[1] = Table("cantar", {tags: cells[tags] for tags in list(cells)[:5]})
    assert {"hablar", "mirar", "cantar"} in branches(found)


def test_parts_of_speech_are_apart_and_gender_is_no_class():
    nouns = tables("N;FEM;SG N;FEM;PL", "Uhr Uhren") + tables("N;NEUT;SG N;NEUT;PL", "Ohr Ohren")
    summaries = [taxonomy.summary for taxonomy in paradigms.classify(nouns + english()[:1])]
    assert summaries == ["N: 2 tables, 1 pattern, 1 class", "V: 1 table, 1 pattern, 1 class"]


def test_too_many_patterns_are_refused(monkeypatch):
    monkeypatch.setattr(tree, "MAX_PATTERNS", 3)
    with pytest.raises(InputError, match="6 different patterns, and 3 can be clustered"):
        paradigms.classify(english())


def test_the_command_prints_sizes_examples_and_patterns():
    summary = fstmorph("paradigms", "classes", ITALIAN, "--classes", 2).splitlines()
    assert summary[0] == "V: 20 tables, 7 patterns, 2 classes"
    assert len(summary) == 4
    patterns = fstmorph("paradigms", "classes", GERMAN, "--format", "patterns")
    assert re.search(r"^V1\t\d+\t\w+\tV.PTCP;PST\tge-X-t", patterns, re.MULTILINE)
    members = fstmorph("paradigms", "classes", "--format", "members", "--classes", 9, stdin=as_rows(english()))
    assert members.startswith("move\tV1\tmov\nlove\tV1\tlov\n")
    assert "at least one class" in refusal("paradigms", "classes", ITALIAN, "--classes", 0)


ODD = ["it's", "(a,b):c;", "<b>&amp;", "0 % !"]


def odd_tables():
    return [Table(lemma, {("V", "<1>"): (lemma,), ("V", "2"): (lemma + "s" * n,)}) for n, lemma in enumerate(ODD)]


def test_newick_is_balanced_and_keeps_any_label():
    text = paradigms.to_newick(*paradigms.classify(odd_tables(), classes=1))
    quoted = r"'((?:[^']|'')*)'"
    assert {label.replace("''", "'") for label in re.findall(quoted, text)} == {*ODD, "V1"}
    shape = re.sub(r":\d\.\d+", "", re.sub(quoted, "x", text))
    while "(x,x)" in shape:
        shape = re.sub(r"\(x,x\)x?", "x", shape)
    assert shape == "x;\n"
    assert "'jump, walk'" in fstmorph("paradigms", "tree", "--format", "newick", stdin=as_rows(english()))


def svg_texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).findall("{*}text")]


def test_svg_keeps_any_label():
    assert set(ODD) <= set(svg_texts(paradigms.to_svg(paradigms.classify(odd_tables()))))


def test_thousands_of_tables_fold_into_few_rows():
    found = [table for n in range(1, 41) for table in invented(f"a e{'x' * n} i{'yz'[n % 2]}", 50)]
    sizes = [text.strip() for text in svg_texts(paradigms.to_svg(paradigms.classify(found), rows=12))]
    sizes = [int(size.replace(",", "")) for size in sizes if re.fullmatch(r"[\d,]+", size)]
    assert (len(sizes), sum(sizes)) == (12, 2000)


def test_the_picture_in_the_docs_is_current():
    assert fstmorph("paradigms", "tree", GERMAN) == (ROOT / "docs/examples/german-verbs.svg").read_text("utf-8")
