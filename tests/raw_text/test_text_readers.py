import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstmorph.core.contexts import AFTER, BEFORE, NEARBY, Contexts, bucket
from fstmorph.errors import InputError
from fstmorph.readers import neighbours
from fstmorph.readers.corpus import count_texts, read_corpus
from fstmorph.readers.patterns import read_patterns

LINES = st.lists(st.text("aB ,.1", max_size=30), max_size=6)


def cells(contexts):
    rows, columns = contexts.counts.nonzero()
    return {(contexts.words[r], c): contexts.counts[r, c] for r, c in zip(rows, columns, strict=True)}


def test_neighbours_are_counted_within_a_line():
    found = cells(count_texts(["The cat, too", "sat"], with_contexts=True).contexts)
    assert {column for word, column in found if word == "cat"} == {
        BEFORE + bucket("the"),
        AFTER + bucket(","),
        NEARBY + bucket("the"),
        NEARBY + bucket("too"),
    }


@given(LINES, LINES)
def test_contexts_add_up_and_survive_storing(first, second):
    one, other, both = (count_texts(lines, with_contexts=True).contexts for lines in (first, second, first + second))
    assert cells(Contexts.from_arrays(one.to_arrays()) + other) == cells(both)


def test_batches_and_conllu_give_the_contexts_of_plain_text(tmp_path, monkeypatch):
    lines = ["the cat sat .", "a dog ran"] * 3
    whole = cells(count_texts(lines, with_contexts=True).contexts)
    rows = ("".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(line.split(), 1)) for line in lines)
    (tmp_path / "text.conllu").write_text("\n".join(rows))
    assert cells(read_corpus(tmp_path / "text.conllu", with_contexts=True).contexts) == whole
    monkeypatch.setattr(neighbours, "BATCH", 3)
    assert cells(count_texts(lines, with_contexts=True).contexts) == whole


@pytest.mark.parametrize("columns", [9, 11])
def test_damaged_conllu_is_not_taken_for_plain_text(tmp_path, columns):
    (tmp_path / "text").write_text("1\tcat" + "\tNOUN" * (columns - 2) + "\n")
    with pytest.raises(InputError, match=f"line 1: CoNLL-U has 10 columns .* found {columns}"):
        read_corpus(tmp_path / "text")


def test_patterns_may_be_saved_in_many_ways(tmp_path):
    (tmp_path / "plain").write_text('nouns: x+al, x+au+"x"\n')
    (tmp_path / "other").write_bytes("\ufeff# French\r\n\r\nnouns: X + al;\tx+au+“x”,\r\n".encode())
    [paradigm] = read_patterns(tmp_path / "plain")
    assert paradigm.forms({"x": "chev"}) == ["cheval", "chevaux"]
    assert read_patterns(tmp_path / "other") == [paradigm]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("x+en, t", "line 2: 't' has no x"),
        ("x+en x+t", "line 2: 'x\\+en x\\+t' is not letters"),
        ("x+en", "line 2: a paradigm has from 2"),
        ("x, x+x", "line 2: 'x\\+x' has a variable twice"),
        ("x, x+y", "line 2: 'x\\+y' has other variables"),
        ("verbs:", "line 2: no patterns follow"),
        ("", "has no patterns"),
    ],
)
def test_bad_patterns_are_refused(tmp_path, line, problem):
    (tmp_path / "patterns").write_text(f"# a comment\n{line}\n")
    with pytest.raises(InputError, match=problem):
        read_patterns(tmp_path / "patterns")
