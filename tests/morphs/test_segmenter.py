import random
from collections import Counter

import pytest
from morphs.morph_language import cut, made_up_words
from support import fstmorph, hfst_lookup, lines

from fstmorph.core.formats import SEGMENTER_FILE
from fstmorph.evaluate.boundaries import boundary_scores
from fstmorph.pipeline.segmenter import MORPHS_FILE, learn_segmentation, segmenter_files
from fstmorph.pipeline.user_sources import Sources

pytestmark = pytest.mark.usefixtures("stock_tools")

GOLD = made_up_words(1800)
SEEN, UNSEEN = list(GOLD)[:1500], list(GOLD)[1500:]
GIVEN = {
    "wachstube": ("wachs", "tube"),
    "Wachstube": ("Wach", "stube"),
    "E-Mails": ("E-Mail", "s"),
    "New Yorker": ("New", "York", "er"),
    "x" * 60: ("x" * 25, "x" * 35),
}


def compiled(folder, sources):
    model = learn_segmentation(sources, {})
    for name, data in segmenter_files(model).items():
        (folder / name).write_bytes(data)
    return model, folder / SEGMENTER_FILE


def best(path, words):
    found = hfst_lookup(path, words, "-C", "priority-union")
    return [tuple(found[word][0][0].split(" ")) for word in words]


@pytest.fixture(scope="module")
def segmenter(tmp_path_factory):
    counts = Counter([*SEEN, "οδος", "σοφος", "ılık", "iſt"])
    return compiled(tmp_path_factory.mktemp("segmenter"), Sources(counts=counts, segmentations=GIVEN))


def test_seen_words_are_cut_as_learned_in_any_case(segmenter):
    model, path = segmenter
    words = [*SEEN, *map(str.upper, SEEN), *map(str.title, SEEN), f"{SEEN[0]}-{SEEN[1].title()}", "ΟΔΟΣ"]
    assert best(path, words) == [cut(model, word) for word in words]


def test_given_segmentations_come_back_exactly(segmenter):
    assert best(segmenter[1], list(GIVEN)) == list(GIVEN.values())


def test_unseen_words(segmenter):
    found = best(segmenter[1], UNSEEN)
    assert boundary_scores(zip(found, map(GOLD.get, UNSEEN), strict=True)).f1 > 0.95
    assert best(segmenter[1], [word.upper() for word in UNSEEN]) == [tuple(map(str.upper, m)) for m in found]
    assert best(segmenter[1], ["prewyxximus"]) == [("pre", "wyxx", "im", "us")]


def test_any_string_gets_a_few_lines_that_spell_it(segmenter):
    dice = random.Random(0)
    parts = [*{morph for morphs in GOLD.values() for morph in morphs}]
    words = ["".join(dice.choices(sorted(parts), k=k)) for k in range(1, 30)]
    words += ["".join(dice.choices("aenusSIΣ-@0字", k=k)) for k in range(1, 70)]
    words += ["-".join(UNSEEN[:20]), "S" * 60, "I" * 60, "Σ" * 60, "en" * 30, "-", "a-", "en", "字"]
    found = hfst_lookup(segmenter[1], sorted(set(words)))
    for word in words:
        assert 1 <= len(found[word]) <= 8, word
        assert all("".join(text.split(" ")) == word and all(text.split(" ")) for text, _ in found[word])


def test_the_list_of_morphs(segmenter):
    model, path = segmenter
    heading, first, *_ = (row.split("\t") for row in path.with_name(MORPHS_FILE).read_text("utf-8").splitlines())
    (morph, count), *_ = model.counts().most_common()
    assert (heading, first) == (["morph", "category", "count"], [*morph, str(count)])


@pytest.mark.parametrize("words", [[], ["a"], ["-"], ["y" * 100], ["字", "漢字"]])
def test_tiny_vocabularies(tmp_path, words):
    _, path = compiled(tmp_path, Sources(counts=Counter(words)))
    assert best(path, ["other"]) == [("other",)]


def test_from_a_list_of_words_to_the_segment_command(tmp_path):
    (tmp_path / "words.txt").write_text(lines(SEEN), "utf-8")
    fstmorph("build", "--words", tmp_path / "words.txt", "-o", tmp_path / "model")
    rows = [row.split("\t") for row in fstmorph("segment", tmp_path / "model", stdin=lines(GOLD)).splitlines()]
    assert [word for word, _ in rows] == list(GOLD)
    assert boundary_scores((text.split(), GOLD[word]) for word, text in rows).f1 > 0.95
