"""The sounds-like tier, phonetisers from written rules, and spellings that count as one."""

import shutil
from collections import Counter
from itertools import product
from random import Random

import pytest
from support import FSTMORPH, ROOT, flookup, fstmorph, hfst_lookup, lines, refusal, run

import fstmorph as package
from fstmorph.compiler.cascade import analyser_tier
from fstmorph.compiler.homophones import homophones
from fstmorph.compiler.lexicon import compile_lexicon
from fstmorph.compiler.reduce import merge_equal_states
from fstmorph.compiler.sounds_like import sounds_like
from fstmorph.compiler.toolchain import best_outputs, compile_rules
from fstmorph.core.fst import FstBuilder
from fstmorph.core.tables import Entry
from fstmorph.core.tiers import SOUNDS_LIKE
from fstmorph.language import Sounds
from fstmorph.pipeline.fingerprints import imported_code
from fstmorph.pipeline.folder import read_manifest
from fstmorph.pipeline.sound_variants import sound_variants

RULES = """
define Spelled {sch} -> "ʃʷ" ,, x -> {ks} ,, c -> k::2 || _ \\h | .#. ,, y -> i ;
define Silent h -> 0 || t _ ,, s -> 0 || s _ ;
regex Spelled .o. Silent ;
"""
WORDS = "like Straße: Tante Rate Ratte\nlike sagen: regieren\nADP: bei\nPROPN: Karl Bey\n"


def compiled(folder, script):
    (folder / "rules.xfst").write_text(script, "utf-8")
    return compile_rules(folder / "rules.xfst")


def tier_file(folder, rules, entries, spared=(), **settings):
    tier = sounds_like(rules, compile_lexicon(entries), Sounds(**{"reach": 100, **settings}), spared)
    (folder / "tier.hfstol").write_bytes(analyser_tier(SOUNDS_LIKE, tier).hfstol)
    return folder / "tier.hfstol"


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("rules"), RULES)


@pytest.fixture(scope="module")
def old_german(toy_definition, tmp_path_factory):
    """The toy language's words with German's sound rules."""
    folder = shutil.copytree(toy_definition, tmp_path_factory.mktemp("old") / "definition")
    head = 'code = "old"\nname = "Old"\n[words]\nlists = ["words.txt", "more.txt"]\n[sounds]\nrules = "sounds.xfst"\n'
    (folder / "language.toml").write_text(head, "utf-8")
    (folder / "more.txt").write_text(WORDS, "utf-8")
    fstmorph("build", folder, "-o", folder.with_name("build"))
    return folder.with_name("build")


@pytest.mark.parametrize("seed", range(3))
def test_the_tier_reads_each_other_spelling_of_the_same_sounds_once(stock_tools, tmp_path, rules, seed):
    strings = ["".join(letters) for length in range(1, 5) for letters in product("thscxkiy", repeat=length)]
    sounds = dict(zip(strings, best_outputs(rules, strings), strict=True))
    listed = Random(seed).sample(strings, 60)
    found = hfst_lookup(tier_file(tmp_path, rules, [Entry(word, word, ("N",), 1) for word in listed]), strings)
    assert len(found) > 100
    for string in strings:
        alike = [word for word in listed if word != string and sounds[word] == sounds[string]]
        assert sorted(analysis for analysis, _ in found[string]) == sorted(f"{w}+N+SOUNDSLIKE" for w in alike), string


def test_candidates_are_ranked_by_frequency_and_changes(tmp_path, rules):
    entries = [Entry(word, word, ("N",), weight) for word, weight in [("kultiviert", 5), ("cultyviert", 6)]]
    model = package.load(tier_file(tmp_path, rules, entries))
    weighed = {word: [(a.lemma, a.weight) for a in model.analyse(word)] for word in ("cultiviert", "kultiwiert")}
    assert weighed == {"cultiviert": [("cultyviert", 5007.5), ("kultiviert", 5008.5)], "kultiwiert": []}


def test_names_rare_words_and_spared_spellings_are_left_alone(tmp_path, rules):
    entries = [
        Entry("Kleist", "Kleist", ("PROPN",), 1),
        *(Entry(word, word, ("V",), weight) for word, weight in [("treiben", 5), ("bleiben", 12), ("reisend", 19)]),
    ]
    model = package.load(tier_file(tmp_path, rules, entries, ["threiben"], reach=18, capital_reach=10))
    words = ["Kleyst", "treyben", "Treyben", "threiben", "threyben", "bleyben", "Bleyben", "reysend"]
    assert [word for word in words if model.analyse(word)] == ["treyben", "Treyben", "threyben", "bleyben"]


