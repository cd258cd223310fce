import io
from zipfile import ZipFile

import pytest
from edge_tries import answers_of
from hypothesis import given
from hypothesis import strategies as st
from toy_verbs import DONE, HE_DID, SEEDS, THEY_DID

from fstmorph.core.tables import Table
from fstmorph.errors import ModelError
from fstmorph.learn.mrf.edits import Alphabet
from fstmorph.learn.mrf.factors import edit_factor, examples_of, train_transducers
from fstmorph.learn.mrf.field import Field
from fstmorph.learn.mrf.judges import Judges
from fstmorph.learn.mrf.links import LEMMA, Links
from fstmorph.learn.mrf.sounds import find_harmony, vowels_of
from fstmorph.learn.mrf.store import read_field, write_field
from fstmorph.learn.mrf.transducer import EditTransducer, Example, Style, learn_alphabet
from fstmorph.learn.mrf.tries import distil_cells
from fstmorph.learn.mrf.zones import find_kinds, find_zones

words = st.text("ab ä", min_size=1, max_size=7).filter(str.strip)
IN = ("N", "IN")
FINNISH = [
    *(Table(word, {IN: (word + "ssa",)}) for word in ["talo", "koulu", "auto", "kala", "sauna", "koti", "tuoli"]),
    *(Table(word, {IN: (word + "ssä",)}) for word in ["kylä", "pöytä", "tyttö", "hylly", "pöllö", "täti", "yö"]),
]


def best(found):
    return max(found, key=found.get)


@pytest.fixture(scope="module")
def transducers():
    return train_transducers(examples_of(SEEDS))


@given(words, words, st.booleans(), st.sampled_from([1, 3]))
def test_any_pair_can_be_learned(lemma, form, backwards, opening):
    transducer = EditTransducer(Alphabet("ab ä", "aä", ("", "")), Style(backwards, opening))
    transducer.train([Example(lemma, IN, form)], epochs=40, rate=0.5)
    found = transducer.likeliest(lemma, IN)
    assert best(found) == form
    assert transducer.probability(lemma, IN, form) <= found[form] + 1e-6
    assert sum(found.values()) <= 1 + 1e-5


def test_both_directions_copy_unknown_letters(transducers):
    assert {best(transducer.likeliest("çañen", DONE)) for transducer in transducers} == {"geçañt"}


def test_an_unseen_cell_borrows_through_its_tags():
    endings = {("N", "SG", "DAT"): "ka", ("N", "SG", "ABL"): "dan", ("N", "SG", "NOM"): ""}
    endings |= {("N", "PL", "NOM"): "lar", ("N", "PL", "DAT"): "larka"}
    tables = [
        Table(lemma, {tags: (lemma + ending,) for tags, ending in endings.items()})
        for lemma in ["at", "kuş", "top", "baş", "kitap", "halk"]
    ]
    examples = examples_of(tables)
    field = Field(tables, edit_factor(train_transducers(examples), examples), learn_alphabet(examples))
    unseen = "N", "PL", "ABL"
    assert field.best_forms({LEMMA: "taş", ("N", "PL", "NOM"): "taşlar"}, [unseen]) == {unseen: "taşlardan"}


def test_the_judges_want_the_markers_of_all_the_tags():
    endings = {("N", "NOM", "SG"): "", ("N", "NOM", "PL"): "k", ("N", "DAT", "SG"): "nak"}
    examples = [Example(word, tags, word + end) for word in ("hajó", "ajtó", "kapu") for tags, end in endings.items()]
    judges, forms = Judges(examples, "aeiouó"), ["videó", "videók", "videónak", "videóknak"]
    assert [judges.weigh("videó", tags, forms).argmax() for tags in endings] == [0, 1, 2]
    _, plural, _, both = judges.weigh("videó", ("N", "DAT", "PL"), forms)
    assert both > plural


def test_what_an_ending_does_to_a_stem_carries_over_to_other_cells():
    cells = {("V", "A"): "e", ("V", "B"): "emos", ("V", "C"): "en", ("V", "D"): "o", ("V", "E"): "amos"}
    examples = [
        Example(stem + "ar", tags, (stem + ending).replace("ce", "que"))
        for stem in ("toc", "sac", "busc", "pec", "habl", "cant", "mir", "llam")
        for tags, ending in cells.items()
        if not (stem.endswith("c") and tags[1] in "CE")
    ]
    chance = train_transducers(examples)[1].probability
    assert chance("marcar", ("V", "C"), "marquen") > 3 * chance("marcar", ("V", "E"), "marquamos")


def test_a_vowel_of_the_ending_is_no_change_of_stem():
    tables = [Table(stem + "are", {("V", "1"): (stem + "o",)}) for stem in ("parl", "cant", "am")]
    links = Links(tables, learn_alphabet(examples_of(tables)))
    assert [links.edges_of("sonare", form).changes_vowel for form in ("sono", "sano")] == [False, True]


def test_a_particle_moves_to_the_end():
    pairs = [("auf", "mach"), ("an", "sag"), ("ab", "hol"), ("aus", "lach"), ("auf", "sag"), ("an", "lach")]
    tables = [Table(f"{particle}{stem}en", {HE_DID: (f"{stem}te {particle}",)}) for particle, stem in pairs]
    assert best(train_transducers(examples_of(tables))[0].likeliest("auflachen", HE_DID)) == "lachte auf"


def test_harmony_is_found_and_distilled():
    spellings = [forms[0] for table in FINNISH for forms in table.cells.values()]
    sides = {frozenset(side) - {"i"} for side in find_harmony(spellings, vowels_of(spellings))}
    assert sides == {frozenset("aou"), frozenset("äöy")}
    (tries,) = distil_cells(FINNISH, learn_alphabet(examples_of(FINNISH)))
    assert [next(answers_of(tries, word)).text for word in ("bar", "tär")] == ["barssa", "tärssä"]


def test_the_past_is_one_zone():
    zones = find_zones(find_kinds(SEEDS)[0].cells, Links(SEEDS, learn_alphabet(examples_of(SEEDS))), {})
    heads = {tags: zone.head for zone in zones for member in zone.members for tags in member}
    assert heads[THEY_DID] == heads[HE_DID] not in (LEMMA, heads[DONE])


def test_genders_are_kinds():
    cells = [(case, number) for case in ("NOM", "DAT") for number in ("SG", "PL")]
    nouns = [("Tag", "MASC"), ("Weg", "MASC"), ("Frau", "FEM")]
    tables = [Table(lemma, {("N", gender, *cell): (lemma,) for cell in cells}) for lemma, gender in nouns]
    assert [kind.lemmas for kind in find_kinds(tables)] == [["Tag", "Weg"], ["Frau"]]


def test_a_stored_field_answers_alike(transducers):
    tables, loaded = read_field(write_field(SEEDS, transducers), "field.npz")
    assert tables == SEEDS
    for ours, theirs in zip(transducers, loaded, strict=True):
        expected = ours.likeliest("winken", HE_DID)["winkte"]
        assert theirs.likeliest("winken", HE_DID)["winkte"] == pytest.approx(expected, abs=0.1)


def test_a_damaged_field_is_refused(transducers):
    data = write_field(SEEDS, transducers)
    swapped = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as whole, ZipFile(swapped, "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, whole.read(name.replace("0.sizes", "1.sizes")))
    for damaged in b"", b"junk", data[: len(data) // 2], swapped.getvalue():
        with pytest.raises(ModelError, match=r"field\.npz is damaged"):
            read_field(damaged, "field.npz")
