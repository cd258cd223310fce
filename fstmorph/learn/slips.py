"""Finds the typing slips in a frequency list: `lenght` is one, while `mater` only looks like one."""

import re
from collections.abc import Iterator, Mapping

# A word is taken for a slip of one that is this many times as frequent.
SLIP_RIVALRY = 100
# Nobody counts the slips of a rarer word.
_RAREST_TARGET = 1e-6
# `sooo` is no slip of `soooo`.
_HELD_LETTER = re.compile(r"(.)\1\1")


def slip_rivalry(frequencies: Mapping[str, float]) -> dict[str, float]:
    """For each word that is one slip away from a common word, how many times as frequent that is."""
    rivalry: dict[str, float] = {}
    for word, frequency in frequencies.items():
        for slip in _slips(word) if frequency >= _RAREST_TARGET else ():
            if slip in frequencies and slip != word and not _HELD_LETTER.search(slip):
                rivalry[slip] = max(rivalry.get(slip, 0), frequency / frequencies[slip])
    return rivalry


def _slips(word: str) -> Iterator[str]:
    """After the first letter, one is left out, typed twice, or swapped with the next."""
    for at in range(1, len(word)):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield from (before + after, before + 2 * letter + after, before + after[:1] + letter + after[1:])
