import random
from itertools import accumulate, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from morphs.morph_language import CASES, NUMBERS, PREFIXES, cut, f1, made_up_words

from fstmorph.learn.morphs import JOINER, PREFIX, STEM, SUFFIX, Morph, learn_morphs
from fstmorph.learn.morphs.categories import stem_length_prior
from fstmorph.learn.morphs.endings import with_settled_endings
from fstmorph.learn.morphs.splits import recursive_cuts
from fstmorph.learn.morphs.substrings import Substrings

GOLD = made_up_words(1500)
COUNTS = dict.fromkeys(GOLD, 1)


@pytest.fixture(scope="module")
def model():
    return learn_morphs(COUNTS)


def marks(substrings, segmented):
    return substrings.marked({word: accumulate(map(len, morphs)) for word, morphs in segmented.items()})


@given(st.lists(st.text("abé", min_size=1, max_size=6), min_size=1, max_size=6, unique=True))
def test_substrings_share_a_number_just_when_they_are_equal(words):
    substrings = Substrings(words)
    pairs = {
        (substrings.text[first : last + 1], int(substrings.between(first, last)))
        for first in range(len(substrings.text))
        for last in range(first, first + substrings.after[first] + 1)
    }
    assert len(pairs) == len(dict(pairs)) == len({number for _, number in pairs}) == substrings.count


def test_recursive_splits_find_the_shortest_description_of_a_full_table():
    table = {"".join(pair): pair for pair in product(["walk", "jump", "climb", "shout", "burn"], ["ing", "ed", "ers"])}
    table |= {stem: (stem,) for stem, _ in table.values()}
    substrings = Substrings(sorted(table, key=len))
    ends = recursive_cuts(substrings, len(table), stem_length_prior(substrings), np.random.default_rng(0))
    assert (ends == marks(substrings, table)).all()


def test_the_vote_beats_the_recursive_learner(model):
    assert f1(model, GOLD) > 0.95
    assert f1(model, GOLD) > f1(learn_morphs(COUNTS, method="recursive"), GOLD) > 0.7


def test_categories(model):
    commonest = {morph for morph, _ in model.counts().most_common(9)}
    assert commonest == {Morph(p, PREFIX) for p in PREFIXES} | {Morph(s, SUFFIX) for s in NUMBERS + CASES}
    assert all(STEM in dict(map(reversed, morphs)) for morphs in model.words.values())


def test_the_order_of_the_words_changes_nothing(model):
    assert learn_morphs(dict(reversed(COUNTS.items()))) == model


def test_capitals_and_hyphens(model):
    word = next(word for word in GOLD if len(cut(model, word)) > 2)
    assert cut(model, word.upper()) == tuple(morph.upper() for morph in cut(model, word))
    assert model.segment(f"{word}-Xy") == (*model.segment(word), Morph("-", JOINER), Morph("Xy", STEM))


def test_a_common_word_is_not_built_from_a_stem_of_its_own():
    assert cut(learn_morphs(COUNTS | {"zevirben": 1}), "zevirben") == ("ze", "virb", "en")
    assert cut(learn_morphs(COUNTS | {"zevirben": 500}), "zevirben") == ("zevirben",)


def test_hints_alone_are_kept():
    hints = dict.fromkeys(GOLD, (2,))
    model = learn_morphs(COUNTS, hints=hints, method="hints")
    assert all(cut(model, word) == (word[:2], word[2:]) for word in GOLD)


@pytest.mark.parametrize("method", ["vote", "recursive", "hints"])
def test_given_segmentations_stay_and_teach_their_grain(method):
    def coarse(morphs):
        return (morphs[0] + morphs[1], *morphs[2:]) if morphs[0] in PREFIXES else morphs

    wanted = {word: coarse(morphs) for word, morphs in GOLD.items()}
    taught = {word: wanted[word] for word in random.Random(0).sample(list(GOLD), 150)}
    model = learn_morphs(COUNTS, taught, method=method)
    assert f1(model, taught) == 1
    assert f1(model, {word: wanted[word] for word in wanted.keys() - taught.keys()}) > 0.93


def test_headwords_show_where_the_ending_starts():
    stems = ["bird", "table", "window", "lamp", "garden", "river"]
    counts = {stem + "ox": 1 for stem in stems}
    for method in "vote", "hints":
        model = learn_morphs(counts, headwords=stems, method=method)
        assert [cut(model, stem + "ox") for stem in stems] == [(stem, "ox") for stem in stems]


@pytest.mark.parametrize("ending, settled", [("ovat", "ova t"), ("kei t", "keit"), ("e r", "er")])
def test_an_ending_is_two_suffixes_if_both_have_other_partners(ending, settled):
    stems = ["kup", "mal", "tanc", "prac", "dar", "cest"]

    def segmented(ending):
        endings = [ending, "ova l", "ova n", *map(" ".join, product("ie", "tln"))]
        return {stem + end.replace(" ", ""): (stem, *end.split()) for stem in stems for end in endings}

    substrings = Substrings(list(segmented(ending)))
    ends = marks(substrings, segmented(ending)).astype(np.float32)
    found = with_settled_endings(substrings, ends, np.full(len(ends), 0.3))
    assert (found == marks(substrings, segmented(settled))).all()


def test_an_accent_stays_with_its_letter():
    model = learn_morphs({word.replace("en", "\u0328\u0301n"): 1 for word in GOLD})
    assert not any(text[0] in "\u0328\u0301" for text, _ in model.counts())


@settings(max_examples=25)
@given(st.dictionaries(st.text("abİẞΣ- '字", max_size=60), st.integers(0, 10**12), max_size=6))
def test_the_morphs_spell_any_word(counts):
    model = learn_morphs(counts)
    assert all("".join(cut(model, word)) == word and all(cut(model, word)) for word in counts)
