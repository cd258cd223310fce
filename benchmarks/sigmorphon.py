"""The CoNLL-SIGMORPHON 2017 figures in docs/figures.md.

    python benchmarks/sigmorphon.py DATA task1|task2 [SIZE...] [LANGUAGE...]

It trains, stores, reloads and completes as `build` and `complete` do, but compiles no transducers.
"""

import argparse
import gzip
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from fstmorph.learn.mrf.factors import examples_of, train_transducers
from fstmorph.learn.mrf.store import FIELD_FILE, write_field
from fstmorph.pipeline.completion import Completer, stored_field
from fstmorph.readers.rows import read_rows
from fstmorph.readers.tables import read_tables

SIZES = "low", "medium", "high"


def accuracy(train: Path, language: str) -> float:
    single_forms = train.parent.name == "task1"
    gold = train.with_name(f"{language}-{'dev' if single_forms else 'uncovered-dev'}.tsv.gz")
    # The answers are compared with the file's own bytes, which are not always in NFC.
    truths = [line.split("\t") for line in gzip.decompress(gold.read_bytes()).decode().split("\n") if line]
    right = defaultdict(set)
    for lemma, form, tags in truths:
        right[lemma, tags].add(form)
    if single_forms:
        rows = [row._replace(forms=()) for row in read_rows(gold)]
    else:
        rows = list(read_rows(train.with_name(f"{language}-covered-dev.tsv.gz")))
    tables = read_tables(train)
    field = stored_field(write_field(tables, train_transducers(examples_of(tables))), FIELD_FILE)
    return 100 * mean(
        next(iter(answer.forms)) in right[lemma, tags]
        for row, answer, (lemma, _, tags) in zip(rows, Completer(field).answers(rows), truths, strict=True)
        if not row.forms
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("task", choices=["task1", "task2"])
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    languages = set(options.names) - set(SIZES)
    for size in [name for name in options.names if name in SIZES] or SIZES:
        scores = []
        for train in sorted(options.data.glob(f"sigmorphon2017/{options.task}/*-train-{size}.tsv.gz")):
            if (language := train.name.split("-train-")[0]) in languages or not languages:
                start = time.process_time()
                scores.append(accuracy(train, language))
                print(f"  {language} {size}: {scores[-1]:.1f} in {time.process_time() - start:.1f} s", flush=True)
        print(f"{options.task} {size}: {mean(scores):.2f} over {len(scores)} languages", flush=True)


if __name__ == "__main__":
    main()
