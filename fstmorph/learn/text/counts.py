"""How well the counts of some words fit their being the cells of one lexeme.

If `geben` has 20,000 tokens and the past has a twentieth of a verb's, then 1,500 for `gab` is just right, 5 for `gebs`
is more like a stray word, and none at all for `gebte` is hard to believe.

Each lexeme has its own distribution over cells, scattered about that of its kind. A Dirichlet would let a rare cell
be empty even in the commonest verb, so each cell's count is instead given a long-tailed law about its expected value.
"""

from collections.abc import Sequence
from math import log


def _at_least(count: int, expected: float) -> float:
    return (expected / (count / 2 + expected)) ** 2


def _by_itself(count: int) -> float:
    """The chance that a lexeme has this many tokens, which is Zipf's law."""
    return 1 / (count * (count + 1))


def word_evidence(count: int, expected: float) -> float:
    """The log odds of the count as a cell's, against that as an unrelated word's."""
    scale = 2 * expected
    exactly = scale**2 * (2 * (count + scale) + 1) / ((count + scale) * (count + scale + 1)) ** 2
    return log(exactly / _by_itself(count) if count else exactly)


def table_evidence(spellings: Sequence[tuple[int, float, bool]]) -> float:
    """Takes each spelling's count, its cells' share of a lexeme's tokens, and whether the tokens are this lexeme's."""
    total = sum(count for count, _, owned in spellings if owned)
    if not total:
        return 0.0
    rate = total / sum(share for count, share, owned in spellings if owned or not count)
    # The total is counted in the cells too, so it is only half paid for here.
    evidence = -log(total + 1)
    for count, share, owned in spellings:
        if owned or not count:
            evidence += word_evidence(count, rate * share)
        else:
            # This lexeme's tokens may be hidden among another's.
            evidence += log(1 - _at_least(count + 1, rate * share))
    return evidence
