"""Writes the inputs of speed.py. NAME.one has one item, and NAME.usual a tenth of NAME.large.

python benchmarks/speed_inputs.py FOLDER [DATA]
"""

import gzip
import random
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

import fstmorph
from fstmorph.language import load_language
from fstmorph.pipeline.sources import fetch
from fstmorph.readers.material import read_material


def frequencies(code: str) -> dict[str, float]:
    german = load_language("de")
    source = next(source for source in german.sources if source.reader == "wordfreq")
    found = read_material(source.reader, fetch(source, german.folder), code).frequencies
    return {word: share for word, share in found.items() if word.isalpha()}


def drawn(shares: dict[str, float], count: int) -> list[str]:
    return random.Random(0).choices(list(shares), list(shares.values()), k=count)


def save(folder: Path, name: str, items: Sequence[str]) -> None:
    for size, count in ("one", 1), ("usual", len(items) // 10), ("large", len(items)):
        (folder / f"{name}.{size}").write_text("".join(f"{item}\n" for item in items[:count]), "utf-8")


def tables(rows: Iterable[str]) -> list[str]:
    return ["\n".join(table) for _, table in groupby(filter(None, rows), lambda row: row.split("\t")[0])]


def main(folder: Path, data: Path | None) -> None:
    if data:
        lines = gzip.decompress((data / "text/de-drama.txt.gz").read_bytes()).decode().splitlines()
    else:
        lines = re.findall(r"(?:\S+ ){10}", " ".join(drawn(frequencies("de"), 10_000_000)))
    words = re.findall(r"[^\W\d_]+", "\n".join(lines))
    distinct = sorted(set(words))
    random.Random(0).shuffle(distinct)
    model = fstmorph.load("de")
    firsts = {word: found for word in distinct[:120_000] for found in model.analyse(word)[:1] if found.tier == "listed"}
    listed = list(firsts.values())
    short = lines[: len(lines) // 10]
    inputs = {
        "de-10M": words,
        "prose-10M": lines,
        "prose-1M": short,
        "chapters-1M": ["\n".join(short[at : at + len(short) // 50]) for at in range(0, len(short), len(short) // 50)],
        "dated-1M": [f"{number}\t{line}" for number, line in enumerate(short)],
        "types-250k": distinct[:250_000],
        "types-50k": distinct[:50_000],
        "types-5k": distinct[:5_000],
        "types-100": distinct[:100],
        "analyses-50k": ["+".join([found.lemma, *found.tags]) for found in listed[:50_000]],
        "cells-50k": [f"{found.lemma}\t\t{';'.join(found.tags)}" for found in listed[:50_000]],
        "lemmas-5k": [found.lemma for found in listed[:5_000]],
        "tests-5k": ["Accept:\n" * (not n) + f'  - "{word}"' for n, word in enumerate(list(firsts)[:5_000])],
    }
    for code in "fi", "ar":
        shares = frequencies(code)
        inputs[f"{code}-5M"] = drawn(shares, 5_000_000)
        inputs[f"{code}-types-50k"] = random.Random(0).sample(sorted(shares), 50_000)
        inputs[f"{code}-counts-30k"] = [f"{word}\t{round(1e9 * shares[word])}" for word in list(shares)[:30_000]]
    if data:
        rows = gzip.decompress((data / "sigmorphon2017/task2/arabic-train-high.tsv.gz").read_bytes()).decode()
        arabic = tables(rows.split("\n"))
        inputs["ar-tables-100"] = arabic[:100]
        inputs["ar-gaps-100"] = [re.sub(r"(\n[^\t]+\t)[^\t]+", r"\1", table) for table in arabic[100:200]]
        rows = gzip.decompress((data / "tables/fi-nounadj.train.tsv.gz").read_bytes()).decode()
        inputs["fi-tables-1k"] = tables(rows.split("\n"))[:1_000]
        inputs["sounds-10k"] = (data / "pronunciation/de.train.tsv").read_text("utf-8").splitlines()[::4]
        inputs["spellings-50k"] = (data / "historical/anselm.train.tsv").read_text("utf-8").split("\n")[:50_000]
    for name, items in inputs.items():
        save(folder, name, items)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)
