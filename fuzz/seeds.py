"""The builds that the targets use, and each target's first inputs."""

import json
import random
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from inputs import SEPARATOR, STATES, SYMBOLS, spellings_input, transducer

from fstmorph.core import formats, spellings, symbols

ROOT = Path(__file__).absolute().parent.parent
SOURCES = {
    "tables": "Haus\tHaus\tN;SG\nHaus\tHäuser\tN;PL\nab\tab\tN;SG\nab\tabab\tN;PL\n",
    "spellings": "vnd\tund\nHauß\tHaus\nHaͤuſer\tHäuser\nseyn\tsein\nſtav\tStau\nzumahl\tzu mal\nvnnser\tunser\n",
    "pronunciations": "Haus\th aʊ s\nsagen\tz aː g ə n\nund\tʊ n t\ndas\td a s\nHass\th a s\naxe\ta k s ə\n",
}
TEXTS = [
    "Die Häuser, usw. geht's E-Mail Lehrer:innen 3,5 Seel' Straßenbahnlinien. Er geht auf den Platz raus.",
    "www.example.org/a?b=c#d, a.b@example.de;https://x.io/ü. Ha\u0308user Zei\u00adtung 漢字。😀\0\t\r\n",
    "vnd Haͤuſer ZEYTUNG Zeytung-Plaz İb ß Haus+N+PL",
    "Haus" * 256 + " " + "a\u0301\u0323" * 210 + " " + "a.b," * 70,
]
CONLLU = (
    "# sent_id = 1\n1-2\tgeht's\t_\t_\t_\t_\t_\t_\t_\t_\n1\tgeht\t_\tVERB\t_\t_\t0\troot\t_\t_\n"
    "2\tHäuser\t_\tNOUN\t_\tCase=Nom\t1\tnsubj\t_\t_\n3\traus\traus\tADP\t_\t_\t1\tcompound:prt\t_\t_\n\n"
)


def write_seeds(folder: Path) -> None:
    builds = folder / "builds"
    shutil.rmtree(builds, ignore_errors=True)
    definition = shutil.copytree(ROOT / "tests/toy", builds / "definition")
    for rules in (ROOT / "grammars/de").glob("*.xfst"):
        shutil.copy(rules, definition)
    for kind, rows in SOURCES.items():
        (builds / f"{kind}.tsv").write_text(rows, "utf-8")
    _build(builds, "toy", "definition/language.toml")
    _build(builds, "tables", "--tables=tables.tsv")
    _build(builds, "old", "--base=./toy", "--spellings=spellings.tsv", "--pronunciations=pronunciations.tsv")

    chance = random.Random(0)
    graphs = [chance.randbytes(STATES + 5 * arcs) for arcs in range(4, 48, 4)]
    # A compound of a, b and ä, with a seam after each letter.
    seam = [SYMBOLS.index(flag) for flag in (symbols.PART_END, symbols.PART_START)]
    letters = [byte for letter in (1, 2, 4) for byte in (0, letter, letter, 1, 4)]
    graphs.append(bytes([0, 1, 0, 0, 0, 0, *letters, 1, seam[0], 0, 2, 0, 2, seam[1], 0, 0, 0, 1, 7, 7, 1, 4]))
    files = [transducer(graph, {}, [*SYMBOLS, symbols.DEFAULT], bool(n % 2)) for n, graph in enumerate(graphs[-4:])]
    files += [files[0] + files[-1], (builds / "toy" / formats.LEXICON_FILE).read_bytes()]
    files += [(builds / "tables" / name).read_bytes() for name in (formats.ANALYSER_FILE, formats.GENERATOR_FILE)]
    _, header, table = (builds / "old/phonetiser.weights").read_bytes().split(b"\n", 2)
    with (builds / "old" / formats.OLD_SPELLINGS_FILE).open("rb") as file:
        model = spellings.load(file, file.name)
    texts = [text.encode() for text in TEXTS] + [b"H\xe4user \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x80"]
    block = [b"a*c", struct.pack("<II3sI", 3, 4, b"abc", 1), struct.pack("<3I", 0, 1, 2), struct.pack("<3H", 1, 0, 1)]
    seeds = {
        "reader": files,
        "hfstol": files,
        "arcs": graphs,
        "text": texts,
        "sentences": [*texts, CONLLU.encode()],
        "words": texts,
        "weights": [json.dumps([*json.loads(header)[:-1], 1024]).encode() + SEPARATOR + table[:1024].ljust(1024)],
        "spellings": [spellings_input(model), spellings_input(spellings.SpellingModel())],
        "blocks": [SEPARATOR.join(block)],
    }
    for target, inputs in seeds.items():
        (folder / "seeds" / target).mkdir(parents=True)
        for number, data in enumerate(inputs):
            (folder / "seeds" / target / str(number)).write_bytes(data)


def _build(folder: Path, name: str, *arguments: str) -> None:
    command = Path(sys.executable).with_name("fstmorph")
    subprocess.run([command, "build", "-o", name, *arguments], cwd=folder, check=True, stdout=sys.stderr)
