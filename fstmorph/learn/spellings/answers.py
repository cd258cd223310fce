"""Chooses the modern word for each old spelling that was seen: `wider` is `wieder` if it mostly was."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import exp

from fstmorph.learn.spellings.units import Pair

# A listed word has votes for staying, as if this share of the text were modern, up to a share of all votes.
MODERN_SHARE = 0.1
MOST_VOTES = 2e-4
# What an occurrence counts for if the one has a capital and the other has not.
OTHER_CASE = 0.1
# A rival has at least this share of a spelling's votes.
LEAST_SHARE = 0.01
MOST_RIVALS = 6

# For each old spelling, the votes for each modern word, the winner first.
Votes = dict[str, dict[str, float]]


def cast_votes(pairs: Counter[Pair], other_case: Counter[Pair], weights: Mapping[str, float]) -> Votes:
    """`weights` are those of the old spellings that are listed words. The commoner one is, the harder it is changed.

    In a tie a word stays, or else becomes the word that is commoner in all.
    """
    both = pairs + other_case
    votes = {pair: pairs[pair] + OTHER_CASE * other_case[pair] for pair in both}
    size = both.total()
    for old, weight in weights.items():
        votes[old, old] = votes.get((old, old), 0) + size * min(MODERN_SHARE * exp(-weight), MOST_VOTES)
    totals = Counter[str]()
    for (_, modern), count in both.items():
        totals[modern] += count
    ranked: Votes = defaultdict(dict)
    for old, modern in sorted(votes, key=lambda pair: (votes[pair], pair[0] == pair[1], totals[pair[1]]))[::-1]:
        ranked[old][modern] = votes[old, modern]
    return dict(ranked)


def winners(votes: Votes) -> dict[str, str]:
    return {old: next(iter(moderns)) for old, moderns in votes.items()}


def contested(votes: Votes) -> Votes:
    """The spellings whose winner has rivals."""
    found = {}
    for old, moderns in votes.items():
        least = LEAST_SHARE * sum(moderns.values())
        rivals = {modern: count for modern, count in list(moderns.items())[:MOST_RIVALS] if count > least}
        if len(rivals) > 1:
            found[old] = rivals
    return found
