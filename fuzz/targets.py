"""The harnesses, which run.py starts in the scratch folder. Each takes the fuzzer's bytes.

A damaged file may be refused with one of our errors. Any other exception is a finding, as is a failed assertion.
"""

import json
import math
import os
import random
import sqlite3
import sys
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import atheris

# The plain Python that reads files. Compiled modules report their own coverage.
READERS = ["runtime.hfstol", "runtime.generation", "core.symbols", "core.spellings", "core.sound_weights"]

with atheris.instrument_imports(include=[f"fstmorph.{name}" for name in READERS]):
    from inputs import SEPARATOR, spellings_file, transducer, with_json_changed

    from fstmorph.core import formats, sound_weights
    from fstmorph.errors import InputError, ModelError
    from fstmorph.integrations.annotator import Annotator, brackets, cells_of
    from fstmorph.integrations.conllu import Filler, whole_sentences
    from fstmorph.integrations.running_text import Conllu
    from fstmorph.integrations.sentences import sentences as split_sentences
    from fstmorph.runtime import phonetiser, tools
    from fstmorph.runtime.analyser import Analyser
    from fstmorph.runtime.counting import count_text
    from fstmorph.runtime.hfstol import Layout, read_layout, read_layouts
    from fstmorph.runtime.listing import list_analyses, list_forms
    from fstmorph.runtime.lookup import Lookup
    from fstmorph.runtime.normaliser import Normaliser
    from fstmorph.runtime.transducer import Transducer
    from fstmorph.search import loops
    from fstmorph.workbench.paths import reading_paths

WORDS = ["", "a", "ab", "Abba", "aä\u0308b", "ж", "Häuser", "a\0\ud800"]
OLD_WORDS = [*WORDS, "vnd", "Haͤuſer", "Haußplaz", "ſtav-seyn", "zumahl", "vnser" * 9]
JSON_FRAME = b"[", b",", b',"', b'","', b'"]\n'


def reader(data: bytes) -> None:
    """Any bytes as an .hfstol file, through the reader and the search alone, which allows far more inputs."""
    with suppress(ModelError), _as_file(data) as path:
        lookup = Lookup(tuple(map(Transducer, tools.read_layouts(str(path)))))
        lookup.best_lemmas([word.encode() for word in WORDS[:-1]])
        _look_up(lookup, "Häuser")
        lookup.forms(0, "Haus", True)


def hfstol(data: bytes) -> None:
    """Any bytes as an .hfstol file, through every call that takes one."""
    with suppress(ModelError), _as_file(data) as path:
        model = Analyser(path)
        for word in WORDS[1:]:
            with suppress(ModelError):
                _look_up(model.tools.lookup, word)
                model.segmentations(word)
        with suppress(ModelError):
            model.stem_text("Häuser a.b, ab' " + " ".join(WORDS))
            model.normalise_words(["Hauß", "aab", "Abba"])
            _annotate(Annotator(model), ["Häuser", "ab", "a"])
        for lemma in ("Haus", "a"):
            model.inflect(lemma)
            model.generate(lemma, "PL;N")
            list_forms(model.tools.generation.forms_of_analysis, f"{lemma}+N+PL\n".encode())


def arcs(data: bytes) -> None:
    """A small sound transducer with any cycles, flags and weights, as someone else's and as ours."""
    file = transducer(data, {})
    for memory, lookup in _reusable_lookups():
        size = len(memory) - lookup.tiers[0].layout.index_start
        memoryview(memory)[-size:] = file[-size:]
        with suppress(ModelError):
            lookup.best_lemmas([b"ab", b"a", b"b" * 40])
            if not lookup.tiers[0].is_ours:
                for word in ("aä", "aa\u0308bж"):
                    _look_up(lookup, word)
                lookup.forms(0, "a", True)


def text(data: bytes) -> None:
    """Any bytes as running text. All ways to stem it and count it must agree."""
    model = _model("toy")
    stemmed = model.tools.stemmer.stem_bytes(data)
    decoded = data.decode("utf-8", "surrogateescape")
    tokens = model.tools.token_lister.tokens(data)
    pieces, reached = [], 0
    for start, end, word, lemma in tokens:
        assert reached <= start < end and decoded[start:end] == word
        pieces += decoded[reached:start], lemma
        reached = end
    assert "".join([*pieces, decoded[reached:]]).encode("utf-8", "surrogateescape") == stemmed
    rows = model.tools.token_lister.rows(data, 0, JSON_FRAME, True).decode("utf-8", "surrogateescape").split("\n")
    assert [tuple(json.loads(row)) for row in rows[:-1]] == tokens
    for lemmas in (False, True):
        assert count_text(model, [data], lemmas) == Counter(token.lemma if lemmas else token.word for token in tokens)
    assert loops.Marker(list).text(data) == data
    loops.numbered(b"\0".join(loops.passages_of(data)))
    list_analyses(model.tools.lookup, data)


def sentences(data: bytes) -> None:
    """Any text as CoNLL-U to be filled in, and as running text to be written as CoNLL-U."""
    model, valid = _model("toy"), data.decode(errors="replace")
    with suppress(InputError):
        for lines in whole_sentences([valid], "input"):
            assert _filler().fill(lines).count(b"\n") == lines.text.count("\n")
    for group in split_sentences(model, [valid]):
        _writer().write(list(enumerate(group)))


