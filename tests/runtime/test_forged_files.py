"""What fuzzing found in the files beside the transducers, and with freak words. Checksums hold throughout."""

import json
import shutil
import struct

import pytest
from support import fstmorph, lines

from fstmorph import ModelError, load
from fstmorph.core import spellings
from fstmorph.core.formats import OLD_SPELLINGS_FILE, WEIGHTS_FILE

FAR = 1 << 30


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forged")
    (folder / "old.tsv").write_text(lines(["vnd\tund", "vnser\tunser", "seyn\tsein"]))
    (folder / "sounds.tsv").write_text(lines(["und\tu n t", "das\td a s", "sand\tz a n t"]))
    fstmorph("build", "-o", "build", "--spellings", "old.tsv", "--pronunciations", "sounds.tsv", cwd=folder)
    return folder / "build"


@pytest.fixture
def build(sound, tmp_path):
    return shutil.copytree(sound, tmp_path / "build")


def forge(build, change):
    with (build / OLD_SPELLINGS_FILE).open("rb") as file:
        model = spellings.load(file, file.name)
    (build / OLD_SPELLINGS_FILE).write_bytes(spellings.dumps(change(model)))


def with_block(model, automaton, block, change):
    old = getattr(model.automata, automaton)
    new = old._replace(**{block: change(getattr(old, block))})
    return model._replace(automata=model.automata._replace(**{automaton: new}))


def with_column(block, column, value):
    """States and arcs are both records of three numbers."""
    records = [list(record) for record in struct.iter_unpack("<3I", block)]
    return b"".join(
        struct.pack("<3I", *record[:column], value(record[column]), *record[column + 1 :]) for record in records
    )


@pytest.mark.parametrize("automaton", spellings.Automata._fields)
@pytest.mark.parametrize(
    ("block", "change"),
    [
        ("states", lambda block: block[:12]),
        ("states", lambda block: with_column(block, 0, lambda first_arc: first_arc + FAR)),
        ("states", lambda block: with_column(block, 1, lambda shorter: 1)),
        ("arcs", lambda block: block[:-12]),
        ("arcs", lambda block: with_column(block, 1, lambda target: FAR)),
    ],
)
def test_automata_that_lead_outside_or_in_a_circle_are_refused(build, automaton, block, change):
    forge(build, lambda model: with_block(model, automaton, block, change))
    with pytest.raises(ModelError, match=f"{OLD_SPELLINGS_FILE} is damaged"):
        load(build).normalise("vnnd")


@pytest.mark.parametrize(
    "fields",
    [
        {"feature_weights": bytes(4)},
        {"units": [("v", "u", 0, 0, 0)] * 999},
        {"units": [("v", "uuuuu", 0, 0, 0)]},
        {"units": [("v", "\n", 0, 0, 0)]},
        {"units": [("v", "u", 1e39, 0, 0)]},
        {"answers": {"vnnd": None}},
        {"weights": []},
        {"width": "wide"},
    ],
)
def test_spellings_with_unfit_fields_are_refused(build, fields):
    forge(build, lambda model: model._replace(**fields))
    with pytest.raises(ModelError, match=f"{OLD_SPELLINGS_FILE} is damaged"):
        load(build).normalise("vnnd")


def test_foresight_of_units_that_do_not_exist_is_ignored(build):
    def change(model):
        def unknown(symbol):
            return symbol + FAR * (0 < symbol <= len(model.units))

        def past_the_root(block):
            start = 12 * struct.unpack_from("<I", model.automata.foresight.states, 12)[0]
            return block[:start] + with_column(block[start:], 0, unknown)

        return with_block(model, "foresight", "arcs", past_the_root)

    forge(build, change)
    assert fstmorph("normalise", build, stdin="vnse\n").startswith("vnse\t")


@pytest.mark.parametrize(
    ("field", "value"),
    [(5, "null"), (5, '{"das": [1]}'), (5, '{"das": ["\\ud800"]}'), (5, '{"das": {"a": 1}}'), (2, "[" * 100_000)],
    ids=["none", "number", "surrogate", "object", "deep"],
)
def test_weights_with_unfit_fields_are_refused(build, field, value):
    name, header, table = (build / WEIGHTS_FILE).read_bytes().split(b"\n", 2)
    fields = [value if number == field else json.dumps(old) for number, old in enumerate(json.loads(header))]
    (build / WEIGHTS_FILE).write_bytes(b"\n".join([name, f"[{','.join(fields)}]".encode(), table]))
    with pytest.raises(ModelError, match=f"{WEIGHTS_FILE} is cut short or damaged"):
        load(build).phonetise("das")


@pytest.mark.parametrize("command", ["segment", "phonetise", "normalise", "stem"])
def test_a_word_of_a_million_accents_is_answered(sound, command):
    word = "a" + "\u0301" * 500_000 + "\u0323" * 500_000
    assert fstmorph(command, sound, stdin=word + "\n", timeout=60).startswith(word)


def test_a_word_of_many_runs_has_the_pronunciations_of_its_runs(sound):
    model = load(sound)
    found = model.pronunciations("sad-" * 3000, 3)
    best, second = model.pronunciations("sad", 2)
    assert found[0].phones == best.phones * 3000
    assert [other.weight - found[0].weight for other in found[1:]] == pytest.approx([second.weight - best.weight] * 2)
