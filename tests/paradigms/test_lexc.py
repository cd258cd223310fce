"""Both stock compilers turn the grammar into exactly the tables' relation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_tables import GERMAN
from support import flookup, fstmorph, hfst_lookup, output, require

from fstmorph import paradigms
from fstmorph.core.tables import Table


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    require("hfst-lexc", "hfst-fst2strings", "hfst-invert", "hfst-fst2fst", "hfst-lookup", "foma", "flookup")
    return tmp_path_factory.mktemp("lexc")


def relation(tables):
    cells = ((table.lemma, tags, forms) for table in tables for tags, forms in table.cells.items())
    return {("+".join((lemma, *tags)), form) for lemma, tags, forms in cells for form in forms}


def paths(att):
    """The pairs of strings of an acyclic transducer in AT&T text."""
    names = {"@0@": "", "@_SPACE_@": " "}
    arcs, finals = {}, set()
    for fields in (line.split("\t") for line in att.split("\n") if line):
        if len(fields) < 4:
            finals.add(fields[0])
        else:
            arcs.setdefault(fields[0], []).append([fields[1], *(names.get(text, text) for text in fields[2:4])])

    def onward(state):
        yield from [("", "")] * (state in finals)
        for target, upper, lower in arcs.get(state, ()):
            yield from ((upper + more_upper, lower + more_lower) for more_upper, more_lower in onward(target))

    return set(onward("0"))


def compiled(folder, grammar):
    (folder / "g.lexc").write_text(grammar, "utf-8")
    output("hfst-lexc", "-q", "g.lexc", "-o", "g.hfst", cwd=folder)
    output("foma", "-e", "read lexc g.lexc", "-e", "write att g.att", "-e", "save stack g.foma", "-s", cwd=folder)
    return paths(output("hfst-fst2txt", folder / "g.hfst")), paths((folder / "g.att").read_text("utf-8"))


def test_german_verbs(folder):
    grammar = fstmorph("paradigms", "lexc", GERMAN)
    assert compiled(folder, grammar) == (relation(paradigms.read_tables(GERMAN)),) * 2
    assert "\nmachen:mach V1 ;\n" in grammar
    assert grammar.count("LEXICON") < len(paradigms.read_tables(GERMAN))


def test_a_word_added_by_hand_inflects_with_its_class(folder):
    grammar = fstmorph("paradigms", "lexc", GERMAN).replace("machen:mach V1 ;", "loben:lob V1 ;")
    compiled(folder, grammar)
    assert flookup(folder / "g.foma", ["lobten"]) == {"lobten": {"loben+V+PST+3+PL"}}
    assert hfst_lookup(folder / "g.hfst", ["loben+V+PST+3+PL"]) == {"loben+V+PST+3+PL": [("lobten", 0)]}


ODD = ["0", "10%", "a;b", "!x", "a b", "#", "a:b", '"q"', "<a>", "END", "LEXICON", "Lexicon", "Multichar_Symbols"]
ODD += ["Definitions", "x+V", "%0", "a\u00a0b", "@0@", "@P.A.B@", "$", "[a|b]*", "{a}", "a\\b", "ẹ̀", "كَتَب", "a\u200cb"]


def test_users_text_stays_text(folder):
    features = [("V", "PSS0"), ("V", "IN+ESS"), ("V", "NOM(3;SG)"), ("V", "1:SG"), ("V", "0"), ("V", "A!%")]
    tables = [
        Table(
            word,
            {
                tags: (word + ending,)
                for tags, ending in zip(features, ["", "0", " ;", "\u0301", "%", "!"], strict=True)
            },
        )
        for word in ODD
    ]
    tables.append(Table("go", {("V;X", "1"): ("went", "END"), ("V;X", "2"): ("0",)}))
    assert compiled(folder, paradigms.to_lexc(paradigms.classify(tables))) == (relation(tables),) * 2


words = st.text('ab0%;!: #<>"@+ä', min_size=1, max_size=4)
cells = st.dictionaries(st.sampled_from([("V", "1"), ("V", "2"), ("V", "10")]), st.tuples(words), min_size=1)


@settings(max_examples=25)
@given(st.lists(st.builds(Table, words, cells), min_size=1, max_size=8), st.sampled_from(paradigms.DEFINITIONS))
def test_any_tables(folder, tables, definition):
    assert compiled(folder, paradigms.to_lexc(paradigms.classify(tables, definition))) == (relation(tables),) * 2
