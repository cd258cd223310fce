"""The cut through the tree that describes the tables in the fewest bits.

A class lists the templates that it uses in each cell, letter by letter. A table names its class, and then chooses
a template in each cell. So a class pays for itself when it saves its members more choices than its list costs.
"""

from math import log2

import numpy as np

from fstmorph.core.tags import Tags
from fstmorph.learn.paradigms.tree import Branch


def shortest_cut(root: Branch) -> set[Branch]:
    branches = list(root.walk())
    numbers: dict[tuple[Tags, tuple[str, ...]], int] = {}
    # For each branch that awaits its parent: the templates that it uses, and how many tables use each.
    usage = {}
    for leaf in branches:
        if not leaf.children:
            used = [numbers.setdefault(cell, len(numbers)) for cell in leaf.pattern.cells.items()]
            usage[leaf] = np.array(used), np.full(len(used), float(leaf.size))
    cell_numbers: dict[Tags, int] = {}
    cells = np.array([cell_numbers.setdefault(tags, len(cell_numbers)) for tags, _ in numbers])
    spellings = ["".join(variants) for _, variants in numbers]
    spelling_bits = np.array([len(text) + 1 for text in spellings]) * log2(len(set("".join(spellings))) + 1)

    bits: dict[Branch, float] = {}
    whole = set()
    for branch in reversed(branches):
        if branch.children:
            templates, counts = map(np.concatenate, zip(*map(usage.pop, branch.children), strict=True))
            distinct, places = np.unique(templates, return_inverse=True)
            usage[branch] = distinct, np.bincount(places, counts)
        templates, counts = usage[branch]
        choices = -counts @ np.log2(counts / np.bincount(cells[templates], counts)[cells[templates]])
        bits[branch] = spelling_bits[templates].sum() + choices + branch.size * log2(root.size / branch.size)
        if branch.children and (apart := sum(bits[child] for child in branch.children)) < bits[branch]:
            bits[branch] = apart
        else:
            whole.add(branch)
    return whole.intersection(root.walk(whole))
