"""Our runtime against hfst-lookup, on transducers that HFST's own tools wrote."""

import math
import random
import struct
from itertools import product

import pytest
from support import fstmorph, hfst_lookup, lines, output, readings, refusal

import fstmorph as package
from fstmorph.integrations.annotator import Annotator, lemmas_of

pytestmark = pytest.mark.usefixtures("stock_tools")

LETTERS = ["a", "b", "ä", "ch"]
OUTPUTS = [*LETTERS, "@0@", "+N", "<pl>"]
FLAGS = [f"@{operation}.{name}{value}@" for operation in "PNURD" for name in "XY" for value in (".1", ".2")]
FLAGS += ["@R.X@", "@D.X@", "@C.X@", "@C.Y@"]
WORDS = ["".join(word) for length in range(1, 4) for word in product([*LETTERS, "ж"], repeat=length)]


def compiled(att, path, weighted=True):
    plain = output("hfst-txt2fst", stdin=att.encode())
    path.write_bytes(output("hfst-fst2fst", "-w" if weighted else "-O", stdin=plain))
    return path


def random_att(chance):
    """Arcs that read nothing only lead forward, since hfst-lookup cuts cycles of them at a depth of its own."""
    size = chance.randint(2, 6)
    rows = []
    for source in range(size):
        for _ in range(chance.randint(2, 5)):
            target, kind = chance.randrange(size), chance.random()
            if kind < 0.1:
                reads = writes = "@_IDENTITY_SYMBOL_@"
            elif kind < 0.15:
                reads, writes = "@_UNKNOWN_SYMBOL_@", chance.choice(OUTPUTS)
            elif kind < 0.45 and source + 1 < size:
                target = chance.randrange(source + 1, size)
                reads, writes = (chance.choice(FLAGS),) * 2 if kind < 0.35 else ("@0@", chance.choice(OUTPUTS))
            else:
                reads, writes = chance.choice(LETTERS), chance.choice(OUTPUTS)
            rows.append(f"{source}\t{target}\t{reads}\t{writes}\t{chance.randint(-4, 12) / 4}")
    rows += [f"{state}\t{chance.randint(0, 4) / 4}" for state in range(size) if chance.random() < 0.5]
    return lines(rows)


def lightest(found):
    return {word: dict(sorted(pairs, key=lambda pair: -pair[1])) for word, pairs in found.items()}


@pytest.mark.parametrize("weighted", [True, False])
def test_random_transducers_give_the_readings_of_hfst_lookup(tmp_path, weighted):
    from fstmorph.runtime.listing import list_analyses

    chance = random.Random(int(weighted))
    answered = 0
    for number in range(60):
        path = compiled(random_att(chance), tmp_path / f"{number}.hfstol", weighted)
        ours = readings(list_analyses(package.load(path).tools.lookup, lines(WORDS).encode()).decode())
        assert lightest(ours) == lightest(hfst_lookup(path, WORDS))
        assert all([weight for _, weight in pairs] == sorted(weight for _, weight in pairs) for pairs in ours.values())
        answered += len(ours)
    assert answered > 500


def test_the_best_lemma_may_lie_behind_a_negative_weight(tmp_path):
    att = "0\t1\ta\tx\t1\n0\t2\ta\ty\t5\n1\t3\tb\tb\t0\n2\t3\tb\tb\t-9\n3\n"
    assert package.load(compiled(att, tmp_path / "t.hfstol")).stem("ab") == "yb"


def test_tags_of_other_notations_are_kept_apart_from_the_lemma(tmp_path):
    att = "0\t1\ta\tb\n1\t2\ts\t<N>\n2\t3\t@0@\t+Pl\n3\n"
    (analysis,) = package.load(compiled(att, tmp_path / "t.hfstol")).analyse("as")
    assert (analysis.lemma, analysis.tags) == ("b", ("<N>", "Pl"))


def test_an_epsilon_cycle_gives_its_best_paths(tmp_path):
    att = "0\t0\t@0@\t@0@\t0\n0\t0\t@0@\tx\t1\n0\t1\ta\ta\t0\n1\n"
    assert package.load(compiled(att, tmp_path / "t.hfstol")).analyse("a")[0].lemma == "a"


def test_exponential_ambiguity_ends_with_the_best_path_or_with_none(tmp_path):
    att = "0\t0\ta\tx\t0\n0\t0\ta\ty\t0.5\n0\t1\tb\tb\t0\n1\n"
    model = package.load(compiled(att, tmp_path / "t.hfstol"))
    assert model.analyse("a" * 200) == []
    assert model.stem("a" * 200 + "b") == "x" * 200 + "b"


@pytest.mark.parametrize("weight", [math.nan, math.inf, -math.inf])
def test_a_path_whose_weight_is_no_finite_number_is_no_reading(tmp_path, weight):
    path = compiled("0\t1\ta\tx\t7.25\n0\t1\ta\ty\t1\n1\n", tmp_path / "t.hfstol")
    path.write_bytes(path.read_bytes().replace(struct.pack("<f", 7.25), struct.pack("<f", weight)))
    assert [reading.lemma for reading in package.load(path).analyse("a")] == ["y"]