def words(data: bytes) -> None:
    """Any strings as words, lone surrogates among them, for a build with spellings and a phonetiser."""
    model = _model("old")
    whole = data.decode("utf-8", "surrogateescape")
    some = whole.split(" ", 7)
    _look_up(model.tools.lookup, some[0])
    model.stem_text(whole)
    model.inflect(some[0])
    model.pronunciations(some[0])
    assert "".join(model.segment(some[0])) == "".join(some[0].split())
    for answer in (model.stem_words, model.normalise_words, model.tools.phonetiser.phonetise_words):
        assert len(answer(some)) == len(some)
    _annotate(_annotator(), some)


def weights(data: bytes) -> None:
    """The JSON and the table of phonetiser.weights."""
    heading = b"%s %d\n" % (sound_weights.FORMAT_NAME, sound_weights.WEIGHTS_VERSION)
    with suppress(ModelError):
        speaker = phonetiser.Phonetiser(
            _tools_with(phonetiser.WEIGHTS_FILE, heading + data.replace(SEPARATOR, b"\n", 1))
        )
        speaker.phonetise_words([*WORDS, "Haus", "das", "sagen" * 52])
        speaker.pronunciations("Hass-undsagen", 5)


def spellings(data: bytes) -> None:
    """old-spellings.bin, with checksums that hold."""
    with suppress(ModelError):
        normaliser = Normaliser(_tools_with(formats.OLD_SPELLINGS_FILE, spellings_file(data)))
        normaliser.normalise_words(OLD_WORDS)
        normaliser.for_analysis(OLD_WORDS)


def blocks(data: bytes) -> None:
    """A pattern, and the blobs of a search index: keys, a block's vocabulary, and its tokens."""
    pattern, entries, vocabulary, tokens = [*data.split(SEPARATOR), b"", b"", b""][:4]
    with suppress(sqlite3.DatabaseError):
        matcher = loops.Matcher(300, 1 + len(pattern) % 3)
        matcher.restrict(1, loops.words_under(entries, tuple(pattern.split(b"*"))))
        matcher.enter(vocabulary)
        for is_first in (False, True):
            matcher.scan(tokens, is_first)
            matcher.starts(0)
            matcher.tally()


@contextmanager
def _as_file(data: bytes) -> Iterator[Path]:
    path = Path(f"{os.getpid()}.hfstol")
    path.write_bytes(data)
    try:
        yield path
    finally:
        path.unlink()


def _look_up(lookup: Lookup, word: str) -> None:
    found = [reading.weight for reading in lookup.analyse(word)]
    assert all(map(math.isfinite, found)) and found == sorted(found)
    json.dumps(reading_paths(lookup, word, 2), allow_nan=False)


def _annotate(annotator: Annotator, sentence: list[str]) -> None:
    found = annotator.words([(word, "", "") for word in sentence])
    cells_of(found, annotator.particle_verbs(found, brackets(found)))


@cache
def _model(name: str) -> Analyser:
    return Analyser(Path("builds", name))


def _tools_with(name: str, file: bytes) -> tools.Tools:
    """Those of the toy build, with one more file, which is parsed anew."""
    toy = _model("toy").tools
    toy.files[name] = file
    toy.parsed = lambda name, parse: parse(toy.files[name], name)
    return toy


@cache
def _filler() -> Filler:
    return Filler(_model("toy"), ["lemma", "feats"], overwrite=False, join_particles=True)


@cache
def _writer() -> Conllu:
    return Conllu(_model("toy"), join_particles=True)


@cache
def _annotator() -> Annotator:
    return Annotator(_model("old"))


@cache
def _reusable_lookups() -> list[tuple[array, Lookup]]:
    """A lookup's working memory takes ASan far longer to set up than a search takes, so only the tables change."""
    files = [transducer(b"", properties) for properties in ({}, {formats.VERSION_PROPERTY: "1"})]
    layouts = [_on_heap(read_layout("arcs", file, 0)) for file in files]
    return [(layout.data, Lookup((Transducer(layout),))) for layout in layouts]


def _exact(data: bytes) -> array:
    """ASan sees no read past a mapped file, or of the NUL behind a `bytes`. This copy ends where the data does."""
    memory = array("B", [0]) * len(data)
    memoryview(memory)[:] = data
    return memory


def _on_heap(layout: Layout) -> Layout:
    return layout._replace(data=_exact(layout.data[: layout.end]))


def _weights_on_heap(data: bytes, path: str) -> sound_weights.SoundWeights:
    model = sound_weights.read_weights(data, path)
    return model._replace(table=_exact(model.table[:]))


def _mutated(data: bytes, most: int, seed: int) -> bytes:
    """Changes of single bytes seldom leave JSON sound, or blocks their sizes."""
    chance = random.Random(seed)
    if chance.random() < 0.4:
        return with_json_changed(data, chance)[:most]
    parts = data.split(SEPARATOR)
    part = chance.randrange(len(parts))
    changed = atheris.Mutate(parts[part], max(len(parts[part]), 1))
    parts[part] = changed if chance.random() < 0.2 else changed + parts[part][len(changed) :]
    return SEPARATOR.join(parts)[:most]


def _abort(unraisable: "sys.UnraisableHookArgs") -> None:
    """A failed bounds check in code that can't raise would only be printed."""
    sys.__unraisablehook__(unraisable)
    os.abort()


def main() -> None:
    target: Callable[[bytes], None] = globals()[sys.argv.pop(1)]
    tools.read_layouts = lambda path: [_on_heap(layout) for layout in read_layouts(path)]
    phonetiser.read_weights = _weights_on_heap
    sys.unraisablehook = _abort
    atheris.Setup(sys.argv, target, **({"custom_mutator": _mutated} if target in (weights, spellings) else {}))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
