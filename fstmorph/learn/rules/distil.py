"""Boils a classifier down to longest-match tries, by asking it about words that might exist.

`blinken` and `schwingen` splice into `blingen` and `schwinken`. If the classifier inflects most words in `ingen`
like `singen` and most others in `gen` weakly, the trie gets the ending `ingen`, and no more than that.
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np
from scipy.sparse import csr_array, vstack

from fstmorph.learn.rules.edge_model import BATCH, EdgeModel
from fstmorph.learn.rules.patterns import letters_of
from fstmorph.progress import counted

LONGEST_ENDING = 14
NEGLIGIBLE = 0.02
# An ending must be expected to put right this much of one sampled word's table.
LEAST_GAIN = 0.02
NO_PATTERN = -1


def spliced_words(words: Sequence[str], count: int) -> list[str]:
    """The words, and `count` tries at new ones, each a beginning joined to an ending where they share letters."""
    chance = Random(0)
    beginnings = defaultdict(list)
    for word in chance.sample(words, min(len(words), count // 8 + 1, 5000)):
        for cut in range(len(word)):
            for overlap in range(3):
                beginnings[word[cut : cut + overlap].lower()].append(word[:cut])
    found = dict.fromkeys(chance.sample(words, min(len(words), count)))
    for word in chance.choices(words, k=count):
        ending = word[-chance.randint(2, 8) :].lower()
        overlap = chance.choice((1, 2, 2)) if len(ending) < len(word) else 0
        found[chance.choice(beginnings.get(ending[:overlap]) or beginnings[""]) + ending] = None
    return list(found)


def distil(model: EdgeModel, samples: int, most_endings: int) -> list[dict[str, int]]:
    """For each of the model's states, the number of the pattern to use after each ending, or NO_PATTERN."""
    state_count = model.memory.state_count
    if len(model.patterns) == 1:
        return [{"": NO_PATTERN, letters_of(model.patterns[0]): 0} for _ in range(state_count)]
    words = spliced_words([word for word in model.words if word], samples)
    batches = counted(range(0, len(words), BATCH), "Distilling")
    beliefs = vstack([_sparse(model.probabilities(words[start : start + BATCH])) for start in batches], format="csr")
    states = np.array([model.memory.state_after(word) for word in words])

    # States with few words or none start from a trie that is blind to state, two letters deep.
    blind = {suffix: pattern for _, suffix, pattern in _endings(model, words, beliefs, 0)}
    found = []
    for state in range(state_count):
        rows = np.flatnonzero(states == state)
        own = _endings(model, [words[row] for row in rows], beliefs[rows], LONGEST_ENDING) if len(rows) else []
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


def _endings(model: EdgeModel, words: list[str], beliefs: csr_array, longest: int) -> list[tuple[float, str, int]]:
    """Each ending whose best pattern is better than that of the next shorter one, and by how much."""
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
        nodes = np.array([numbers.setdefault(words[row][len(words[row]) - depth :], len(numbers)) for row in active])
        suffixes = list(numbers)
        pooled = csr_array((np.ones(len(active)), (nodes, active)), (len(suffixes), len(words))) @ beliefs
        chosen = np.empty(len(suffixes), int)
        chosen[nodes] = inherited[active]
        reached = np.empty(len(suffixes))
        for start in range(0, len(suffixes), BATCH):
            block, current = pooled[start : start + BATCH], chosen[start : start + BATCH]
            expected, rows = block @ agreement, np.arange(len(current))
            fitting = np.where((block.toarray() > 0) & (model.lengths <= depth), expected[:, :-1], -1)
            best = fitting.argmax(axis=1)
            gains = fitting[rows, best] - expected[rows, current]
            for row in np.flatnonzero(gains > LEAST_GAIN).tolist():
                current[row] = best[row]
                found.append((gains[row] if depth else np.inf, suffixes[start + row], int(best[row])))
            reached[start : start + BATCH] = expected[rows, current]
        inherited[active] = chosen[nodes]
        improvable = np.bincount(nodes, ideal[active]) - reached > LEAST_GAIN
        active = np.array([row for row in active[improvable[nodes]].tolist() if len(words[row]) > depth], int)
        if not len(active):
            break
    return found if found and not found[0][1] else [(np.inf, "", NO_PATTERN), *found]
