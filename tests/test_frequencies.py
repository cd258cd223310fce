import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstmorph.core.tables import Table
from fstmorph.language import Language
from fstmorph.learn.frequencies import weigh
from fstmorph.learn.inventory import Evidence, Frequency, Lexeme


def lexeme(pos, *cells):
    return Lexeme(
        Table(cells[0].split("|")[0], {(pos, str(n)): tuple(cell.split("|")) for n, cell in enumerate(cells)})
    )


def weighed(lexemes, counts, preferred=None, **usage):
    evidence, language = Evidence(Frequency(counts), **usage), Language(code="xx", name="Test", folder=Path())
    return [entry for entries in weigh(lexemes, evidence, language, preferred or {}) for entry in entries]


def lemmas(entries, form):
    ranked = sorted(entries, key=lambda entry: entry.weight)
    return list(dict.fromkeys(entry.lemma for entry in ranked if entry.form.casefold() == form))


HOMOGRAPHS = [lexeme("V", "sein", "war", "waren"), lexeme("N", "Ware", "Waren")]


def test_a_shared_form_goes_to_the_lemma_whose_other_forms_are_frequent():
    assert lemmas(weighed(HOMOGRAPHS, {"sein": 1e-3, "war": 1e-3, "waren": 1e-3, "ware": 1e-5}), "waren")[0] == "sein"
    assert lemmas(weighed(HOMOGRAPHS, {"sein": 1e-5, "war": 1e-5, "waren": 1e-3, "ware": 1e-3}), "waren")[0] == "Ware"


def test_a_noun_keeps_a_count_that_a_rare_verb_cannot_explain():
    lexemes = [lexeme("V", "nähen", "nähe", "näht", "nähte", "genäht"), lexeme("N", "Nähe")]
    counts = {"nähe": 1e-4, "nähen": 1e-6, "näht": 1e-6, "nähte": 1e-6, "genäht": 1e-6}
    assert lemmas(weighed(lexemes, counts), "nähe") == ["Nähe", "nähen"]


def test_a_preference_overrules_the_counts():
    lexemes = [lexeme("V", "fällen", "gefällt"), lexeme("V", "gefallen", "gefällt")]
    counts = {"fällen": 1e-3, "gefällt": 1e-3, "gefallen": 1e-6}
    assert lemmas(weighed(lexemes, counts), "gefällt")[0] == "fällen"
    assert lemmas(weighed(lexemes, counts, {"gefällt": "gefallen"}), "gefällt")[0] == "gefallen"


def first(entries, word):
    """As the listed tier reads it, which adds 2.5 for a capital."""
    costs = {word.lower(): 2.5, word: 0}
    return min((entry.weight + costs[entry.form], entry.lemma) for entry in entries if entry.form in costs)[1]


def test_a_count_is_shared_by_how_often_the_word_has_a_capital():
    lexemes = [lexeme("ADJ", "nah", "nächste"), lexeme("N", "Nächste")]
    counts = {"nah": 1e-6, "nächste": 1e-4}
    shares = {0.02: "nah", 0.9: "Nächste"}
    assert {s: lemmas(weighed(lexemes, counts, capitals={"nächste": s}), "nächste")[0] for s in shares} == shares


def test_a_name_does_not_take_the_count_of_its_letters_in_lower_case():
    lexemes = [lexeme("N", "grave", "graves"), lexeme("PROPN", "Graves")]
    entries = weighed(lexemes, {"grave": 1e-7, "graves": 1e-4}, capitals={"graves": 0.2})
    assert lemmas(entries, "graves") == ["grave", "Graves"]


@pytest.mark.parametrize("noun", [10 ** (-step / 8) for step in range(28, 52)])
def test_the_counts_decide_between_a_noun_and_the_start_of_a_sentence(noun):
    lexemes = [lexeme("V", "stellen", "stellt"), lexeme("N", "Posten", "Stellen")]
    entries = weighed(lexemes, {"stellen": 1e-4, "stellt": 1e-4, "posten": noun})
    verb, plural = (entry.weight for entry in entries if entry.form.lower() == "stellen")
    assert verb + 2.5 != plural
    if not 2e-6 < noun < 3e-5:
        assert first(entries, "Stellen") == ("Posten" if noun > 1e-5 else "stellen")


def test_a_cluster_overrules_the_counts_unless_a_word_list_does():
    adverbs, nouns = ([f"{letter}{kind}" for letter in "abcdefghijklmnopqrstuvwxyz"] for kind in ("adv", "noun"))
    lexemes = [lexeme("ADV", word) for word in [*adverbs, "leider"]]
    lexemes += [lexeme("N", word.title()) for word in [*nouns, "leider"]]
    counts = dict.fromkeys([*adverbs, *nouns, "leider"], 1e-5)
    clusters = {word.title(): cluster for cluster, words in enumerate([adverbs, nouns]) for word in words}

    def lemma(cluster, preferred=None):
        entries = weighed(lexemes, counts, preferred, clusters=clusters | {"Leider": cluster})
        return first(entries, "Leider")

    assert [lemma(0), lemma(1), lemma(0, {"Leider": "Leider"})] == ["leider", "Leider", "Leider"]


def test_weight_is_the_negative_log_of_the_folded_frequency():
    (entry,) = weighed([lexeme("N", "Straße")], {"strasse": 1e-4, "rare": 1e-8})
    assert abs(entry.weight + math.log(1e-4)) <= 0.25


def test_tables_without_rivals_share_their_relative_weights():
    lexemes = [lexeme("N", "Tag", "Tage"), lexeme("N", "Weg", "Wege")]
    day, days, way, ways = weighed(lexemes, {"tag": 1e-3, "tage": 1e-3, "weg": 1e-4, "wege": 1e-7})
    assert days.weight - day.weight == ways.weight - way.weight
    assert day.weight < way.weight


FORMS = st.text("ab", min_size=1, max_size=3)


@given(
    st.lists(st.lists(FORMS, min_size=1, max_size=4), min_size=1, max_size=8, unique_by=lambda forms: forms[0]),
    st.dictionaries(FORMS, st.floats(1e-8, 1e-2)),
)
def test_weights_are_in_range_on_the_grid_and_never_tied_between_lemmas(tables, counts):
    best = {}
    for entry in weighed([lexeme("N", *forms) for forms in tables], counts):
        assert 0 <= entry.weight < 60 and entry.weight % 0.25 == 0
        best[entry.form, entry.lemma] = min(entry.weight, best.get((entry.form, entry.lemma), math.inf))
    assert len({(form, weight) for (form, _), weight in best.items()}) == len(best)


@given(st.lists(FORMS, min_size=2, max_size=4, unique=True), FORMS, st.dictionaries(FORMS, st.floats(1e-8, 1e-2)))
def test_the_preferred_variant_is_lightest(variants, rival, counts):
    entries = weighed([lexeme("N", "|".join(variants)), lexeme("V", "x", rival)], counts)
    weights = [entry.weight for entry in entries if entry.tags[0] == "N"]
    assert weights == sorted(set(weights))
