"""Form accuracy on unseen lemmas: a longest-suffix baseline, the paper's CRF, our model, and its compiled generator.

    python benchmarks/tables.py DATA [--folds 5] [--systems model compiled] [de-verb ...]

DATA has tables/NAME.train.tsv.gz and tables/NAME.dev.tsv. With --folds, the training tables are cross-validated and
the dev tables are not read. Prints a Markdown table.
"""

import argparse
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random

import fstmorph
from fstmorph.compiler.cascade import generator_tier
from fstmorph.compiler.guesser import guessing_generator
from fstmorph.core.formats import GENERATOR_FILE
from fstmorph.core.tables import Table
from fstmorph.core.tags import format_tags
from fstmorph.core.tiers import GUESSED
from fstmorph.learn.rules.crf import SemiMarkovCrf
from fstmorph.learn.rules.model import Model, learn
from fstmorph.learn.rules.patterns import edit_between
from fstmorph.readers.tables import read_tables

NAMES = ["de-noun", "de-verb", "es-verb", "fi-nounadj", "fi-verb"]


class Experiment:
    """Each system is a method that gives a table for each test lemma."""

    def __init__(self, training: list[Table], test: list[Table]) -> None:
        self.training, self.test = training, test
        self._model: Callable[[], Model] = cache(lambda: learn(training))

    def baseline(self) -> list[Table]:
        """In each cell, the commonest change of ending among the known words that share the longest suffix."""
        tables = [Table(table.lemma, {}) for table in self.test]
        wanted = {table.lemma[start:] for table in tables for start in range(len(table.lemma) + 1)}
        for tags in self.training[0].cells:
            votes: dict[str, Counter] = defaultdict(Counter)
            for known in self.training:
                form = known.cells[tags][0]
                # The one change at the front that it knows: a prefix before the lemma's first letters.
                cut = max(form.find(known.lemma[:2]), 0)
                edit = edit_between(known.lemma, form[cut:])
                for start in range(len(known.lemma) - len(edit.old) + 1):
                    if known.lemma[start:] in wanted:
                        votes[known.lemma[start:]][form[:cut], edit] += 1
            for table in tables:
                suffixes = (table.lemma[start:] for start in range(len(table.lemma) + 1))
                if found := next((votes[suffix] for suffix in suffixes if suffix in votes), None):
                    prefix, edit = found.most_common(1)[0][0]
                    table.cells[tags] = (prefix + edit.apply(table.lemma),)
        return tables

    def crf(self) -> list[Table]:
        return SemiMarkovCrf(self.training).predict([table.lemma for table in self.test])

    def model(self) -> list[Table]:
        return [ranked[0].table for ranked in self._model().predict_all([(table.lemma, ()) for table in self.test])]

    def compiled(self) -> list[Table]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, GENERATOR_FILE)
            path.write_bytes(generator_tier(GUESSED, guessing_generator(self._model())).hfstol)
            generate = fstmorph.load(path).generate
            return [
                Table(table.lemma, {tags: tuple(generate(table.lemma, format_tags(tags))) for tags in table.cells})
                for table in self.test
            ]


SYSTEMS = ["baseline", "crf", "model", "compiled"]


def experiments(data: Path, name: str, folds: int | None) -> Iterator[Experiment]:
    tables = read_tables(data / "tables" / f"{name}.train.tsv.gz")
    if not folds:
        yield Experiment(tables, read_tables(data / "tables" / f"{name}.dev.tsv"))
        return
    Random(1).shuffle(tables)
    for fold in range(folds):
        yield Experiment([table for n, table in enumerate(tables) if n % folds != fold], tables[fold::folds])


def hits(predicted: Sequence[Table], gold: Sequence[Table]) -> list[bool]:
    return [
        next(iter(ours.cells.get(tags, ())), None) in forms
        for ours, table in zip(predicted, gold, strict=True)
        for tags, forms in table.cells.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=NAMES)
    parser.add_argument("--folds", type=int)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    options = parser.parse_intermixed_args()
    print("| tables | " + " | ".join(options.systems) + " |\n|---" + "|--:" * len(options.systems) + "|")
    for name in options.names:
        results, seconds = defaultdict(list), defaultdict(list)
        for experiment in experiments(options.data, name, options.folds):
            for system in options.systems:
                start = time.process_time()
                results[system] += hits(getattr(experiment, system)(), experiment.test)
                seconds[system].append(time.process_time() - start)
        figures = (f"{100 * sum(found) / len(found):.2f} ({max(seconds[key]):.0f} s)" for key, found in results.items())
        print(f"| {name} | " + " | ".join(figures) + " |", flush=True)


if __name__ == "__main__":
    main()
