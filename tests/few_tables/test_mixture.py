from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_verbs import HE_DID, SEEDS, UNSEEN, text_counts

from fstmorph.learn.mrf.zones import find_kinds
from fstmorph.learn.text.counts import table_evidence
from fstmorph.learn.text.mixture import Mixture
from fstmorph.learn.text.words import Words
from fstmorph.pipeline.from_few_tables import PROGRESS_FILE, learn_from_few
from fstmorph.pipeline.user_sources import Sources
from fstmorph.readers.tables import read_tables

COUNTS = text_counts(SEEDS + UNSEEN)


def first_round(counts, tagged=None, listed=()):
    mixture = Mixture(SEEDS, find_kinds(SEEDS), Words(counts, tagged or {}))
    return {entry.lemma: entry for entry in mixture.round(mixture.start((lemma, 0) for lemma in listed), 0)}


def test_tables_are_found_with_no_list_of_lemmas():
    found = {lemma: entry.forms for lemma, entry in first_round(COUNTS).items()}
    assert found == {table.lemma: {tags: forms[0] for tags, forms in table.cells.items()} for table in UNSEEN}


def test_tags_keep_other_words_out():
    tagged = Counter({(word, "NOUN" if word.startswith("klag") else "VERB"): count for word, count in COUNTS.items()})
    found = first_round(COUNTS, tagged)
    assert "klagen" not in found
    assert found["springen"].forms[HE_DID] == "sprang"


def test_a_listed_lemma_that_the_text_lacks_is_regular():
    entry = first_round(COUNTS, listed=["fluchen"])["fluchen"]
    assert (entry.forms[HE_DID], entry.seen) == ("fluchte", [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("io servo tu servi loro servono io spedisco tu spedisci loro spediscono", ["serve", "spedisce"]),
        ("loro servono e spediscono", ["serve", "spedisce"]),
        ("io servisco io spedo", ["servisce", "spede"]),
    ],
)
def test_one_line_of_text_settles_a_class(text, expected, tmp_path):
    tables = read_tables(Path(__file__).parents[2] / "docs/examples/italian-verbs.csv")
    sources = Sources(tables, counts=Counter(text.split()))
    listed = learn_from_few(tables, [("servire", ()), ("spedire", ())], sources, tmp_path).listed
    assert [table.cells["V", "PRS", "3", "SG"][0] for table in listed[len(tables) :]] == expected


@given(st.integers(100, 10**9))
def test_counts_in_proportion_fit_best(count):
    def evidence(past):
        return table_evidence([(9 * count, 0.9, True), (past, 0.1, past > 0)])

    assert evidence(count) > max(evidence(1), evidence(0))


def test_an_interrupted_build_resumes(tmp_path, monkeypatch):
    sources = Sources(SEEDS, counts=COUNTS)
    (tmp_path / "whole").mkdir()
    expected = learn_from_few(SEEDS, [], sources, tmp_path / "whole")
    real_round, begun = Mixture.round, []

    def interrupted_once(mixture, found, number):
        begun.append(number)
        if begun == [0, 1]:
            raise KeyboardInterrupt
        return real_round(mixture, found, number)

    monkeypatch.setattr(Mixture, "round", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        learn_from_few(SEEDS, [], sources, tmp_path)
    assert (tmp_path / PROGRESS_FILE).exists()
    assert learn_from_few(SEEDS, [], sources, tmp_path) == expected
    assert begun == [0, 1, 1]
