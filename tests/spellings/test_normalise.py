"""`normalise`, and what `--spellings` changes in `stem` and `analyse`."""

import os
import pickle
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, fstmorph, lines, readings, refusal

from fstmorph import load
from fstmorph.core import spellings
from fstmorph.core.formats import OLD_SPELLINGS_FILE
from fstmorph.learn.spellings.ngrams import ARC
from fstmorph.pipeline.spellings import learn_spellings

MODERN = "haus häuser platz plätze straße zeitung blume sagen sagte machen fragen kaufen lachen leben holen klein grün"
# No distance would find these: x stands for a, and q for l.
CIPHER = str.maketrans("al", "xq")
SEEN = [(word.translate(CIPHER), word) for word in MODERN.split()] + [
    ("vnnd", "und"),
    ("Maß", "Masse"),
    ("ſtav", "Stau"),
]


def normalised(model, words):
    rows = [row.split("\t") for row in fstmorph("normalise", model, stdin=lines(words)).splitlines()]
    assert [row[0] for row in rows] == list(words)
    return [row[1] for row in rows]


def build(folder, pairs, *options):
    (folder / "pairs.tsv").write_text(lines(map("\t".join, pairs)), "utf-8")
    fstmorph("build", "-o", folder / "build", "--spellings", folder / "pairs.tsv", *options)
    return folder / "build"


@pytest.fixture(scope="module")
def old(toy, tmp_path_factory):
    return build(tmp_path_factory.mktemp("old"), SEEN, "--base", toy)


@pytest.mark.parametrize(
    ("word", "modern"),
    [
        ("vnd", "und"),
        ("unt", "und"),
        ("undb", "und"),
        ("Zeytung", "Zeitung"),
        ("Haͤuſer", "Häuser"),
        ("kauffen", "kaufen"),
        ("Strasse", "Straße"),
        ("ZEYTUNG", "ZEITUNG"),
        ("Zeytung-Plaz", "Zeitung-Platz"),
    ],
)
def test_distances_need_no_spellings(toy, word, modern):
    assert load(toy).normalise(word) == modern


def test_the_phonetiser_tells_which_letters_of_any_script_are_near(tmp_path):
    rows = ["дуб\td u b", "дум\td u m", "путь\tp u t", "пуд\tp u d", "бум\tb u m", "тут\tt u t", "мут\tm u t"]
    (tmp_path / "sounds.tsv").write_text(lines(rows), "utf-8")
    fstmorph("build", "-o", tmp_path / "build", "--pronunciations", tmp_path / "sounds.tsv")
    assert load(tmp_path / "build").normalise_words(["дуп", "пум"]) == ["дуб", "бум"]


@pytest.mark.parametrize("model", ["toy", "old"])
def test_modern_words_stay(model, request):
    words = [
        "Häusern",
        "haus",
        "HAUS",
        "Blumenbecken",
        "Lehrer:innen",
        "geht's",
        "z.B.",
        "UNT",
        "Vancouver",
        "1990",
        ".",
    ]
    words += ["B2B", "Москва", "東京", "x" * 2000]
    assert normalised(request.getfixturevalue(model), words) == words


def test_learned_changes_carry_over_to_unseen_words(toy, old):
    words = ["qxchte", "gemxcht", "Bxhn", "Qinie"]
    assert normalised(old, words) == ["lachte", "gemacht", "Bahn", "Linie"]
    assert load(toy).normalise("qxchte") != "lachte"


def test_a_seen_pair_wins_over_a_listed_word_and_keeps_the_case(old):
    assert normalised(old, ["Maß", "vnnd", "Vnnd", "VNND", "ſtav"]) == ["Masse", "und", "Und", "UND", "stau"]


def test_the_commonest_answer_wins_and_a_base_keeps_its_own(old, tmp_path):
    model = build(tmp_path, [("vnnd", "Hund"), ("vnnd", "Hund"), ("ſtav", "Staub"), ("ſtav", "Stau")], "--base", old)
    assert load(model).normalise_words(["vnnd", "ſtav", "Maß", "qxchte"]) == ["hund", "stau", "Masse", "lachte"]


@pytest.fixture(scope="module")
def passage():
    """`in` stays, except after `sah`. The words between carry no clue."""
    choose = random.Random(0).choice
    sentences = [[("sach", "sah"), ("in", "ihn")], *[[(word, word), ("in", "in")] for word in ("ging", "lag")]]
    return [pair for _ in range(300) for pair in [*choose(sentences), choose(SEEN)]]


def test_the_words_before_choose_among_the_answers_in_a_text_but_not_in_a_list(passage, tmp_path):
    model = build(tmp_path, passage)
    text = ["lag", "in", "ging", "in", "sach", "in", "Sach", ",", "In", "sach", "", "in"]
    expected = ["lag", "in", "ging", "in", "sah", "ihn", "Sah", ",", "Ihn", "sah", "", "in"]
    assert load(model).normalise_words(text) == expected
    assert fstmorph("normalise", model, stdin=lines(text)).split()[1::2] == list(filter(None, expected))
    batches = load(model).tools.normaliser.normalise_batches([word] for word in text)
    assert [modern for (modern,) in batches] == expected
    assert load(model).normalise_words(["lag", "sach", "in"]) == ["lag", "sah", "in"]


def test_shuffled_rows_teach_no_context(passage):
    assert learn_spellings(passage, None).antecedent_weights
    assert not learn_spellings(random.Random(0).sample(passage, len(passage)), None).antecedent_weights


