"""Titles, headers and totals are told from words, and words from them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fstmorph.errors import InputError
from fstmorph.pipeline.user_sources import Choices, read_sources
from fstmorph.readers.classes import read_classes
from fstmorph.readers.lists import read_lemmas, read_words
from fstmorph.readers.pronunciations import read_pronunciations
from fstmorph.readers.queries import Known, read_queries
from fstmorph.readers.rows import read_rows
from fstmorph.readers.segmentations import read_segmentations
from fstmorph.readers.spellings import read_spellings


def queries(path):
    known = Known(lambda word: word in ("zu Hause", "sum"), lambda tag: tag in ("2", "12", "Cmp"))
    batches = read_queries([path.read_text("utf-8")], "saved", known)
    return [query for batch in batches for query in batch if any(query)]


def cells(path):
    return [row[:3] for row in read_rows(path)]


BARE = "Haus\nTür\nHof\n"
BODIES = {
    read_words: "Haus\t3\nTür\t2\nHof\t2\n",
    read_lemmas: "Haus\tN\ngehen\tV\n",
    read_pronunciations: "Haus\th a u s\nTür\tt y r\n",
    read_spellings: "Hauß\tHaus\nThür\tTür\n",
    read_segmentations: "Türen\tTür en\nHof\tHof\n",
    read_classes: "Haus\tHäuser\nTür\tTüren\n",
    queries: "Haus\t\tN;PL\nTür\t\tN;SG\n",
    cells: "Haus\tHäuser\tN;PL\nHaus\t\tN;SG\n",
}


@pytest.mark.parametrize("read", [read for read in BODIES if read is not queries])
@pytest.mark.parametrize("title", ["Nomen\n", "Nomen\t\n\t\n", "Nomen\n=====\n", "# Mai\nNomen\nListe 2\n"])
def test_a_title_above_columns(file, read, title):
    assert read(file(title + BODIES[read])) == read(file(BODIES[read]))


@pytest.mark.parametrize("title", ["Meine Nomen\n", "Meine Nomen\t\n\t\n", "Nomen\nlemma\tform\ttags\n"])
def test_a_title_above_queries_has_several_words_or_a_header_below(file, title):
    assert queries(file(title + BODIES[queries])) == queries(file(BODIES[queries]))


@pytest.mark.parametrize(
    ("read", "header"),
    [
        (read_words, "word\tcount"),
        (read_words, "count\tword"),
        (read_lemmas, "lemma\tpos"),
        (read_pronunciations, "word\tphones"),
        (read_spellings, "wrong\tright"),
        (queries, "lemma\tform\ttags"),
        (cells, "lemma\tform\ttags"),
    ],
)
def test_data_above_a_header_is_no_title(file, read, header):
    joined = f"{BODIES[read]}{header}\n{BODIES[read]}"
    with pytest.raises(InputError, match="row 1: this seems to be data"):
        read(file(joined))
    if header != "count\tword":
        assert read(file(f"{header}\n{joined}")) == read(file(BODIES[read] * 2))


@pytest.mark.parametrize("read", [read_words, read_lemmas])
@pytest.mark.parametrize("title", ["Nomen\n\n", "Nomen\n# Mai\n", "Nomen\n-----\n", "Nomen:\n", "Forms\n"])
def test_a_title_that_stands_out_from_bare_words(file, read, title, capsys):
    assert read(file(title + BARE)) == read(file(BARE))
    assert "row 1: " in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "Wort\nHaus\nTür\n",
        "form\nforms\nformed\n",
        "Haus\n\nTür\n\nHof\n",
        "Haus\n\nTür\n",
        "# nouns\nHaus\n# verbs\ngehen\nsehen\n",
        "Haus\nTür\t1\nHof\t1\nTor\n",
    ],
)
def test_the_first_word_of_a_list_is_a_word(file, text, capsys):
    assert list(read_words(file(text))) == [row.split()[0] for row in text.splitlines() if row[:1].isalpha()]
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("read", "header"),
    [
        (read_words, "Wort\tAnzahl"),
        (read_lemmas, "Wort\tWortart"),
        (read_pronunciations, "Wort\tAussprache"),
        (read_spellings, "alt\tneu"),
        (read_spellings, "Original\tNormalisiert"),
        (read_segmentations, "Wort\tMorphe"),
        (queries, "Wort\tForm\tMerkmale"),
    ],
)
def test_a_header_in_another_language_is_skipped_with_a_note(file, read, header, capsys):
    assert read(file(f"{header}\n{BODIES[read]}")) == read(file(BODIES[read]))
    assert "is taken for a header" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("read", "header"),
    [(read_words, "word\tcount"), (read_pronunciations, "word\tphones"), (queries, "lemma\tform\ttags")],
)
def test_joined_files_repeat_their_header(file, read, header):
    assert read(file(f"{header}\n{BODIES[read]}" * 2)) == read(file(BODIES[read] * 2))


@pytest.mark.parametrize(
    ("read", "body", "total"),
    [
        (queries, BODIES[queries], "Total\t\t2"),
        (queries, BODIES[queries], "Summe\t120"),
        (cells, BODIES[cells], "Total\t1\t2"),
        (cells, BODIES[cells], "Summe\t\t1,200"),
        (cells, "lemma,N;SG,N;PL\nHaus,Haus,Häuser\n", "Summe,12,11"),
        (cells, "lemma,count,N;SG,N;PL\nHaus,3,Haus,Häuser\n", "Total,3,,"),
        (read_pronunciations, BODIES[read_pronunciations], "Total\t2"),
        (read_spellings, BODIES[read_spellings], "Total\t2"),
    ],
)
def test_a_total_is_skipped_with_a_note(file, read, body, total, capsys):
    assert read(file(f"{body}{total}\n")) == read(file(body))
    assert "is taken for a total" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_spellings, "vff\tauf\nxij\t12\nThür\tTür\nHauß\tHaus\n"),
        (read_spellings, "rite\tright\nolde\told\nnewe\tnew\n"),
        (read_spellings, "das\tdass\ndas\tdas\nin\tihn\nin\tin\n"),
        (read_pronunciations, "Aaah\taː\nHaus\th a u s\nTür\tt y r\n"),
        (read_segmentations, "New York\tNewYork\nTüren\tTür en\nTore\tTor e\n"),
        (cells, "total\t\tADJ;PL\n100\t100\tNUM\n"),
        (read_lemmas, "googeln\nchatten\n" + BODIES[read_lemmas]),
        (read_classes, "ab\nan\n" + BODIES[read_classes]),
        (queries, "googeln\n" + BODIES[queries]),
        (queries, "groß\t\tCmp\n" + BODIES[queries]),
        (queries, "zu Hause\n" + BODIES[queries]),
        (queries, "talo\t\t12\nkala\t12\nsum\t2\n"),
        (queries, "Tor\nTor\t\tN;PL\ngehen\t3\n"),
        (queries, "word\n# Haus\nTotal\n"),
    ],
)
def test_odd_rows_that_are_data(file, read, text, capsys):
    assert len(read(file(text))) == text.count("\n")
    assert not capsys.readouterr().err


def test_cells_may_be_numbered_under_a_header(file):
    assert cells(file("lemma\tform\ttags\ngo\tgoes\t10\ngo\t\t11\n"))[1] == ("go", (), ("11",))
    assert cells(file("lemma\tform\ttags\ngo\tgo\tINF\ngo\t\t5\nsee\t\t6\n"))[2] == ("see", (), ("6",))


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (queries, "form\tlemma\ttags\nHäuser\tHaus\tN;PL\n", "line 1: expected a lemma, a form and tags"),
        (queries, "\tHaus\tN;PL\n", "line 1: expected a lemma"),
        (queries, "Haus\t120\nTür\t35\n", "line 1: expected a lemma"),
        (queries, "V\tgehen\nV\tsehen\n", "line 1: expected a lemma"),
        (queries, '"Haus\tHof"\t\tN;PL\n', "no quotation marks"),
        (read_words, "Hof\t#N/A\n" + BODIES[read_words], "row 1, column B: expected a whole number"),
        (read_words, '"Haus\tHof"\t3\n' + BODIES[read_words], "row 1, column C"),
        (read_pronunciations, 'word\tphones\nTür\t"t y\tr"\n', "row 2, column C: this is a column too many"),
        (cells, "WORT\tFORM\tMERKMALE\n" + BODIES[cells], "expected tags, and found 'MERKMALE'"),
        (read_segmentations, "Häuser\tHaus er\n" + BODIES[read_segmentations], "does not spell"),
        (read_spellings, "und\tvnd\nund\tvnnd\nund\tvnt\nTeil\tTheil\nTeil\tTeyl\n", "2 words there have 5"),
    ],
)
def test_a_doubtful_layout_is_refused(file, read, text, message):
    with pytest.raises(InputError, match=message):
        read(file(text))


PIECES = [*'\t\t\t\n\n\n,;"#: ', "word", "count", "old", "norm", "tags", "Total", "---", "N;PL", "a b", "ab", "12"]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_is_read_or_refused(tmp_path_factory, pieces):
    (path := tmp_path_factory.getbasetemp() / "saved").write_text("".join(pieces) + "\n")
    for read in BODIES:
        try:
            read(path)
        except InputError as error:
            assert "saved" in str(error)


def test_known_words_tell_which_spelling_is_modern(file, toy):
    right, swapped = [("Hauß", "Haus"), ("Heuser", "Häuser")], "Haus\tHauß\nHäuser\tHeuser\n"
    for known in {"base": str(toy)}, {"tables": [file("Haus\tHaus\tN;SG\nHaus\tHäuser\tN;PL\n", "tables")]}:
        with pytest.raises(InputError, match="in 2 of 2 pairs only the first is a listed word"):
            read_sources(Choices(spellings=[file(swapped)], **known))
        for text in "Hauß\tHaus\nHeuser\tHäuser\n", f"modern\told\n{swapped}", f"modern\talt\n{swapped}":
            assert read_sources(Choices(spellings=[file(text)], **known)).spellings == right
        assert read_sources(Choices(spellings=[file(f"old\tmodern\n{swapped}")], **known)).spellings[0][0] == "Haus"
