from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_tables import GERMAN, PRESENT, as_rows, english, tables
from support import fstmorph

from fstmorph import InputError, paradigms
from fstmorph.cli.paradigms import STEMS
from fstmorph.core.tables import Table
from fstmorph.learn.paradigms.common import MAX_TIES, common_subsequences, common_substrings
from fstmorph.learn.paradigms.templates import bindings, fillers

PODER = tables(PRESENT, "puedo puedes puede podemos podeis pueden")
few_forms = st.lists(st.text("abc", min_size=1, max_size=7), min_size=1, max_size=4)


def table_of(forms):
    return Table(forms[0], {("V", str(number)): (form,) for number, form in enumerate(forms)})


def has_in_order(letters, form):
    rest = iter(form)
    return all(letter in rest for letter in letters)


def test_poder_has_one_multiset_and_two_subsequences():
    (multiset,) = paradigms.find_stems(PODER, "multiset")
    assert sorted("".join(multiset.pieces)) == ["d", "e", "p"]
    assert sorted(multiset.alternatives("puedes")) == ["[p]u[ed]es", "[p]ue[de]s"]
    (subsequence,) = paradigms.find_stems(PODER, "subsequence")
    assert str(subsequence) == "p-d"
    assert subsequence.alternatives("puedes") == ["[p]ue[d]es", "[p]u[e]des", "[p]ued[e]s"]


def test_arabic_gives_its_root():
    for forms, root in (
        ("kataba yaktubu kutiba uktub kātib", "k-t-b"),
        ("كَتَبَ يَكْتُبُ كُتِبَ اُكْتُبْ كَاتِب", "ك-ت-ب"),
    ):
        assert str(*paradigms.find_stems([table_of(forms.split())])) == root


def test_german_has_a_circumfix():
    stems = {stem.table.lemma: stem for stem in paradigms.find_stems(paradigms.read_tables(GERMAN))}
    assert stems["machen"].segments("gemacht") == [("ge", False), ("mach", True), ("t", False)]
    assert stems["singen"].marked("gesungen") == "ge[s]u[ng]en"
    assert stems["geben"].marked("gegeben") == "ge[g]e[b]en"


def test_a_multiset_follows_a_particle_that_moves():
    (stem,) = paradigms.find_stems([table_of(["absetzen", "setzte ab", "abgesetzt"])], "multiset")
    assert stem.marked("setzte ab") == "[setz]t[e] [ab]"
    assert stem.marked("abgesetzt") == "[ab]g[esetz]t"


def test_other_tables_settle_a_tie_that_one_table_leaves():
    tied = table_of(["ab", "ba"])
    for others, expected in ((["xb", "bx"], "a"), (["ax", "xa"], "b")):
        others = [table_of([form.replace("x", stem) for form in others]) for stem in ("kk", "mm")]
        assert str(paradigms.find_stems([tied, *others], "substring")[0]) == expected


@given(few_forms)
def test_the_longest_are_those_of_an_exhaustive_search(forms):
    first = forms[0]
    picks = {"".join(pick) for size in range(len(first) + 1) for pick in combinations(first, size)}
    for search, holds in ((common_subsequences, has_in_order), (common_substrings, lambda text, form: text in form)):
        common = [text for text in picks if all(holds(text, form) for form in forms)]
        longest = sorted(text for text in common if len(text) == max(map(len, common)))
        assert len(longest) > MAX_TIES or sorted(search(forms)) == longest


@given(few_forms, st.sampled_from(paradigms.DEFINITIONS))
def test_stem_and_rest_spell_each_form(forms, definition):
    (stem,) = paradigms.find_stems([table_of(forms)], definition)
    letters = Counter("".join(stem.pieces))
    for form in forms:
        assert "".join(text for text, _ in stem.segments(form)) == form
        assert Counter("".join(text for text, is_stem in stem.segments(form) if is_stem)) == letters
        found = bindings(stem.templates[form], form)
        assert found and all(stem.templates[form].translate(fillers(pieces)) == form for pieces in found)
    if definition == "multiset":
        assert letters == +Counter({letter: min(form.count(letter) for form in forms) for letter in "abc"})


def test_two_hundred_long_forms():
    root = "ktbrslmnqdfhzjwxvgcp"
    vowels = ["a", "ii", "", "uu", "e", "oa", "y"]
    forms = ["".join(letter + vowels[(n // 7 + at * n) % 7] for at, letter in enumerate(root)) for n in range(200)]
    (stem,) = paradigms.find_stems([table_of([f"{number}{form}" for number, form in enumerate(forms)])])
    assert "".join(stem.pieces) == root


def test_bad_arguments_are_named():
    with pytest.raises(InputError, match="not 'prefix'"):
        paradigms.find_stems(PODER, "prefix")
    with pytest.raises(InputError, match="'go' is empty"):
        paradigms.classify([Table("go", {})])


def test_the_command_shows_each_form_as_stem_and_rest():
    assert STEMS == paradigms.DEFINITIONS
    assert "buy\tbought\tV;PST\tb-u\t[b]o[u]ght\n" in fstmorph("paradigms", "stems", stdin=as_rows(english()))
    rows = fstmorph("paradigms", "stems", "--ties", stdin=as_rows(PODER)).splitlines()
    assert rows[3].split("\t")[3:] == ["p-d", "[p]o[d]emos", "[p]od[e]mos"]
