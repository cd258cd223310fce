import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_tables import GERMAN, ITALIAN, as_rows, english, spanish, tables
from support import FSTMORPH, fstmorph, refusal, run

from fstmorph import paradigms
from fstmorph.core.tables import Table
from fstmorph.evaluate.hidden_cells import compare_stems

PAST, PARTICIPLE, THIRD = ("V", "PST", "3", "SG"), ("V.PTCP", "PST"), ("V", "PRS", "3", "SG")


@pytest.fixture(scope="module")
def german():
    return paradigms.read_tables(GERMAN)


@pytest.mark.parametrize(
    ("lemma", "known", "participle"),
    [
        ("klingen", {PAST: ("klang",)}, "geklungen"),
        ("winken", {PAST: ("winkte",)}, "gewinkt"),
        ("brechen", {THIRD: ("bricht",), PAST: ("brach",)}, "gebrochen"),
        ("kopieren", {PAST: ("kopierte",)}, "kopiert"),
        ("starten", {}, "gestartet"),
    ],
)
def test_known_forms_choose_the_class(german, lemma, known, participle):
    filled = paradigms.Filler(german).fill(Table(lemma, known), [PARTICIPLE, *known, ("N", "PL")])
    assert filled == {PARTICIPLE: participle}


@given(st.sampled_from(spanish()), st.data())
def test_a_known_table_comes_back_from_any_of_its_cells(table, data):
    kept = data.draw(st.sets(st.sampled_from(list(table.cells))))
    known = {tags: forms for tags, forms in table.cells.items() if tags in kept}
    filled = paradigms.Filler(spanish()).fill(Table(table.lemma, known), table.cells)
    assert known | {tags: (form,) for tags, form in filled.items()} == table.cells


def test_only_a_stem_with_gaps_fills_in_root_and_pattern():
    chance = random.Random(0)
    shapes = ["{}a{}a{}a", "ya{}{}u{}u", "{}u{}i{}a", "{}ā{}i{}", "ma{}{}ū{}", "u{}{}u{}"]
    roots = [chance.sample("bdfhjklnqrstz", 3) for _ in range(30)]
    found = tables("V;1 V;2 V;3 V;4 V;5 V;6", "\n".join(" ".join(s.format(*root) for s in shapes) for root in roots))
    results = compare_stems(found)
    assert results["subsequence"][:2] == results["multiset"][:2] == (18, 18)
    assert results["substring"].right < 9


def test_fill_answers_row_for_row():
    rows = "klingen\tklang\tV;PST;3;SG\nloben\t\tv;pst;3;pl\nklingen\t\tV.PTCP;PST\nHaus\t\tN;PL\n"
    done = run(FSTMORPH, "paradigms", "fill", "--tables", GERMAN, stdin=rows)
    assert [row.split("\t")[1] for row in done.stdout.splitlines()] == ["klang", "lobten", "geklungen", ""]
    assert "No class fits 1 of the empty cells" in done.stderr
    sheet = ITALIAN.read_text("utf-8") + "tornare,return,,torno\n"
    assert fstmorph("paradigms", "fill", stdin=sheet).endswith("tornare\ttornato\tV.PTCP;PST\n")


def test_compare_reports_each_definition():
    rows = fstmorph("paradigms", "compare", GERMAN).splitlines()
    assert [row.split()[0] for row in rows[1:]] == list(paradigms.DEFINITIONS)
    assert "too few tables" in refusal("paradigms", "compare", stdin=as_rows(english()[:3]))


def suspects_after_slip(found, right, wrong):
    mistyped = [
        Table(table.lemma, {tags: (wrong,) if forms == (right,) else forms for tags, forms in table.cells.items()})
        for table in found
    ]
    return [(suspect.form, suspect.expected) for suspect in paradigms.check(mistyped)]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("lernten", "lernetn"),
        ("gespielt", "gespelt"),
        ("gewohnt", "gwohnt"),
        ("fragte", "fraggte"),
        ("wanderten", "Wanderten"),
    ],
)
def test_a_slip_comes_first_with_its_correction(german, right, wrong):
    assert suspects_after_slip(german, right, wrong)[0] == (wrong, right)


@pytest.mark.parametrize(("right", "wrong"), [("gingen", "ginken"), ("brachten", "bracjten")])
def test_a_slip_is_found_in_a_verb_that_has_no_class(german, right, wrong):
    assert (wrong, right) in suspects_after_slip(german, right, wrong)


def test_the_command_prints_only_what_is_suspect():
    regular = "".join(ITALIAN.read_text("utf-8").splitlines(keepends=True)[:6])
    assert fstmorph("paradigms", "check", stdin=regular) == ""
    found = fstmorph("paradigms", "check", stdin=regular.replace("cantiamo", "cantiamp"))
    assert found == "cantare\tcantiamp\tV;PRS;1;PL\tcantiamo\n"


@given(
    st.lists(
        st.builds(
            Table,
            st.text("ab", min_size=1, max_size=3),
            st.dictionaries(
                st.sampled_from([("V",), ("V", "1"), ("V", "2"), ("N", "1")]),
                st.lists(st.text("abc ", min_size=1, max_size=4), min_size=1, max_size=2).map(tuple),
                min_size=1,
            ),
        ),
        max_size=6,
    )
)
def test_any_tables_can_be_checked_and_drawn(found):
    assert all(suspect.form != suspect.expected for suspect in paradigms.check(found))
    taxonomies = paradigms.classify(found)
    assert sum(each.size for taxonomy in taxonomies for each in taxonomy.classes) == len(found)
    assert paradigms.to_svg(taxonomies).startswith("<svg")