def test_thousands_of_characters_are_learned(tmp_path):
    def word(numbers, first):
        return "".join(chr(first + number) for number in numbers)

    words = [(number, (number + step) % 1500) for number in range(1500) for step in (1, 7)]
    model = build(tmp_path, [(word(numbers, 0x4E00), word(numbers, 0x6000)) for numbers in words])
    assert load(model).normalise(word((5, 900), 0x4E00)) == word((5, 900), 0x6000)


def test_rows_stay_in_step_with_the_input(toy):
    assert fstmorph("normalise", toy, stdin="\ufeffvnd\r\n\r\n vnd \t3") == "vnd\tund\n\nvnd\tund\n"


def test_analyse_marks_the_readings_of_the_modern_spelling(toy, old):
    found = readings(fstmorph("analyse", old, stdin=lines(["Pqätzen", "Plätzen", "Strasse", "Bqumenbecken"])))
    assert found["Pqätzen"] == [(f"{reading}+NORMALISED", weight + 2500) for reading, weight in found["Plätzen"]]
    assert found["Strasse"][0][0].endswith("+SG+RESPELLED")
    assert found["Bqumenbecken"][0][0].startswith("Blumenbecken+N")
    assert not found["Bqumenbecken"][0][0].endswith("+BUILT+NORMALISED")
    best = load(old).analyse("Pqätzen")[0]
    assert (best.lemma, best.tags, best.tier) == ("Platz", ("N", "MASC", "DAT", "PL"), "normalised")
    assert "normalised" not in {reading.tier for reading in load(toy).analyse("Pqätzen")}


def test_stem_goes_through_the_modern_spelling_and_keeps_every_other_byte(old):
    text = b"Vnnd qxchte, Pq\xc3\xa4tzen. geh'n \xff z.B. Vancouver\n"
    assert fstmorph("stem", old, stdin=text) == b"und lachen, Platz. gehen \xff z.B. Vancouver\n"


def test_long_jobs_and_threads_agree_with_single_words(old):
    words = [f"{a}{b}{c}{end}" for a in "qlmfs" for b in "xaeu" for c in ("ch", "g", "b", "q") for end in "entsxmgr"]
    model = load(old)
    singly = [load(old).normalise(word) for word in words[::20]], [model.stem(word) for word in words[::20]]
    with ThreadPoolExecutor(2) as pool:
        copy = pickle.loads(pickle.dumps(model))
        together = pool.submit(copy.normalise_words, words), pool.submit(copy.stem_words, words)
        assert tuple(job.result()[::20] for job in together) == singly
    assert "lacht" in together[0].result()


@pytest.fixture(scope="module")
def models(toy, old):
    return load(toy), load(old)


@settings(max_examples=150)
@given(word=st.text(st.one_of(st.characters(), st.sampled_from("qxnſe\u0364\u0304 -\n")), max_size=60))
def test_any_string_gets_an_answer(models, word):
    for model in models:
        assert bool(model.normalise(word)) == bool(word)
    assert all(reading.weight >= 0 for reading in model.analyse(word))


def test_spellings_alone_make_a_build(tmp_path):
    model = build(tmp_path, [*SEEN, ("haus.", "haus")])
    assert normalised(model, ["vnnd", "qxchen", "sxgten", "haus"]) == ["und", "lachen", "sagten", "haus"]
    assert fstmorph("stem", model, stdin="qxchen. Vnnd.") == "lachen. und."


def test_one_pair_is_enough(tmp_path):
    assert load(build(tmp_path, [("vnnd", "und")])).normalise_words(["vnnd", "vnd", "Haus"]) == ["und", "und", "Haus"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:-9], "is damaged"),
        (lambda _: b"", "is damaged"),
        (lambda data: data.replace(b"spellings 1 ", b"spellings 2 ", 1), "Upgrade it"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(old, tmp_path, change, message):
    path = shutil.copytree(old, tmp_path / "build") / OLD_SPELLINGS_FILE
    path.write_bytes(change(path.read_bytes()))
    for command in "normalise", "stem":
        assert message in refusal(command, path.parent, stdin="vnd\n")


def test_an_arc_past_the_states_is_refused_though_the_checksums_hold(old, tmp_path):
    path = shutil.copytree(old, tmp_path / "build") / OLD_SPELLINGS_FILE
    model = spellings.load(BytesIO(path.read_bytes()), path.name)
    arcs = np.frombuffer(model.automata.targets.arcs, ARC).copy()
    arcs["target"][-1] = len(model.automata.targets.states)
    targets = model.automata.targets._replace(arcs=arcs.tobytes())
    path.write_bytes(spellings.dumps(model._replace(automata=model.automata._replace(targets=targets))))
    assert "is damaged" in refusal("normalise", path.parent, stdin="vnd\n")


def test_german_needs_no_spellings():
    if not (ROOT / "build/de/analyser.hfstol").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs a build: make analyser LANG=de")
    pairs = {"umb": "um", "het": "hat", "vnd": "und", "Theil": "Teil", "seyn": "sein", "Thür": "Tür", "daß": "dass"}
    assert load("de").normalise_words(pairs) == list(pairs.values())
    modern = ["Häuser", "Donaudampfschiffskapitän", "Merkel", "Thomas", "Typ", "Hut", "E-Mail", "CDU"]
    assert load("de").normalise_words(modern) == modern
