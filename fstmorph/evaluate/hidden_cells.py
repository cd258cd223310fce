"""Compares the definitions of stem by how well each fills in cells that were hidden."""

import random
from collections.abc import Sequence

from fstmorph.core.tables import Table
from fstmorph.errors import InputError
from fstmorph.evaluate.scores import Accuracy, accuracy
from fstmorph.learn.paradigms.filling import Filler
from fstmorph.learn.paradigms.stems import DEFINITIONS, Definition
from fstmorph.progress import counted


def hide_half(tables: Sequence[Table], seed: int = 0) -> list[Table]:
    """Each table with half its cells left out at random, and the odd one too."""
    chance = random.Random(seed)
    halves = []
    for table in tables:
        kept = set(chance.sample(list(table.cells), len(table.cells) // 2))
        halves.append(Table(table.lemma, {tags: forms for tags, forms in table.cells.items() if tags in kept}))
    return halves


def compare_stems(
    tables: Sequence[Table], test: Sequence[Table] | None = None, seed: int = 0
) -> dict[Definition, Accuracy]:
    """Accuracy on the hidden half of each test table. With no `test`, a fifth of the tables is held out."""
    if test is None:
        shuffled = random.Random(seed).sample(list(tables), len(tables))
        tables, test = shuffled[len(shuffled) // 5 :], shuffled[: len(shuffled) // 5]
    if not test:
        raise InputError("There are too few tables to hold any out. Give at least five, or a test file.")
    pairs = list(zip(test, hide_half(test, seed), strict=True))
    results = {}
    for definition in DEFINITIONS:
        filler = Filler(tables, definition)
        tallies = []
        for whole, half in counted(pairs, f"Filling in by {definition}"):
            right = sum(form in whole.cells[tags] for tags, form in filler.fill(half, whole.cells).items())
            tallies.append((right, len(whole.cells) - len(half.cells)))
        results[definition] = accuracy(tallies)
    return results
