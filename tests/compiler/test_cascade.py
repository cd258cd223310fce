"""The toy language's cascade, through the stock tools and our own."""

import pytest
from support import flookup, fstmorph, hfst_lookup, lines, readings

import fstmorph as package

LEMMAS = {
    "listed": {"Häusern": "Haus", "Ging": "gehen", "Masse": "Masse", "Maße": "Maß", "1.000": "1.000"},
    "respelled": {
        "häuser": "Haus",
        "HÄUSER": "Haus",
        "STRASSE": "Straße",
        "Strassen": "Straße",
        "Haeuser": "Haus",
        "Häuſer": "Haus",
        "daß": "dass",
        "Schiffahrt": "Schifffahrt",
        "geht's": "gehen",
        "gehts": "gehen",
        "gehn": "gehen",
        "geh’n": "gehen",
        "LehrerInnen": "Lehrerin",
        "Lehrer*in": "Lehrerin",
    },
    "built": {
        "Straßenbahnlinien": "Straßenbahnlinie",
        "Zeitungsplätzen": "Zeitungsplatz",
        "zeitungsplaetze": "Zeitungsplatz",
        "Grünplätze": "Grünplatz",
        "unsicheren": "unsicher",
        "rausging": "rausgehen",
        "rauszugehen": "rausgehen",
        "Stellungen": "Stellung",
        "Ωmega-3-Häuser": "Ωmega-3-Haus",
        "Straßen" + "bahn" * 50 + "häuser": "Straßen" + "bahn" * 50 + "haus",
    },
    "guessed": {"geleakt": "leaken", "жжжж": "жжжж"},
}
WORDS = [word for words in LEMMAS.values() for word in words]


@pytest.mark.parametrize(
    ("tier", "word", "lemma"), [(t, *pair) for t, words in LEMMAS.items() for pair in words.items()]
)
def test_the_first_tier_that_knows_a_word_gives_its_lemma(toy, tier, word, lemma):
    best = package.load(toy).analyse(word)[0]
    assert (best.lemma, best.tier) == (lemma, tier)


def test_the_stock_tools_give_our_readings(toy, stock_tools):
    ours = readings(fstmorph("analyse", toy, stdin=lines(WORDS)))
    first_tier = hfst_lookup(toy / "analyser.hfstol", WORDS, "-C", "priority-union")
    all_tiers = hfst_lookup(toy / "analyser.hfstol", WORDS)
    foma = flookup(toy / "analyser.foma", WORDS)
    for word in WORDS:
        assert dict(ours[word]) == dict(reversed(first_tier[word]))
        assert {analysis for analysis, _ in ours[word]} == foma[word]
        assert all_tiers[word][: len(first_tier[word])] == first_tier[word]


def test_the_stock_tools_read_decomposed_letters_and_soft_hyphens(toy, stock_tools):
    words = ["Ha\u0308usern", "Häu\u00adsern"]
    found = hfst_lookup(toy / "analyser.hfstol", words)
    assert [found[word][0][0] for word in words] == ["Haus+N+NEUT+DAT+PL+RESPELLED"] * 2
    assert flookup(toy / "analyser.foma", words) == {word: {"Haus+N+NEUT+DAT+PL+RESPELLED"} for word in words}


def test_a_listed_word_is_never_also_respelled(toy, stock_tools):
    found = hfst_lookup(toy / "analyser.hfstol", ["Häuser", "ging", "Ging", "Adresse", "dass"])
    assert len(found) == 5
    assert not [analysis for pairs in found.values() for analysis, _ in pairs if analysis.endswith("+RESPELLED")]


def test_a_long_ambiguous_compound_has_few_paths(toy, stock_tools):
    word = "Staubecken" + "staubecken" * 19
    assert 0 < len(hfst_lookup(toy / "analyser.hfstol", [word])[word]) < 500


def test_the_lexicon_has_listed_words_alone(toy, stock_tools):
    listed = set(LEMMAS["listed"])
    assert set(hfst_lookup(toy / "lexicon.hfstol", WORDS)) == set(flookup(toy / "lexicon.foma", WORDS)) == listed


def test_generation_is_in_standard_spelling(toy, stock_tools):
    analyses = {"Straße+N+FEM+NOM+PL": "Straßen", "Zeitungsplatz+N+MASC+NOM+PL": "Zeitungsplätze", "12+NUM": "12"}
    found = hfst_lookup(toy / "generator.hfstol", analyses, "-C", "priority-union")
    assert {analysis: {form for form, _ in pairs} for analysis, pairs in found.items()} == {
        analysis: {form} for analysis, form in analyses.items()
    }


def test_explain_shows_the_listed_words_behind_a_guess(toy):
    assert "→ gelacht" in fstmorph("explain", toy, "gewacht")
