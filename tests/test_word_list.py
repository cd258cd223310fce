from dataclasses import astuple

import pytest

from fstmorph.errors import InputError
from fstmorph.readers.word_list import read_word_list


@pytest.fixture
def read(tmp_path):
    def statements(content):
        (tmp_path / "mine.txt").write_bytes(content.encode() if isinstance(content, str) else content)
        return [(type(found).__name__, *astuple(found)[1:]) for found in read_word_list(tmp_path / "mine.txt")]

    return statements


def test_row_with_variants_and_alternative_features(read):
    assert read("Komma\tKommas|Kommata\tN;NOM|ACC;PL") == [
        ("Cell", "Komma", ("N", "NOM", "PL"), ("Kommas", "Kommata")),
        ("Cell", "Komma", ("N", "ACC", "PL"), ("Kommas", "Kommata")),
    ]


def test_directives(read):
    assert read("like See N;MASC: Tee\nADV: gern|gerne\nremove N: Ist\nprefer: weiß=wissen Macht\nprefer N: Tote") == [
        ("Analogy", "Tee", "See N;MASC"),
        ("Cell", "gern", ("ADV",), ("gern", "gerne")),
        ("Removal", "Ist", ("N",)),
        ("Preference", "wissen", "weiß", ()),
        ("Preference", "Macht", "Macht", ()),
        ("Preference", "Tote", "", ("N",)),
    ]


def test_file_from_a_spreadsheet(read):
    text = "\ufeff# note\r\n\r\n\t\t\r\nfu\u0308r\tfu\u0308r\tADP\t\r\nLehrer:in\tLehrer:in\tN # why\r\n"
    assert read(text) == [("Cell", "für", ("ADP",), ("für",)), ("Cell", "Lehrer:in", ("N",), ("Lehrer:in",))]


@pytest.mark.parametrize(
    ("row", "remedy"),
    [
        ("Haus Häuser N;PL", "lemma<tab>form<tab>tags"),
        ("Haus\t\tN;PL", "lemma<tab>form<tab>tags"),
        ("Haus\tdie Häuser\tN;PL", "can't hold a space"),
        ("Haus\tHäuser\tN PL", "between features"),
        ("Haus\tHäuser|\tN;PL", "empty variant"),
        ("liek Haus: Maus", "like MODEL"),
        ("like Haus:", "no words follow"),
        ("ADV: früh".encode("latin-1"), "not UTF-8"),
    ],
)
def test_error_names_file_line_and_remedy(read, row, remedy):
    with pytest.raises(InputError, match=rf"mine\.txt, line 3: .*{remedy}"):
        read(b"ADV: oft\n\n" + (row.encode() if isinstance(row, str) else row))