def test_the_commonest_words_stay_when_the_tier_is_too_large(rules):
    random = Random(0)
    words = ["".join(random.choices("thsckiabde", k=9)) for _ in range(2000)]
    lexicon = compile_lexicon(Entry(word, word, (), rank / 128) for rank, word in enumerate(words))
    tier = sounds_like(rules, lexicon, Sounds(reach=100, most_arcs=3000))
    assert 1000 < len(tier.arcs) <= 3000
    common, rare = ([word for word in part if "i" in word] for part in (words[:20], words[-20:]))
    assert best_outputs(tier, [word.replace("i", "y") for word in common]) == common
    assert not set(best_outputs(tier, [word.replace("i", "y") for word in rare])) & set(rare)


def test_letters_are_compared_only_if_their_syllables_go_on_alike(monkeypatch):
    syllables = {chr(0x4E00 + number): ["t", *rest] for number, rest in enumerate(2 * list(product("aeiou", repeat=2)))}
    builder = FstBuilder()
    builder.set_final(0)
    for letter, sounds in syllables.items():
        builder.add_path(0, 0, [letter], sounds)
    monkeypatch.setattr("fstmorph.compiler.homophones.MOST_STATES", 200)
    changes = homophones(merge_equal_states(builder.build()), syllables)
    first, twin = (letter for letter, sounds in syllables.items() if sounds == ["t", "a", "a"])
    assert best_outputs(changes, [first, twin]) == [twin, first]


def test_a_language_gets_the_tier_in_every_tool(stock_tools, old_german):
    lemmas = {"vnd": "und", "bey": "bei", "Zeytungen": "Zeitung", "regiren": "regieren", "Thante": "Tante"}
    ours = {word: package.load(old_german).analyse(word)[0] for word in lemmas}
    assert {word: (a.lemma, a.tier) for word, a in ours.items()} == {w: (a, "soundslike") for w, a in lemmas.items()}
    theirs, foma = hfst_lookup(old_german / "analyser.hfstol", lemmas), flookup(old_german / "analyser.foma", lemmas)
    for word, lemma in lemmas.items():
        assert theirs[word][0][0].startswith(f"{lemma}+") and theirs[word][0][0].endswith("+SOUNDSLIKE")
        assert theirs[word][0][0] in foma[word]
    assert package.load(old_german).stem("Carl") == "Carl"
    unchanged = hfst_lookup(old_german / "analyser.hfstol", ["Straße", "Sagen", "Zeitungen", "regieren"])
    assert not [analysis for found in unchanged.values() for analysis, _ in found if "+SOUNDSLIKE" in analysis]


def test_rules_give_a_phonetiser_for_any_string(stock_tools, old_german):
    sounds = {"Theil": "t e i l", "VND": "u n t", "Ωμέγα": "ω μ έ γ α", "a\x07字": "a \x07 字"}
    assert fstmorph("phonetise", old_german, stdin=lines(sounds)) == lines(map("\t".join, sounds.items()))
    found = hfst_lookup(old_german / "phonetiser.hfstol", ["Theil", "VND"])
    assert [[answer for answer, _ in found[word]] for word in found] == [["t e i l"], ["u n t"]]


def test_variants_go_to_the_commonest_spelling_and_known_words_stay_apart(old_german):
    counts = Counter(bey=9, bei=5, bay=1, Rate=4, Ratte=3, Rathe=2, rate=1, Zorn=2, Zorrn=1, Korn=1)
    variants = {"bei": "bey", "bay": "bey", "Rathe": "Rate", "Zorrn": "Zorn"}
    assert sound_variants(package.load(old_german), counts) == variants


def test_coverage_counts_variants_as_one(old_german):
    report = fstmorph("coverage", old_german, "--phonetise", stdin="und und vnd, Haus Zorn Zorrn").splitlines()
    rows = {line[:10].strip(): line[10:].split() for line in report}
    assert rows["listed"] == ["4", "66.67%", "2", "66.67%"]
    assert (rows["types"], rows["seen once"]) == (["5", "3", "40.00%"], ["4", "1", "75.00%"])


