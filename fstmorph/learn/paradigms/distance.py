"""How unlike two patterns are: one minus the cosine between their letters outside the stem, cell by cell.

-as and -es share an s in the same cell, which brings their tables closer. Only cells that both have are compared.

A change in the stem, as z to c in `abrazar`, shows in every cell, and would outweigh the vowel that tells -er from
-ir in a quarter of them. So only letters that lie where the cell's affixes usually do count in full.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from fstmorph.core.tags import Tags
from fstmorph.learn.paradigms.patterns import Pattern
from fstmorph.learn.paradigms.templates import residues

# Letters ignore order, so the whole template counts a little too, and only equal patterns are at no distance.
WHOLE_TEMPLATE = 0.1
STEM_CHANGE = 0.3
_BLOCK = 500


def distances(patterns: Sequence[Pattern]) -> np.ndarray:
    """The upper triangle, row by row, as SciPy's linkage takes it."""
    features, sizes = _vectors(patterns)
    present = (sizes > 0).astype(float)
    count = len(patterns)
    condensed = np.empty(count * (count - 1) // 2)
    filled = 0
    for start in range(0, count, _BLOCK):
        block, later = slice(start, start + _BLOCK), slice(start, None)
        norms = np.sqrt(((sizes[block] @ present[later].T) * (present[block] @ sizes[later].T)).toarray())
        unlike = 1 - (features[block] @ features[later].T).toarray() / np.maximum(norms, 1e-9)
        for number, row in enumerate(unlike, 1):
            condensed[filled : filled + len(row) - number] = row[number:]
            filled += len(row) - number
    return condensed.clip(0, 1, out=condensed).round(12, out=condensed)


def _vectors(patterns: Sequence[Pattern]) -> tuple[csr_array, csr_array]:
    """Each pattern's features, and their squared length within each cell."""
    affix_lengths = _affix_lengths(patterns)
    cell_numbers = {tags: number for number, tags in enumerate(affix_lengths)}
    numbers: dict[Hashable, int] = {}

    @cache
    def described(tags: Tags, variants: tuple[str, ...]) -> tuple[list[int], list[float], float]:
        weights = {variants: WHOLE_TEMPLATE, **_weighted_letters(variants[0], *affix_lengths[tags])}
        columns = [numbers.setdefault((tags, name), len(numbers)) for name in weights]
        return columns, list(weights.values()), sum(weight**2 for weight in weights.values())

    entries = [
        (row, cell_numbers[tags], *described(tags, variants))
        for row, pattern in enumerate(patterns)
        for tags, variants in pattern.cells.items()
    ]
    rows, cells, columns, values, sizes = zip(*entries, strict=True)
    places = np.repeat(rows, list(map(len, columns))), list(chain.from_iterable(columns))
    return csr_array((list(chain.from_iterable(values)), places)), csr_array((sizes, (rows, cells)))


def _affix_lengths(patterns: Sequence[Pattern]) -> dict[Tags, tuple[int, int]]:
    """The median length of what comes before and after the stem in each cell, over all tables."""
    found = defaultdict(list)
    for pattern in patterns:
        for tags, variants in pattern.cells.items():
            parts = residues(variants[0])
            found[tags].append((len(parts[0]) * (len(parts) > 1), len(parts[-1]), len(pattern.stems)))
    medians = {}
    for tags, rows in found.items():
        lengths = np.array(rows)
        before, after = np.quantile(lengths[:, :2], 0.5, axis=0, weights=lengths[:, 2], method="inverted_cdf")
        medians[tags] = int(before), int(after)
    return medians


def _weighted_letters(template: str, before: int, after: int) -> dict[Hashable, float]:
    """A letter that comes twice is two features."""
    parts = residues(template)
    prefix = parts[0][:before] if len(parts) > 1 else ""
    affixes = Counter(prefix + parts[-1][max(len(parts[-1]) - after, 0) :])
    return {
        (letter, nth): 1.0 if nth < affixes[letter] else STEM_CHANGE
        for letter, count in Counter("".join(parts)).items()
        for nth in range(count)
    }
