"""Accuracy and speed of `normalise` on Early New High German: word by word, ignoring case and punctuation.

    python benchmarks/historical.py DATA [MODEL]

DATA has historical/NAME.train.tsv and NAME.dev.tsv. MODEL is the base, `de` by default. Prints a Markdown table.
Speed is that of `normalise_words` on the distinct words of the dev file, from loading the model on.
"""

import subprocess
import sys
import time
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory

import fstmorph
from fstmorph.core.spellings import spelling_key

FSTMORPH = Path(sys.executable).with_name("fstmorph")
FEW = 1000
TIMING = """
import sys, time, fstmorph
words = sys.stdin.read().splitlines()
start, cpu = time.perf_counter(), time.process_time()
fstmorph.load(sys.argv[1]).normalise_words(words)
print(time.perf_counter() - start, time.process_time() - cpu)
"""


def tokens(path: Path) -> list[list[str]]:
    rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")]
    return [row for row in rows if len(row) == 2 and not any(map(is_punctuation, row))]


def is_punctuation(text: str) -> bool:
    return all(unicodedata.category(sign).startswith("P") for sign in text)


def build(folder: Path, pairs: list[list[str]], *options: str) -> float:
    (folder / "pairs.tsv").write_text("".join(f"{old}\t{modern}\n" for old, modern in pairs), "utf-8")
    start = time.perf_counter()
    command = [FSTMORPH, "build", "-o", folder / "build", "--spellings", folder / "pairs.tsv", *options]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def figures(model: str | Path, pairs: list[list[str]], dev: list[list[str]]) -> list[str]:
    olds, seen = [old for old, _ in dev], {spelling_key(old) for old, _ in pairs}
    answers = fstmorph.load(model).normalise_words(olds)
    hits = [spelling_key(answer) == spelling_key(modern) for answer, (_, modern) in zip(answers, dev, strict=True)]
    unseen = [hit for hit, old in zip(hits, olds, strict=True) if spelling_key(old) not in seen]
    distinct = dict.fromkeys(olds)
    timing = subprocess.check_output([sys.executable, "-c", TIMING, model], input="\n".join(distinct), encoding="utf-8")
    rates = [f"{round(len(distinct) / float(seconds), -2):,.0f}" for seconds in timing.split()]
    return [f"{100 * sum(found) / len(found):.2f}" for found in (hits, unseen)] + rates


def main() -> None:
    base = sys.argv[2] if len(sys.argv) > 2 else "de"
    print("| corpus | model | all tokens | unseen tokens | words a second | a CPU second | build, seconds |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for path in sorted(Path(sys.argv[1], "historical").glob("*.train.tsv")):
        name = path.name.split(".")[0]
        train, dev = tokens(path), tokens(path.with_name(f"{name}.dev.tsv"))
        print(f"| {name} | no spellings |", *(f"{cell} |" for cell in figures(base, [], dev)), "|")
        for label, pairs, options in [
            (f"{FEW:,} tokens, spread evenly", train[:: len(train) // FEW][:FEW], ["--base", base]),
            (f"all {len(train):,}", train, ["--base", base]),
            ("all, with no base", train, []),
        ]:
            with TemporaryDirectory() as folder:
                seconds = build(Path(folder), pairs, *options)
                row = figures(Path(folder, "build"), pairs, dev)
                print(f"| {name} | {label} |", *(f"{cell} |" for cell in row), f"{seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
