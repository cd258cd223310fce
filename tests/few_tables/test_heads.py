import pytest
from toy_verbs import CELLS, DONE, HE_DID, SEEDS, UNSEEN, text_counts, verb

from fstmorph.core.tables import Table
from fstmorph.learn.mrf.factors import examples_of
from fstmorph.learn.mrf.links import LEMMA, Links
from fstmorph.learn.mrf.phonotactics import Phonotactics, sample_words
from fstmorph.learn.mrf.rhymes import Rhymes
from fstmorph.learn.mrf.sounds import Sounds
from fstmorph.learn.mrf.teaching import Teacher
from fstmorph.learn.mrf.transducer import learn_alphabet
from fstmorph.learn.mrf.zones import find_kinds
from fstmorph.learn.text.mixture import Found, Mixture
from fstmorph.learn.text.words import Words

VOWELS = "aeiouö"


def with_e(stem):
    """`kosten`, `kostete`."""
    forms = [stem + ending for ending in ("en", "e", "est", "et", "et", "ete", "etest", "eten")] + [f"ge{stem}et"]
    return Table(stem + "en", dict(zip(CELLS, zip(forms), strict=True)))


TABLES = [*SEEDS, with_e("kost"), with_e("rett"), with_e("hüt")]
LEMMAS = [onset + vowel + coda + "en" for onset in "bfhlrsw" for vowel in "aeiou" for coda in ("d", "nd", "gn", "lt")]


def preferred(known, target, *forms):
    weights = Rhymes(Links(TABLES, learn_alphabet(examples_of(TABLES)))).weigh(known, target, forms)
    return forms[weights.index(max(weights))]


@pytest.mark.parametrize(("lemma", "past"), [("falten", "faltete"), ("baden", "badete"), ("toben", "tobte")])
def test_a_few_rhymes_overrule_the_majority(lemma, past):
    assert preferred({LEMMA: lemma}, HE_DID, lemma[:-2] + "te", lemma[:-2] + "ete") == past


@pytest.mark.parametrize(("past", "participle"), [("winkte", "gewinkt"), ("wank", "gewunken")])
def test_a_known_cell_draws_the_others_into_its_class(past, participle):
    tables = [*SEEDS, verb("blink")]
    rhymes = Rhymes(Links(tables, learn_alphabet(examples_of(tables))))
    (alone,) = rhymes.weigh({LEMMA: "winken"}, DONE, [participle])
    assert rhymes.weigh({LEMMA: "winken", HE_DID: past}, DONE, [participle])[0] > alone


def test_under_harmony_the_last_vowel_outweighs_the_rhyme():
    words = {"ü": "gül süt gün yüz", "i": "dil diş iz bin", "u": "pul kuş tuz un"}
    tables = [Table(word, {DONE: (word + vowel,)}) for vowel, some in words.items() for word in some.split()]
    rhymes = Rhymes(Links(tables, learn_alphabet(examples_of(tables))))
    front, rounded = rhymes.weigh({LEMMA: "düş"}, DONE, ["düşi", "düşü"])
    assert rounded > front


def test_listed_lemmas_show_which_runs_of_sounds_are_avoided():
    def surplus(lemmas):
        oddness = Phonotactics(sample_words(TABLES, lemmas), VOWELS).oddness
        return oddness("regnen", "regnte") - oddness("regnen", "regnete")

    assert surplus(LEMMAS) > surplus([]) + 1
    assert surplus([*LEMMAS, *(lemma[:-2] + "ten" for lemma in LEMMAS)]) < 0.5


def test_an_odd_lemma_does_not_count_against_its_forms():
    oddness = Phonotactics(sample_words(TABLES, LEMMAS), VOWELS).oddness
    assert oddness("agntmalen", "agntmalte") == oddness("malen", "malte") < oddness("malen", "agntmalte")


def test_a_form_that_no_seed_rhymes_with_is_made_pronounceable():
    def pasts(lemmas):
        teacher = Teacher(TABLES, find_kinds(TABLES), lemmas)
        return [teacher.predict(lemma, 0).cells[HE_DID][0] for lemma in ("regnen", "warnen")]

    assert pasts([]) == ["regnte", "warnte"]
    assert pasts(LEMMAS) == ["regnete", "warnte"]


@pytest.mark.parametrize("table", [with_e("land"), with_e("kost")])
def test_like_consonants_that_no_seed_joins_keep_their_vowel(table):
    predicted = Teacher(SEEDS, find_kinds(SEEDS)).predict(table.lemma, 0).cells
    assert [predicted[tags] for tags in CELLS[3:]] == [table.cells[tags] for tags in CELLS[3:]]


def test_like_consonants_merge_before_a_third():
    assert Teacher(SEEDS, find_kinds(SEEDS)).predict("tanzen", 0).cells[CELLS[2]] == ("tanzt",)


def test_like_consonants_meet_where_a_seed_shows_it():
    tables = [*SEEDS, verb("plant")]
    assert Teacher(tables, find_kinds(tables)).predict("landen", 0).cells[HE_DID] == ("landte",)


def test_letters_of_other_scripts_keep_their_identity():
    assert Sounds("aeо").groups("Ďasen дом") == "tasan дaм"


def test_a_regular_lexeme_teaches_its_unseen_cells_too():
    def found(table):
        forms = {tags: forms[0] for tags, forms in table.cells.items()}
        return Found(table.lemma, 0, True, forms, list(forms.values()), [HE_DID])

    mixture = Mixture(SEEDS, find_kinds(SEEDS), Words(text_counts(SEEDS + UNSEEN), {}))
    lessons = mixture.teaching_tables([found(verb("klag")), found(verb("spring", "sprang", "sprung"))])
    assert {table.lemma: list(table.cells) for table in lessons[len(SEEDS) :]} == {
        "klagen": CELLS,
        "springen": [HE_DID],
    }


def test_no_lemmas_are_made_up_from_very_long_ones():
    tables = [verb("lam" * 60 + "sag"), verb("mal" * 60 + "lob")]
    assert Teacher(tables, find_kinds(tables)).lessons(0) == []
