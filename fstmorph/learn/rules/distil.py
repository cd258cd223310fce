"""Boils a classifier down to longest-match tries, by asking it about words that might exist.

If the classifier inflects most new words in `ingen` like `singen` and most others in `gen` weakly, the trie gets the
ending `ingen`, and no more than that. An ending speaks for the words that match no longer one, so it listens
chiefly to the probes that part from all known words there.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from fstmorph.learn.rules.edge_model import BATCH, EdgeModel
from fstmorph.learn.rules.patterns import letters_of
from fstmorph.learn.rules.probes import Probe, probe_words
from fstmorph.progress import counted

LONGEST_ENDING = 14
NEGLIGIBLE = 0.02
# An ending must be expected to put right this much of one probe's table.
LEAST_GAIN = 0.05
# How much a probe counts at an ending shorter than the one it shares with a known word.
PASSING = 0.05
NO_PATTERN = -1


class _Probes(NamedTuple):
    words: Sequence[str]
    known_lengths: np.ndarray
    weights: np.ndarray
    beliefs: csr_array

    def only(self, rows: np.ndarray) -> "_Probes":
        return _Probes(
            [self.words[row] for row in rows], self.known_lengths[rows], self.weights[rows], self.beliefs[rows]
        )


def distil(model: EdgeModel, samples: int, most_endings: int) -> list[dict[str, int]]:
    """For each state of the model's memory, the number of the pattern to use after each ending, or NO_PATTERN."""
    state_count = model.memory.state_count
    if len(model.patterns) == 1:
        return [{"": NO_PATTERN, letters_of(model.patterns[0]): 0} for _ in range(state_count)]
    made_up = probe_words(model.words, model.answers, model.known, samples) or [Probe("", 0, 1.0)]
    words, known_lengths, weights = zip(*made_up, strict=True)
    batches = counted(range(0, len(words), BATCH), "Distilling")
    beliefs = vstack([_sparse(model.probabilities(words[start : start + BATCH])) for start in batches], format="csr")
    probes = _Probes(words, np.array(known_lengths), np.array(weights), beliefs)
    states = np.array([model.memory.state_after(word) for word in words])

    # For the states that no word reached.
    blind = {suffix: pattern for _, suffix, pattern in _endings(model, probes, 0)}
    found = []
    for state in range(state_count):
        rows = np.flatnonzero(states == state)
        own = _endings(model, probes.only(rows), LONGEST_ENDING) if len(rows) else []
        found += [(-gain, state, suffix, pattern) for gain, suffix, pattern in own]
    tries = [dict(blind) for _ in range(state_count)]
    for _, state, suffix, pattern in sorted(found)[: most_endings + state_count]:
        tries[state][suffix] = pattern
    # However little it was sampled, an ending that some pattern fits must not be left without one.
    for trie in tries:
        for number in np.argsort(model.lengths, kind="stable").tolist():
            letters = letters_of(model.patterns[number])
            if all(trie.get(letters[start:], NO_PATTERN) == NO_PATTERN for start in range(len(letters) + 1)):
                trie[letters] = number
    return tries


def _sparse(probabilities: np.ndarray) -> csr_array:
    return csr_array(probabilities * (probabilities >= NEGLIGIBLE))


def _endings(model: EdgeModel, probes: _Probes, longest: int) -> list[tuple[float, str, int]]:
    """Each ending whose best pattern is better than that of the next shorter one, and by how much."""
    words, known_lengths, weights, beliefs = probes
    # A last column stands for NO_PATTERN, which gets nothing right.
    agreement = np.pad(model.agreement, (0, 1))[:-1]
    ideal = np.concatenate(
        [(beliefs[start : start + BATCH] @ agreement).max(axis=1) for start in range(0, len(words), BATCH)]
    )
    active = np.arange(len(words))
    inherited = np.full(len(words), NO_PATTERN)
    found = []
    for depth in range(longest + 1):
        numbers: dict[str, int] = {}
        nodes = np.array(
            [numbers.setdefault(words[row][len(words[row]) - depth :], len(numbers)) for row in active.tolist()]
        )
        suffixes = list(numbers)
        voices = weights[active] * np.where(known_lengths[active] <= depth, 1.0, PASSING)
        pooled = csr_array((voices, (nodes, active)), (len(suffixes), len(words))) @ beliefs
        chosen = np.empty(len(suffixes), int)
        chosen[nodes] = inherited[active]
        for start in range(0, len(suffixes), BATCH):
            block, current = pooled[start : start + BATCH], chosen[start : start + BATCH]
            expected, rows = block @ agreement, np.arange(len(current))
            fitting = np.where((block.toarray() > 0) & (model.lengths <= depth), expected[:, :-1], -1)
            best = fitting.argmax(axis=1)
            gains = fitting[rows, best] - expected[rows, current]
            for row in np.flatnonzero(gains > (LEAST_GAIN if depth else 0)).tolist():
                current[row] = best[row]
                found.append((gains[row] if depth else np.inf, suffixes[start + row], int(best[row])))
        inherited[active] = chosen[nodes]
        own = beliefs[active].tocoo()
        reached = np.bincount(own.row, own.data * agreement[own.col, inherited[active][own.row]], len(active))
        improvable = np.bincount(nodes, ideal[active] - reached) > LEAST_GAIN
        active = np.array([row for row in active[improvable[nodes]].tolist() if len(words[row]) > depth], int)
        if not len(active):
            break
    return found if found and not found[0][1] else [(np.inf, "", NO_PATTERN), *found]