def test_thousands_of_flags_in_a_long_cycle_end_in_an_error(tmp_path):
    rows = [f"{state}\t{(state + 1) % 200}\t@0@\t@0@" for state in range(200)] + ["0\t0\ta\ta", "0"]
    rows += [f"0\t0\t@R.F{number}@\t@R.F{number}@" for number in range(2000)]
    model = package.load(compiled(lines(rows), tmp_path / "t.hfstol"))
    assert model.stem("a") == "a"
    with pytest.raises(package.ModelError, match="too many paths"):
        model.analyse("a" * 1000)


def test_thousands_of_long_readings_end_in_an_error(tmp_path):
    att = f"0\t0\tb\t{'z' * 30}\n0\t0\ta\tx\n0\t0\ta\ty\n0\n"
    model = package.load(compiled(att, tmp_path / "t.hfstol"))
    assert len(model.analyse("b" + "a" * 11)) == 2048
    with pytest.raises(package.ModelError, match="too many paths"):
        model.analyse("b" * 500 + "a" * 11)


@pytest.mark.parametrize("lemmas", [["a", "b"], ["b"]])
def test_segmenting_ends_though_every_lemma_is_another_compound(tmp_path, lemmas):
    rows = [f"0\t1\t{letter}\t{lemma}" for letter in "ab" for lemma in lemmas]
    rows += ["1\t0\t@P.SEAM.START@\t@P.SEAM.START@", "1\t2\t@0@\tb", "1\t2\t@0@\t@0@\t1", "2"]
    path = compiled(lines(rows), tmp_path / "t.hfstol")
    word, morphs = fstmorph("segment", path, stdin="a" * 11 + "\n", timeout=60).rstrip().split("\t")
    assert morphs.replace(" ", "") == word == "a" * 11


def test_a_nul_copied_from_a_word_does_not_give_it_the_readings_of_another(tmp_path):
    """`a` has two readings, with +N and +V. The other word has one, which ends in +N, NUL, 1 and +V."""
    rows = ["0\t1\ta\ta", "1\t9\t@0@\t+N", "0\t2\ta\tb\t1", "2\t9\t@0@\t+V", "0\t3\tc\t<>", "3\t4\t@0@\t+N"]
    rows += ["4\t5\t@_IDENTITY_SYMBOL_@\t@_IDENTITY_SYMBOL_@", "5\t6\t@0@\t1", "6\t9\t@0@\t+V", "9"]
    annotator = Annotator(package.load(compiled(lines(rows), tmp_path / "t.hfstol")))
    assert lemmas_of(annotator.words([("a", "VERB", ""), ("c\0", "VERB", "")]), []) == ["b", "c\0"]


def test_a_word_whose_lemma_fits_but_whose_reading_is_too_long_keeps_its_spelling(tmp_path):
    rows = ["0\t0\ta\ta", *(f"{state}\t{state + 1}\t@0@\t+{'N' * 200}" for state in range(100)), "100"]
    data = compiled(lines(rows), tmp_path / "t.hfstol").read_bytes()
    tier = b"fstmorph-tier\0respelled\0"
    length = struct.pack("<Hx", struct.unpack_from("<H", data, 5)[0] + len(tier))
    (tmp_path / "t.hfstol").write_bytes(data[:5] + length + tier + data[8:])
    model = package.load(tmp_path / "t.hfstol")
    assert (model.analyse("aa"), model.normalise("aa")) == ([], "aa")


@pytest.mark.parametrize("damage", [struct.pack("<HIf", 999, 0, 0), struct.pack("<HIf", 1, 0, math.nan)])
def test_a_grammar_with_a_damaged_arc_is_refused(tmp_path, damage):
    data = compiled("0\t1\ta\ta\t7.25\n1\t2\t+N\t@0@\n2\n", tmp_path / "t.hfstol").read_bytes()
    end = data.index(struct.pack("<f", 7.25)) + 4
    (tmp_path / "t.hfstol").write_bytes(data[: end - len(damage)] + damage + data[end:])
    assert "damaged" in refusal("build", "-o", tmp_path / "build", "--grammar", tmp_path / "t.hfstol")


def test_an_archive_of_hundreds_is_refused(tmp_path):
    path = compiled("0\t1\ta\tb\n1\n", tmp_path / "t.hfstol")
    (tmp_path / "most.hfstol").write_bytes(250 * path.read_bytes())
    assert package.load(tmp_path / "most.hfstol").stem_text("a c") == "b c"
    path.write_bytes(251 * path.read_bytes())
    assert "over 250 transducers" in refusal("stem", path)


def test_a_foreign_generator_is_looked_up_as_it_stands(tmp_path):
    path = compiled("0\t1\ta\ta\n1\t2\t<pl>\ts\n2\n", tmp_path / "t.hfstol")
    assert fstmorph("generate", path, stdin="a<pl>\n") == "a<pl>\tas\t0.000000\n\n"


def test_another_hfst_type_is_refused_with_the_command_that_converts_it(tmp_path):
    (tmp_path / "t.hfst").write_bytes(output("hfst-txt2fst", stdin=b"0\t1\ta\ta\n1\n"))
    assert "hfst-fst2fst -w" in refusal("analyse", tmp_path / "t.hfst")
