import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_text import stems

from fstmorph.core.patterns import GAP, Pattern
from fstmorph.learn.conflation import Guidance, conflate, gather_evidence
from fstmorph.learn.conflation.declared import collect_tables
from fstmorph.learn.conflation.lexemes import find_lexemes
from fstmorph.learn.conflation.vocabulary import Vocabulary
from fstmorph.learn.signatures import learn_signatures
from fstmorph.learn.signatures.numbering import numbered
from fstmorph.readers.patterns import read_patterns

STEMS = stems(120)


def inflected(shapes, some=STEMS):
    return [[shape.format(stem) for shape in shapes] for stem in some]


def counted(tables):
    return {form: 1 + number % 9 for number, forms in enumerate(tables) for form in forms}


def classes(counts, **guidance):
    vocabulary = Vocabulary(counts)
    evidence = gather_evidence(vocabulary, learn_signatures(vocabulary.counts), None, Guidance(**guidance))
    return set(map(frozenset, conflate(vocabulary.words, evidence, vocabulary.words, Guidance(**guidance))))


@pytest.mark.parametrize(
    ("shapes", "sides", "patterns"),
    [
        (["{}", "{}ed", "{}ing"], {"suffixes"}, "Ø -ed -ing"),
        (["she{}", "wy{}", "{}"], {"prefixes"}, "Ø she- wy-"),
        (["{}es", "{}y", "we{}es", "we{}y"], {"prefixes", "suffixes"}, "-es -y we-…-es we-…-y"),
    ],
)
def test_sides_and_signatures_are_found(shapes, sides, patterns):
    tables = inflected(shapes)
    signatures = learn_signatures(counted(tables))
    first = signatures.listed()[0]
    assert set(signatures.sides) == sides
    assert " ".join(map(str, first.patterns)) == patterns
    assert len(first.stems.keys() & set(STEMS)) > 110
    assert first.stems[STEMS[8]] == 9 * len(shapes)
    assert len(classes(counted(tables)) & set(map(frozenset, tables))) > 110


@given(st.lists(st.integers(0, 5) | st.integers(0, 2**64 - 1)))
def test_keys_are_numbered_as_they_first_appear(keys):
    assert numbered(np.array(keys, np.uint64)).tolist() == [list(dict.fromkeys(keys)).index(key) for key in keys]


def test_unrelated_words_are_not_cut():
    signatures = learn_signatures(dict.fromkeys(STEMS, 1))
    assert signatures.sides == ()
    assert not any(signatures.cuts().values())


def test_a_vowel_that_alternates_becomes_a_gap():
    plain = inflected(["{}", "{}es", "{}e", "{}en"], STEMS[:60])
    shapes = [(f"{stem[:3]}a{stem[4]}", f"{stem[:3]}ä{stem[4]}") for stem in STEMS[60:]]
    umlauted = [[back, back + "es", front + "e", front + "en"] for back, front in shapes]
    counts = counted(plain + umlauted)
    parts = learn_signatures(counts).parts
    frame = f"{STEMS[60][:3]}{GAP}{STEMS[60][4]}"
    assert parts[umlauted[0][0]] == (frame, Pattern(inner="a"))
    assert parts[umlauted[0][2]] == (frame, Pattern(inner="ä", suffix="e"))
    assert any(found >= set(umlauted[0]) for found in classes(counts))


def test_long_chains_of_suffixes_with_combining_marks_stay_together():
    chains = [a + b + c for a in ("", "ಗಳ", "ವರ") for b in ("", "ನ್ನು", "ಲ್ಲಿ", "ಿಂದ") for c in ("", "ಯೇ")]
    roots = [stem.translate(str.maketrans("bdfklmnprtvaiou", "ಬದಫಕಜಮಚಪಸತಹಾಿೊು")) for stem in stems(300)]
    tables = inflected(["{}" + chain for chain in chains], roots)
    assert len(classes(counted(tables)) & set(map(frozenset, tables))) > 280


def test_given_segmentations_decide_their_own_cuts_and_teach_affixes():
    counts = counted([*inflected(["{}", "{}ed", "{}ing"]), ["oxal", "oxalen"]])
    whole = STEMS[0] + "ing"
    before = learn_signatures(counts).cuts()
    assert (before[whole], before["oxalen"]) == ((5,), ())
    counts |= {"brutal": 1, "brutalen": 1}
    cuts = learn_signatures(counts, {whole: (whole,), "brutalen": ("brutal", "en")}).cuts()
    assert (cuts[whole], cuts["brutalen"], cuts["oxalen"]) == ((), (6,), (4,))


def test_two_headwords_never_share_a_class():
    tables = inflected(["{}", "{}ed", "{}ing"])
    assert frozenset(tables[0]) in classes(counted(tables))
    assert not any(found >= set(tables[0][::2]) for found in classes(counted(tables), headwords=tables[0][::2]))


def test_patterns_are_told_from_the_lemma():
    words = ["bäume", "baum", "baumes"], ["sagen", "sagte", "gesagt"]
    tree, say = find_lexemes(words, dict.fromkeys(words[0] + words[1], 1), {"baum", "sagen"})
    assert (tree.lemma, [*map(str, tree.patterns.values())]) == ("baum", ["-ä-…-e", "Ø", "-es"])
    assert (say.lemma, [*map(str, say.patterns.values())]) == ("sagen", ["-en", "-te", "ge-…-t"])


def test_declared_paradigms_collect_what_the_text_supports(tmp_path):
    (tmp_path / "patterns").write_text("weak: x+en, x+t, ge+x+t\nx+a+y, x+ä+y+e\n", "utf-8")
    words = ["sagen", "sagt", "gesagt", "lacht", "gelacht", "garten", "gast", "gäste", "rast"]
    tables = collect_tables(read_patterns(tmp_path / "patterns"), dict.fromkeys(words, 1))
    assert [(table.paradigm.name, *table.forms) for table in tables] == [
        ("weak", "sagen", "sagt", "gesagt"),
        ("x+a+y, x+ä+y+e", "gast", "gäste"),
        ("weak", "lachen", "lacht", "gelacht"),
    ]


@settings(max_examples=40)
@given(st.dictionaries(st.text("abé-", min_size=1, max_size=7), st.integers(0, 50), min_size=1, max_size=80))
def test_any_words_are_spelled_by_their_parts_and_fall_into_one_class_each(counts):
    for word, (stem, (prefix, inner, suffix)) in learn_signatures(counts).parts.items():
        assert prefix + stem.replace(GAP, inner) + suffix == word
    assert sorted(word for found in classes(counts) for word in found) == sorted(counts)