def test_sound_rules_extend_a_base_and_replace_its_tier(stock_tools, old_german, tmp_path):
    (tmp_path / "rules.xfst").write_bytes(b"\xef\xbb\xbf" + RULES.replace("\n", "\r\n").encode())
    fstmorph("build", "--base", old_german, "--sound-rules", tmp_path / "rules.xfst", "-o", tmp_path / "new")
    model = package.load(tmp_path / "new")
    tiers = {word: model.analyse(word)[0].tier for word in ("Zeytung", "Bey", "Kleyn", "vnd")}
    assert tiers == {"Zeytung": "soundslike", "Bey": "listed", "Kleyn": "soundslike", "vnd": "guessed"}
    assert [a for a, _ in hfst_lookup(model.path / "analyser.hfstol", ["Kleyn"])["Kleyn"] if "SOUNDS" in a] == [
        "klein+ADJ+SOUNDSLIKE"
    ]
    assert model.phonetise("Schaxʃʷ") == ["ʃʷ", "a", "k", "s", "ʃ", "ʷ"]


def test_a_cyclic_grammar_with_flags_gets_the_tier(stock_tools, tmp_path):
    grammar = 'regex [ "@P.X.A@" {tis} | {ki} ] s* [ "@R.X.A@" "+A":a | "+B":b ] ;'
    (tmp_path / "grammar.xfst").write_text(grammar)
    (tmp_path / "rules.xfst").write_text(RULES, "utf-8")
    sources = "--grammar", tmp_path / "grammar.xfst", "--sound-rules", tmp_path / "rules.xfst"
    fstmorph("build", *sources, "-o", tmp_path / "new")
    every = hfst_lookup(tmp_path / "new/analyser.hfstol", ["thysa", "kyb", "kya"])
    found = {word: [a for a in answers if "+GUESS" not in a[0]] for word, answers in every.items()}
    assert {word: answers[0][0] for word, answers in found.items() if answers} == {
        "thysa": "tis+A+SOUNDSLIKE",
        "kyb": "ki+B+SOUNDSLIKE",
    }
    assert len(found["thysa"]) == 4


def test_a_dictionary_gives_the_tier(tmp_path):
    random, spellings = Random(0), {"f": ["f", "v"], "i": ["i", "y"], "a": "a", "l": "l", "m": "m", "o": "o"}
    phones = {tuple(random.choices(list(spellings), k=6)) for _ in range(600)}
    rows = ["".join(random.choice(spellings[p]) for p in word) + "\t" + " ".join(word) for word in sorted(phones)]
    (tmp_path / "words.tsv").write_text(lines([*rows, "familiola\tf a m i l i o l a"]))
    fstmorph("build", "--pronunciations", tmp_path / "words.tsv", "-o", tmp_path / "new")
    found = package.load(tmp_path / "new").analyse("vamyliola")
    assert [(analysis.lemma, analysis.tier) for analysis in found] == [("familiola", "soundslike")]


def test_rules_that_merge_nothing_add_no_tier_and_faulty_ones_are_refused(old_german, tmp_path):
    command = "build", "--base", old_german, "--sound-rules", tmp_path / "rules.xfst", "-o", tmp_path / "new"
    (tmp_path / "rules.xfst").write_text("regex a -> ;")
    assert "rules.xfst does not compile" in refusal(*command)
    (tmp_path / "rules.xfst").write_text("regex ?* ;")
    assert "soundslike" not in fstmorph(*command)


def test_new_affixes_recompile_nothing_and_new_sound_rules_do(old_german, tmp_path):
    definition = shutil.copytree(old_german.with_name("definition"), tmp_path / "definition")
    folder = shutil.copytree(old_german, tmp_path / "build")
    with (definition / "language.toml").open("a") as file:
        file.write('[morphs]\ndropped = ["e"]\n')
    assert "Compiling" not in run(FSTMORPH, "build", definition, "-o", folder, check=True).stderr
    assert read_manifest(folder)["settings"]["morphs"]["dropped"] == ["e"]
    assert read_manifest(folder)["files"] == read_manifest(old_german)["files"]
    (definition / "sounds.xfst").write_text("regex ?* ;")
    fstmorph("build", definition, "-o", folder)
    model = package.load(folder)
    assert (model.stem("vnd"), model.phonetise("vnd")) == ("vnd", ["v", "n", "d"])


def test_a_language_depends_on_the_code_that_it_imports():
    code = {str(path.relative_to(ROOT / "fstmorph")) for path in imported_code(["fstmorph.pipeline.from_language"])}
    assert {"compiler/homophones.py", "compiler/toolchain.py", "learn/rules/split.py", "runtime/buffer.py"} <= code
    assert not [name for name in code if name.startswith(("learn/morphs", "learn/signatures", "learn/mrf", "cli"))]
