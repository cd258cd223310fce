from random import Random

import pytest
from made_up_languages import LANGUAGES, circumfixing, cyrillic, harmonising, separable, table, tables_of, verbs

from fstmorph.core.tables import Table
from fstmorph.errors import InputError, ModelError
from fstmorph.learn.rules.evidence import predict_tables
from fstmorph.learn.rules.model import learn
from fstmorph.learn.rules.patterns import Edit
from fstmorph.learn.rules.record import Explainer, Witness, read_record, write_record
from fstmorph.learn.rules.seams import Seams
from fstmorph.learn.rules.split import split_tables
from fstmorph.learn.rules.vowels import find_vowels

PAST, PARTICIPLE = ("V", "PST"), ("V", "PTCP")


@pytest.mark.parametrize("language", LANGUAGES)
def test_unseen_lemmas_get_their_tables(language):
    tables = tables_of(language, 180)
    model = learn(tables[:150])
    assert [model.predict(table.lemma)[0].table for table in tables[150:]] == tables[150:]


def test_vowels_and_their_harmony_are_found():
    tables = tables_of(harmonising, 300)
    assert find_vowels(table.lemma for table in tables) == set("aouäöyie")
    state_after = learn(tables).groups[0].families[0].tracker.state_after
    assert state_after("kalikeli") == state_after("pulikeli") != state_after("kylikeli")


@pytest.mark.parametrize(
    ("words", "vowels"), [("tata toto titi tatot ketut nitet", "aeiou"), ("тата тото тити татот кетут нитет", "аеиоу")]
)
def test_a_consonant_with_most_neighbours_is_no_vowel(words, vowels):
    assert find_vowels(words.split()) == set(vowels)


def test_vowels_are_found_where_consonants_cluster():
    words = ["Bluff", "Sitzfleisch", "festquatschen", "sagen", "verfehlen", "Steinfrucht", "wackeln", "klumpen"]
    assert find_vowels(words) >= set("aeiu")


def test_an_ending_is_not_joined_where_it_makes_letters_that_no_form_has():
    patterns = [(Edit("en", "te"),), (Edit("en", "ete"),)]
    seams = Seams(["wohnen", "planen", "rechnen", "landen", "kneten"], [0, 0, 1, 1, 1], patterns)
    plain, with_vowel = seams.strangeness("trocknen", None)
    assert plain > with_vowel
    # A training word does not vouch for itself.
    assert seams.strangeness("planen", 0)[0] > seams.strangeness("planen", None)[0]


def test_gaps_may_be_filled_with_a_head_and_a_tail_that_overlap():
    tables = [table("a", X_A="a"), table("a", X_A="a"), table("aaa", X_A="a", X_B="a")]
    assert learn(tables).predict("aaa")[0].table == tables[2]


def test_tables_are_ranked_and_their_weights_are_probabilities():
    ranked = learn(verbs()).predict("ringen", count=5)
    assert [prediction.table.cells[PAST] for prediction in ranked] == [("rang",), ("ringte",)]
    assert sum(2.718281828**-prediction.weight for prediction in ranked) == pytest.approx(1)


def test_known_features_choose_the_group():
    model = learn(tables_of(cyrillic, 60) + verbs())
    assert ("N", "FEM", "INS") in model.predict("книга")[0].table.cells
    assert model.predict("папа", ["MASC"])[0].table.cells["N", "MASC", "NOM"] == ("папа",)
    assert model.predict("fragen")[0].table.pos == "V"
    assert model.predict("fragen", ["ADJ"]) == []


def test_a_gap_is_filled_in_agreement_with_the_given_cells():
    partial = [table("ringen", V_PST="ringte"), table("wringen", V_PST="wrang")]
    completed = learn(verbs() + partial).complete(partial)
    assert [table.cells[PARTICIPLE] for table in completed] == [("geringt",), ("gewrungen",)]


@pytest.mark.parametrize(("language", "kept"), [(circumfixing, 1), (circumfixing, 2), (separable, 1)])
def test_tables_with_few_cells_teach_whole_ones(language, kept):
    tables, chance = tables_of(language, 420), Random(0)
    sparse = [Table(table.lemma, dict(chance.sample(sorted(table.cells.items()), kept))) for table in tables[:400]]
    model = learn(sparse)
    assert [model.predict(table.lemma, ["V"])[0].table for table in tables[400:]] == tables[400:]


def test_text_overrules_the_model():
    model = learn(verbs())

    def past(counts):
        return predict_tables(model, [("ringen", ())], counts)[0].cells[PAST]

    assert past({}) == past({"ringen": 20, "rang": 9}) == ("rang",)
    assert past({"ringen": 20, "ringte": 9, "geringt": 6}) == ("ringte",)


def test_nothing_to_learn_from():
    with pytest.raises(InputError, match="at least one table"):
        learn([Table("empty", {})])


def test_a_guess_is_explained_by_its_closest_training_words():
    explain = Explainer(read_record(write_record(split_tables(verbs())))).explain
    head, stem, tail, _ = explain("leaken", "geleakt", ("PTCP", "V"))
    assert (head.old, head.new, stem, tail.old, tail.new) == ("", "ge", "leak", "en", "t")
    assert (tail.word_count, tail.witnesses[0]) == (14, Witness("haken", "gehakt", "aken"))
    assert explain("leaken", "lak", PAST) is None


@pytest.mark.parametrize("data", [b"", b"[]", b'{"version": 99}', b'{"version": 1, "cells": []}', b"\xff"])
def test_a_damaged_record_is_refused(data):
    with pytest.raises(ModelError, match="Build it again"):
        read_record(data)
