"""The figures for German verbs from 50 tables in docs/figures.md.

    python benchmarks/seeds.py DATA [curve] [discovery] [--draws N]

DATA has tables/de-verb.train.tsv.gz, tables/de-verb.dev.tsv and text/de-drama.txt.gz.
"""

import argparse
import gzip
import random
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import fstmorph
from fstmorph.core.tables import Table
from fstmorph.core.tags import format_tags, parse_tags
from fstmorph.readers.tables import read_tables

FSTMORPH = str(Path(sys.executable).with_name("fstmorph"))
SEEDS = 50
PAST = parse_tags("V;IND;PST;3;SG")


def build(work: Path, seeds: list[Table], lemmas: list[str], text: str) -> fstmorph.Analyser:
    rows = [
        f"{t.lemma}\t{form}\t{format_tags(tags)}" for t in seeds for tags, forms in t.cells.items() for form in forms
    ]
    command = [FSTMORPH, "build", "-o", str(work / "model")]
    for option, content in ("tables", "\n".join(rows)), ("lemmas", "\n".join(lemmas)), ("corpus", text):
        if content:
            (work / option).write_text(content + "\n", "utf-8")
            command += [f"--{option}", str(work / option)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"  built in {seconds:.0f} s of CPU; the largest process so far took {after.ru_maxrss / 1e6:.2f} GB")
    return fstmorph.load(work / "model")


def first_words(text: str, count: int) -> str:
    return " ".join(text.split(maxsplit=count)[:count])


def curve(work: Path, seeds: list[Table], others: list[Table], text: str, millions: list[int]) -> None:
    """A verb counts as regular if its past is its stem with -te or -ete."""
    for size in millions:
        model = build(work, seeds, [table.lemma for table in others], first_words(text, size * 10**6))
        right: Counter[str] = Counter()
        total: Counter[str] = Counter()
        for table in others:
            stem = table.lemma.removesuffix("n").removesuffix("e")
            kind = "regular" if table.cells[PAST][0] in (stem + "te", stem + "ete") else "irregular"
            for tags, forms in table.cells.items():
                total.update(["all", kind])
                right.update(["all", kind] * (next(iter(model.generate(table.lemma, tags)), "") in forms))
        print(f"{size} million words:", ", ".join(f"{kind} {right[kind] / total[kind]:.2%}" for kind in sorted(total)))


def discovery(work: Path, seeds: list[Table], others: list[Table], text: str) -> None:
    """With no lemmas listed. Only words that the tables have can be judged, so the tables' words are the universe."""
    model = build(work, seeds, [], text)
    rows = [line.split("\t") for line in (model.path / "discovered.tsv").read_text("utf-8").splitlines()[1:]]
    in_text = {word.strip(".,;:!?") for word in text.split()}
    true = {(t.lemma, form, format_tags(tags)) for t in others for tags, forms in t.cells.items() for form in forms}
    true = {row for row in true if row[1] in in_text}
    words = {form for _, form, _ in true}
    found = {(lemma, form, tags) for lemma, form, tags, mark in rows if mark == "seen" and form in words}
    lemmas = {row[0] for row in rows}
    print(f"{len(lemmas)} lexemes, of which {len(lemmas & {table.lemma for table in others})} are in the tables")
    print(f"precision {len(found & true) / len(found):.1%}, recall {len(found & true) / len(true):.1%}")
    for word in "bricht", "sprang":
        print(word, *(f"{one.lemma} {format_tags(one.tags)} ({one.tier})" for one in model.analyse(word)[:3]), sep="; ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["curve", "discovery"])
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--millions", type=int, nargs="+", default=[0, 1, 10])
    options = parser.parse_args()
    tables = [t for name in ("train.tsv.gz", "dev.tsv") for t in read_tables(options.data / f"tables/de-verb.{name}")]
    text = gzip.decompress((options.data / "text/de-drama.txt.gz").read_bytes()).decode()
    for draw in range(options.draws):
        known = set(random.Random(f"dev{draw}").sample(sorted({table.lemma for table in tables}), SEEDS))
        seeds, others = ([table for table in tables if (table.lemma in known) == side] for side in (True, False))
        with tempfile.TemporaryDirectory() as folder:
            if "curve" in options.parts:
                curve(Path(folder), seeds, others, text, options.millions)
            if "discovery" in options.parts:
                discovery(Path(folder), seeds, others, text)


if __name__ == "__main__":
    main()
