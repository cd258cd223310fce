"""A made-up spelling with a few contextual rules, learned from its dictionary and asked about other words."""

import json
import math
import random
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import fstmorph, hfst_lookup, lines, readings, refusal

from fstmorph import load
from fstmorph.compiler.phonetiser import plain_transducer
from fstmorph.learn.sounds.rules import Rule, Rules
from fstmorph.learn.sounds.spelled import EDGE

ONSETS = ["b", "d", "t", "k", "l", "m", "s", "sch", "st", "x"]
CODAS = ["", "", "b", "d", "l", "s"]
LISTED = {
    "Weg": ["v eː k"],
    "weg": ["v ɛ k"],
    "BMW": ["b eː ʔ ɛ m v eː"],
    "bus": ["b a s"],
    "sake": ["z aː k ə", "z a k e"],
    "ode": ["o: + d @"],
}
ODD = [
    "Москва", "漢字", "😀a", "a\x01b", "x1", "-", "--a--", "a b", "ʃaː", "aː", "o:", "café", "ſchuſ", "İb",
    "ß", "+", "0", "@", "ba" * 150,
]  # fmt: skip


def pronounce(word):
    """`st` starts with ʃ, `s` before a vowel is voiced, stops are devoiced at the end, and open vowels are long."""
    for pattern, sound in [
        ("sch|^s(?=t)", "ʃ"), ("s(?=[aiou])", "z"), ("b$", "p"), ("d$", "t"),
        ("([aiou])(?=$|[^x][aiou])", r"\1ː"), ("x", "ks"),
    ]:  # fmt: skip
        word = re.sub(pattern, sound, word)
    return " ".join(re.findall(".ː?", word))


def made_up_words(count):
    choose = random.Random(0).choice
    syllables = [onset + vowel + coda for onset in ONSETS for vowel in "aiou" for coda in CODAS]
    return list(dict.fromkeys(choose(syllables) + choose(syllables) for _ in range(count)))


WORDS = made_up_words(1700)
SEEN, UNSEEN = WORDS[:-200], WORDS[-200:]


def built(folder, rows):
    (folder / "sounds.tsv").write_text(lines(f"{word}\t{phones}" for word, phones in rows), "utf-8")
    fstmorph("build", "-o", folder / "build", "--pronunciations", folder / "sounds.tsv")
    return folder / "build"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    listed = [(word, phones) for word, variants in LISTED.items() for phones in variants]
    return built(tmp_path_factory.mktemp("sounds"), [(word, pronounce(word)) for word in SEEN] + listed)


@pytest.fixture(params=["", "phonetiser.hfstol"], ids=["weights", "transducer"])
def model(build, request):
    return build / request.param


def phonetised(model, words):
    rows = [line.rpartition("\t") for line in fstmorph("phonetise", model, stdin=lines(words)).split("\n")[:-1]]
    assert [word for word, _, _ in rows] == list(words)
    return [phones for _, _, phones in rows]


def test_listed_words_get_their_first_pronunciation(model):
    expected = [*map(pronounce, SEEN), *(variants[0] for variants in LISTED.values())]
    assert phonetised(model, [*SEEN, *LISTED]) == expected


def test_unseen_words_follow_the_rules(model):
    right = sum(found == pronounce(word) for word, found in zip(UNSEEN, phonetised(model, UNSEEN), strict=True))
    assert right >= 0.95 * len(UNSEEN)


@pytest.mark.parametrize(
    ("word", "phones"),
    [
        ("BUS", "b a s"),
        ("Bus", "b a s"),
        ("bmw", "b eː ʔ ɛ m v eː"),
        ("STADIL", "ʃ t aː d i l"),
        ("bus-weg", "b a s v ɛ k"),
        ("\x01bus, weg!", "b a s v ɛ k"),
        ("bus7я", "b a s 7 я"),
        ("m\u0301ali", "m aː l iː"),
        ("-", ""),
        ("", ""),
    ],
)
def test_case_accents_and_other_characters(model, word, phones):
    assert load(model).phonetise(word) == phones.split()


def test_rows_are_read_as_by_the_other_filters(build):
    assert fstmorph("phonetise", build, stdin="\ufeff bus \r\n\r\nweg\t3") == "bus\tb a s\n\nweg\tv ɛ k\n"


