"""Chooses the modern word for each old spelling that was seen: `wider` is `wieder` if it mostly was."""

from collections import Counter
from collections.abc import Mapping
from math import exp

from fstmorph.learn.spellings.units import Pair

# A listed word has votes for staying, as if this share of the text were modern, up to a share of all votes.
MODERN_SHARE = 0.1
MOST_VOTES = 2e-4
# What an occurrence counts for if the one has a capital and the other has not.
OTHER_CASE = 0.1


def commonest(pairs: Counter[Pair], other_case: Counter[Pair], weights: Mapping[str, float]) -> dict[str, str]:
    """`weights` are those of the old spellings that are listed words. The commoner one is, the harder it is changed.

    In a tie a word stays, or else becomes the word that is commoner in all.
    """
    votes = {pair: pairs[pair] + OTHER_CASE * other_case[pair] for pair in pairs + other_case}
    size = pairs.total() + other_case.total()
    for old, weight in weights.items():
        votes[old, old] = votes.get((old, old), 0) + size * min(MODERN_SHARE * exp(-weight), MOST_VOTES)
    totals = Counter[str]()
    for (_, modern), count in (pairs + other_case).items():
        totals[modern] += count
    return dict(sorted(votes, key=lambda pair: (votes[pair], pair[0] == pair[1], totals[pair[1]])))
