"""The figures in docs/figures.md.

    python benchmarks/paradigms.py DATA [clustering] [conjugations] [typos] [filling] [mrf]

DATA has the Wiktionary tables in tables/, and the CoNLL-SIGMORPHON 2017 files in sigmorphon2017/.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fstmorph import paradigms
from fstmorph.core.tables import Table
from fstmorph.core.tags import format_tags
from fstmorph.evaluate.hidden_cells import compare_stems, hide_half

FSTMORPH = str(Path(sys.executable).with_name("fstmorph"))
SETS = ("de-noun", "de-verb", "es-verb", "fi-nounadj", "fi-verb")
PLANTED, LOOKED_AT, SEEDS = 100, 110, range(5)


def train_file(data: Path, name: str) -> Path:
    return data / f"tables/{name}.train.tsv.gz"


def conjugations(data: Path) -> None:
    """Spanish verbs cut into three classes, against the ending of the infinitive."""
    tables = paradigms.read_tables(train_file(data, "es-verb"))
    for definition in paradigms.DEFINITIONS:
        (taxonomy,) = paradigms.classify(tables, definition, classes=3)
        endings = [Counter(lemma[-2:].replace("í", "i") for lemma in each.branch.lemmas) for each in taxonomy.classes]
        agreement = sum(max(counts.values()) for counts in endings) / len(tables)
        closest = [
            counts.most_common(1)[0][0]
            for counts, each in zip(endings, taxonomy.classes, strict=True)
            if each.branch not in taxonomy.root.children
        ]
        print(f"{definition}: {agreement:.1%} agree, {' and '.join(closest)} are closest;", *map(dict, endings))


def clustering(data: Path) -> None:
    """Each command's CPU time and peak memory on the Finnish verbs, reading the file included."""
    for tool in ("stems", "classes", "tree", "lexc", "check"):
        process = subprocess.Popen(
            [FSTMORPH, "paradigms", tool, train_file(data, "fi-verb")], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{tool} failed")
        print(f"{tool}: {usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB")


def mistyped(form: str, letters: str, kinds: str, chance: random.Random) -> str:
    while True:
        at, letter = chance.randrange(len(form)), chance.choice(letters)
        slips = {
            "changed": form[:at] + letter + form[at + 1 :],
            "added": form[:at] + letter + form[at:],
            "dropped": form[:at] + form[at + 1 :],
            "swapped": form[:at] + form[at : at + 2][::-1] + form[at + 2 :],
        }
        if (slip := slips[chance.choice(kinds.split())]) not in (form, ""):
            return slip


def typos(data: Path) -> None:
    """How many planted slips are among the first reported, and how many of those get the right correction."""
    for name in SETS[:4]:
        clean = paradigms.read_tables(train_file(data, name))
        cells = [(number, tags) for number, table in enumerate(clean) for tags in table.cells]
        letters = Counter("".join(table.lemma for table in clean))
        commonest = "".join(letter for letter, _ in letters.most_common(10))
        for kinds in ("changed", "changed added dropped swapped"):
            found, mended = [], 0
            for seed in SEEDS:
                chance = random.Random(seed)
                tables = [Table(table.lemma, dict(table.cells)) for table in clean]
                planted = {}
                for number, tags in chance.sample(cells, PLANTED):
                    right = clean[number].cells[tags][0]
                    tables[number].cells[tags] = (mistyped(right, commonest, kinds, chance),)
                    planted[clean[number].lemma, tags] = right
                first = {(each.lemma, each.tags): each.expected for each in paradigms.check(tables)[:LOOKED_AT]}
                found.append(len(first.keys() & planted.keys()))
                mended += len(first.items() & planted.items())
            print(
                f"{name}, {kinds}: found {found}, mean {sum(found) / len(found):.1f}; {mended / sum(found):.1%} mended"
            )


def mrf_accuracy(train: list[Table], test: list[Table]) -> float:
    """`fstmorph complete` on the same halves."""
    given = "".join(
        f"{table.lemma}\t{'|'.join(forms)}\t{format_tags(tags)}\n"
        for table in train
        for tags, forms in table.cells.items()
    )
    cells = [(whole, half, tags) for whole, half in zip(test, hide_half(test), strict=True) for tags in whole.cells]
    rows = "".join(f"{half.lemma}\t{half.cells.get(tags, [''])[0]}\t{format_tags(tags)}\n" for _, half, tags in cells)
    with tempfile.TemporaryDirectory() as folder:
        build = [FSTMORPH, "build", "--learner", "mrf", "--tables", "-", "-o", folder]
        subprocess.run(build, input=given.encode(), check=True, capture_output=True)
        filled = subprocess.check_output([FSTMORPH, "complete", folder], input=rows, encoding="utf-8").splitlines()
    hits = [
        row.split("\t")[1] in whole.cells[tags]
        for (whole, half, tags), row in zip(cells, filled, strict=True)
        if tags not in half.cells
    ]
    return sum(hits) / len(hits)


def splits(data: Path) -> Iterator[tuple[str, list[Table], list[Table]]]:
    arabic = data / "sigmorphon2017/task2"
    files = {"arabic": (arabic / "arabic-train-high.tsv.gz", arabic / "arabic-uncovered-dev.tsv.gz")}
    files |= {name: (train_file(data, name), data / f"tables/{name}.dev.tsv") for name in SETS}
    for name, (train, dev) in files.items():
        yield name, paradigms.read_tables(train), paradigms.read_tables(dev)


def by_stem(train: list[Table], test: list[Table]) -> list[str]:
    return [f"{definition} {found.right / found.total:.2%}" for definition, found in compare_stems(train, test).items()]


def filling(data: Path) -> None:
    """Accuracy on the hidden half of each dev table, from all the training tables."""
    for name, train, test in splits(data):
        print(name, *by_stem(train, test), sep="  ", flush=True)


def mrf(data: Path) -> None:
    """The same from 200 training tables, beside the MRF, which is meant for few."""
    for name, train, test in splits(data):
        few = random.Random(0).sample(train, 200)
        print(name, *by_stem(few, test), f"MRF {mrf_accuracy(few, test):.2%}", sep="  ", flush=True)


if __name__ == "__main__":
    # Clustering first: a child's peak memory starts from this process's own.
    benchmarks = {run.__name__: run for run in (clustering, conjugations, typos, filling, mrf)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=list(benchmarks))
    options = parser.parse_args()
    for chosen in options.names:
        if chosen not in benchmarks:
            parser.error(f"choose from {', '.join(benchmarks)}")
        print(f"\n{benchmarks[chosen].__doc__}")
        benchmarks[chosen](options.data)
