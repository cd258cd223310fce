"""Settles for each common ending whether it is one suffix or two, as Czech `ovat` is `ova t`.

A list of affixes describes the words about as well with `ovat` as with its halves, so the vote on it is erratic. It is
cut in all its words if both halves are morphs with other partners.
"""

from collections import Counter, defaultdict

import numpy as np

from fstmorph.learn.morphs.substrings import Substrings, spans

RAREST_ENDING, FEWEST_USES, LONGEST_ENDING = 0.0002, 5, 6
LEAST_VOTE, SURE_VOTE = 0.1, 0.65
# All as shares of the ending's uses.
LEFT_ELSEWHERE, RIGHT_ELSEWHERE, RIGHT_OFTEN_ELSEWHERE, RIGHT_ALONE = 0.02, 0.5, 1.5, 0.1
OPTIONAL, FREE_STEMS, FREE_HALVES = 0.1, 0.4, 0.2


def with_settled_endings(substrings: Substrings, ends: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """`ends` has 1 at each place where a morph ends, and 0 elsewhere."""
    inner, last, ways = _endings(substrings, ends)
    as_end: Counter[str] = Counter()
    for ending, count in last.items():
        as_end.update({ending[start:]: count for start in range(len(ending))})

    settled, words = ends.copy(), set(substrings.words)
    for (left, right), places in ways.items():
        uses, cuts = len(places), np.array(places)
        if uses < max(FEWEST_USES, RAREST_ENDING * len(words)):
            continue
        right_elsewhere = as_end[right] - uses
        if (
            right_elsewhere < RIGHT_ELSEWHERE * uses  # Most German `n` at the end follow `e`.
            or inner[left] - ends[cuts].sum() < LEFT_ELSEWHERE * uses  # There is no `kei` but in `keit`.
            or _follows_words_whole(substrings, cuts, len(left))
            or (len(left) == 1 and _is_optional(substrings, cuts, words))
        ):
            settled[cuts[votes[cuts] < SURE_VOTE]] = 0
        elif (
            right_elsewhere > RIGHT_OFTEN_ELSEWHERE * uses
            and last[right] > RIGHT_ALONE * uses
            and votes[cuts].mean() > LEAST_VOTE
        ):
            settled[cuts] = 1
    return settled


def _endings(
    substrings: Substrings, ends: np.ndarray
) -> tuple[Counter[str], Counter[str], dict[tuple[str, str], list[int]]]:
    """Count the inner morphs and the last ones. For each pair that ends words, cut or not, list where it would be."""
    inner, last = Counter[str](), Counter[str]()
    ways: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    firsts, lasts = spans(ends)
    earlier = ""
    later = substrings.before[firsts] > 0
    for start, end, after in zip(
        *np.stack([firsts, lasts + 1, substrings.after[lasts]])[:, later].tolist(), strict=True
    ):
        morph = substrings.text[start:end]
        if after:
            inner[earlier := morph] += 1
            continue
        last[morph] += 1
        if earlier:
            ways[earlier, morph].append(start - 1)
        for offset in range(1, len(morph) if len(morph) <= LONGEST_ENDING else 0):
            ways[morph[:offset], morph[offset:]].append(start + offset - 1)
        earlier = ""
    return inner, last, ways


def _follows_words_whole(substrings: Substrings, cuts: np.ndarray, left: int) -> bool:
    """As `ly` does: `quick` is a word, and `quickl` is none."""
    stems, halves = (substrings.is_word[substrings.beginnings[places]].mean() for places in (cuts - left, cuts))
    return bool(stems > FREE_STEMS and halves < FREE_HALVES)


def _is_optional(substrings: Substrings, places: np.ndarray, words: set[str]) -> bool:
    """Whether many of the words are still words without that letter, as German `et` is a variant of `t`."""
    bounds = zip(places - substrings.before[places], places, places + substrings.after[places] + 1, strict=True)
    text = substrings.text
    return sum(text[start:at] + text[at + 1 : end] in words for start, at, end in bounds) > OPTIONAL * len(places)
