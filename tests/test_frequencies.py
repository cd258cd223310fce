import math

from hypothesis import given
from hypothesis import strategies as st

from fstmorph.core.tables import Table
from fstmorph.language import Weights
from fstmorph.learn.frequencies import weigh
from fstmorph.learn.inventory import Frequency, Lexeme


def lexeme(pos, *cells):
    return Lexeme(
        Table(cells[0].split("|")[0], {(pos, str(n)): tuple(cell.split("|")) for n, cell in enumerate(cells)})
    )


def weighed(lexemes, counts, preferred=None):
    return [entry for entries in weigh(lexemes, Frequency(counts), Weights(), preferred or {}) for entry in entries]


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