def test_stock_lookup_prints_one_line_for_any_string(build, stock_tools):
    choose, characters = random.Random(1).choices, "".join(ODD[:-1]) + "".join(ONSETS) * 2 + "aiouAISW" * 4
    strings = ("".join(choose(characters, k=length % 12 + 1)).strip() for length in range(600))
    words = list({*ODD, *UNSEEN, *LISTED, *strings} - {""})
    found = hfst_lookup(build / "phonetiser.hfstol", words)
    ours = phonetised(build / "phonetiser.hfstol", words)
    assert [[phones for phones, _ in found[word]] for word in words] == [[phones] for phones in ours]


@settings(max_examples=150)
@given(word=st.text() | st.text("abdstchoWeg -é"))
def test_the_best_pronunciations_start_with_the_answer(build, word):
    model = load(build)
    found = model.pronunciations(word, 4)
    weights = [option.weight for option in found]
    assert list(found[0].phones) == model.phonetise(word)
    assert len(found) <= 4 and weights == sorted(weights) and weights[0] >= 0


def test_best_gives_variants_first_and_guesses_as_probabilities(build):
    found = readings(fstmorph("phonetise", build, "--best", "50", stdin="sake\nsadob\n"))
    assert found["sake"][:2] == [(phones, 0) for phones in LISTED["sake"]]
    assert found["sadob"][0][0] == pronounce("sadob")
    assert len(found["sadob"]) > 1
    assert sum(math.exp(-weight) for _, weight in found["sadob"]) == pytest.approx(1, abs=0.01)


def test_printed_rules_say_what_the_transducer_does(build):
    text = fstmorph("phonetise", build, "--rules")
    rules = re.findall(r"^(\w) → (.+?)(?: / (.*)_(.*))?$", text, re.MULTILINE)
    assert ("b", "p", "", "#") in rules
    assert "\nbus = b a s\n" in text

    def applied(word):
        for at in range(1, len(word) - 1):
            matching = [
                (len(left + right), sound)
                for letter, sound, left, right in rules
                if word[:at].endswith(left) and word[at:].startswith(letter + right)
            ]
            yield max(matching)[1]

    expected = [" ".join(sound for sound in applied(f"#{word}#") if sound != "∅") for word in UNSEEN]
    assert phonetised(build / "phonetiser.hfstol", UNSEEN) == expected


@pytest.mark.parametrize(
    "rows",
    [
        [("a", "ə")],
        [("x", " ".join("abcdefghij" * 30)), ("ab" * 100, "a")],
        [("Οδός", "o ð o s"), ("ΣΑΣ", "s a s"), ("İz", "i z"), ("ız", "ɯ z"), ("a b", "a b"), ("한국", "h a n ɡ u k̚")],
        [(chr(0x4E00 + n) + chr(0x4E00 + n * n % 300), f"p{n} q{n % 17}") for n in range(300)],
    ],
    ids=["one row", "uneven", "scripts", "many letters"],
)
def test_tiny_and_odd_dictionaries(tmp_path, rows):
    build = built(tmp_path, rows)
    words, phones = zip(*rows, strict=True)
    for model in build, build / "phonetiser.hfstol":
        assert load(model).tools.phonetiser.phonetise_words([*words, "я"]) == [*phones, "я"]


def test_a_model_without_a_phonetiser_is_refused(build, tmp_path):
    assert "is no phonetiser" in refusal("phonetise", build / "analyser.hfstol")
    assert "Give the folder" in refusal("phonetise", build / "phonetiser.hfstol", "--rules")
    shutil.copy(build / "analyser.hfstol", tmp_path)
    assert "--pronunciations" in refusal("phonetise", tmp_path)


def test_damaged_and_newer_weights_are_refused(build, tmp_path):
    shutil.copy(build / "analyser.hfstol", tmp_path)
    name, header, table = (build / "phonetiser.weights").read_bytes().split(b"\n", 2)
    looping = json.loads(header)
    looping[3][1] = [7, 0]
    for parts, message in [
        ([], "damaged"),
        ([name, header[:99]], "damaged"),
        ([name, header, table[:-1]], "damaged"),
        ([name, json.dumps(looping).encode(), table], "damaged"),
        ([name + b"0", header, table], "Upgrade"),
    ]:
        (tmp_path / "phonetiser.weights").write_bytes(b"\n".join(parts))
        assert message in refusal("phonetise", tmp_path, stdin="bus\n")


def test_a_script_with_many_letters_needs_no_state_for_each():
    letters = [chr(0x4E00 + number) for number in range(300)]
    rules = Rules(EDGE + "".join(letters), [Rule("", letter, "", "a") for letter in letters], {})
    assert len(plain_transducer(rules).arcs) <= 2 * len(letters)
