from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from made_up_languages import separable, table, tables_of, verbs

from fstmorph.core.align import changes
from fstmorph.core.tables import Table
from fstmorph.learn.rules.extract import Rule, apply_rules, extract_rules
from fstmorph.learn.rules.split import MOVED, Edge, split_tables

words = st.text("abä 語", max_size=9)


@given(words, words)
def test_changes_turn_the_source_into_the_target_and_never_touch(source, target):
    found = changes(source, target)
    rebuilt = source
    for start, end, target_start, target_end in reversed(found):
        rebuilt = rebuilt[:start] + target[target_start:target_end] + rebuilt[end:]
    assert rebuilt == target
    assert all(one.end < other.start for one, other in pairwise(found))


def test_a_prefix_that_repeats_the_stem_goes_to_the_edge():
    assert changes("geben", "gegeben") == [(0, 0, 0, 2)]


def test_dringen_gives_an_i_rule_and_an_en_rule():
    assert extract_rules("dringen", ["dringe", "dringst", "dringt", "drang"]) == [
        Rule(2, 3, ("i", "i", "i", "a")),
        Rule(5, 7, ("e", "st", "t", "")),
    ]


@given(words, st.lists(words, min_size=1, max_size=5))
def test_any_table_is_reproduced_by_its_rules(lemma, forms):
    assert apply_rules(lemma, extract_rules(lemma, forms), len(forms)) == forms


@given(st.lists(st.tuples(words, st.lists(st.lists(words, min_size=1, max_size=2), min_size=1, max_size=3))))
def test_any_table_is_reproduced_by_its_head_and_tail(raw):
    tables = [Table(lemma, {("X", str(n)): tuple(forms) for n, forms in enumerate(cells)}) for lemma, cells in raw]
    for given_table, split in zip(tables, split_tables(tables), strict=True):
        assert split.forms() == [form for forms in given_table.cells.values() for form in forms]


def test_a_stem_vowel_joins_the_tail():
    singen = next(split for split in split_tables(verbs()) if split.lemma == "singen")
    assert (singen.head, singen.stem, singen.tail) == (
        Edge("", ("", "", "ge")),
        "s",
        Edge("ingen", ("ingen", "ang", "ungen")),
    )


def test_a_particle_joins_the_head_wherever_it_stands():
    absetzen = table("absetzen", V_NFIN="absetzen", V_PST="setzte ab", V_PTCP="abgesetzt")
    split = split_tables([absetzen, *tables_of(separable, 20)])[0]
    assert split.head == Edge("ab", ("ab", f" ab{MOVED}", "abge"))
    assert split.tail == Edge("en", ("en", "te", "t"))


def test_a_head_that_other_tables_have_mends_a_misleading_alignment():
    denken = table("denken", V_NFIN="denken", V_PST="dachte", V_PTCP="gedacht")
    split = split_tables([denken, *verbs()])[0]
    assert (split.head, split.stem, split.tail) == (
        Edge("", ("", "", "ge")),
        "d",
        Edge("enken", ("enken", "achte", "acht")),
    )
