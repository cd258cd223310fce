"""Goldsmith's search: first cuts by successor frequency, and then the changes that shorten the description.

Many letters can follow `jump`, and only one can follow `jum` or `jumpe`, so `jumped` is first cut as `jump ed`.
Each change is proposed for all words at once.
"""

import numpy as np

from fstmorph.learn.signatures.description import Cuts, Description
from fstmorph.learn.signatures.numbering import numbered

FEWEST_STEMS = 3
# A suffix is known once it has this share of the stems that the commonest one has.
RAREST_AFFIX = 0.004
# A stem is long if it takes so many bits more to spell than to pick among the words.
LONG_STEM_BITS = 8
LEAST_LONG_SHARE = 0.4
SAME_LETTER_SHARE = 0.8
MOST_ROUNDS = 3


def shortest_description(cuts: Cuts) -> Description:
    best = _only_regular(_first_cuts(cuts))
    changes = _shifted, _with_known_affixes, _with_known_stems, _settled, _only_paying
    failures = 0
    for change in changes * MOST_ROUNDS:
        changed = change(best)
        if not np.array_equal(changed.chosen, best.chosen) and changed.bits < best.bits:
            best, failures = changed, 0
        elif (failures := failures + 1) == len(changes):
            break
    best = Description(cuts, np.where(_beyond_chance(best)[best.affix], best.chosen, cuts.uncut))
    return min(Description(cuts, cuts.uncut), best, key=lambda description: description.bits)


def _first_cuts(cuts: Cuts) -> Description:
    """Each word's last peak of successor frequency. The end of a word counts as a successor."""
    is_whole = cuts.affix_length == 0
    # The trie of stems, as the parent of each node.
    stem_before = np.full(cuts.stem_count, cuts.stem_count)
    stem_before[np.roll(cuts.stem, 1)[~is_whole]] = cuts.stem[~is_whole]
    successors = np.bincount(np.append(stem_before, cuts.stem[is_whole]))[cuts.stem]
    later, earlier = np.roll(successors, 1), np.where(np.roll(is_whole, -1), 0, np.roll(successors, -1))
    is_peak = (successors > np.where(is_whole, 1, later)) & (successors >= earlier)
    return Description(cuts, cuts.cheapest(~(is_peak & cuts.is_allowed)))


def _only_regular(old: Description) -> Description:
    is_regular = old.stems_of_signature[old.signature] >= FEWEST_STEMS
    return Description(old.cuts, np.where(is_regular & _beyond_chance(old)[old.affix], old.chosen, old.cuts.uncut))


def _shifted(old: Description) -> Description:
    """Where nearly all stems of a signature end in one letter, it belongs to the suffixes: `ng` becomes `ing`."""
    cuts = old.cuts
    ending = numbered(old.signature << 21 | cuts.last_letter[old.chosen])
    is_shared = np.bincount(ending)[ending] >= SAME_LETTER_SHARE * np.bincount(old.signature)[old.signature]
    has_longer = np.append(cuts.affix_length, 0)[old.chosen + 1] > 0
    is_regular = old.stems_of_signature[old.signature] >= FEWEST_STEMS
    return Description(cuts, old.chosen + (is_shared & has_longer & is_regular))


def _with_known_affixes(old: Description) -> Description:
    return _recut(old.cuts, old.affix_uses * _beyond_chance(old))


def _with_known_stems(old: Description) -> Description:
    """Whatever often follows the known stems may be a suffix too."""
    cuts = old.cuts
    follows_stem = old.stem_uses[cuts.stem] > 1
    uses = np.bincount(cuts.affix, follows_stem)
    is_typical = 2 * uses >= np.bincount(cuts.affix)
    return _recut(cuts, np.maximum(old.affix_uses, uses * is_typical / 2) * _beyond_chance(old))


def _settled(old: Description) -> Description:
    """Each word goes to the stem that is cheapest as the other words stand."""
    cuts = old.cuts
    sharers = old.stem_uses[cuts.stem] + 1
    sharers[old.chosen] -= 1
    return _cheapest(cuts, old.affix_uses * _beyond_chance(old), sharers)


def _only_paying(old: Description) -> Description:
    """Undo the signatures that cost more than the spelling that they save."""
    cuts, stems = old.cuts, old.stems_of_signature
    pointer = np.log2(len(old.affix) / old.affix_uses[old.affix]) / stems[old.signature]
    saved = np.bincount(old.signature, cuts.stem_bits[cuts.stem[cuts.uncut]] - old.spelling_shares - pointer)
    pays = saved > stems * np.log2(stems.sum() / stems)
    return Description(cuts, np.where(pays[old.signature], old.chosen, cuts.uncut))


def _beyond_chance(old: Description) -> np.ndarray:
    """For each affix, whether it has its share of long stems. Short ones are shared by chance: `b|and`, `h|and`."""
    cuts = old.cuts
    is_cut = old.chosen != cuts.uncut
    is_long = is_cut & (cuts.stem_bits[old.stem] > np.log2(len(old.stem)) + LONG_STEM_BITS)
    expected = old.affix_uses * is_long.sum() / max(is_cut.sum(), 1)
    is_likely = np.bincount(old.affix, is_long, cuts.affix_count) + 1 >= LEAST_LONG_SHARE * expected
    is_likely[cuts.affix[0]] = True
    return is_likely


def _recut(cuts: Cuts, affix_uses: np.ndarray) -> Description:
    """Cut afresh, as if each stem were shared by all words that have a known suffix after it."""
    sharers = np.bincount(cuts.stem, _known(cuts, affix_uses)[cuts.affix])[cuts.stem]
    return _cheapest(cuts, affix_uses, sharers)


def _cheapest(cuts: Cuts, affix_uses: np.ndarray, sharers: np.ndarray) -> Description:
    open_cuts = np.flatnonzero(_known(cuts, affix_uses)[cuts.affix] & (sharers > 1) & cuts.is_allowed)
    costs = np.full(len(sharers), np.inf)
    pointers = np.log2(affix_uses.sum() / affix_uses.clip(1, _commonest(cuts, affix_uses)))
    costs[open_cuts] = pointers[cuts.affix[open_cuts]] + 2 * cuts.stem_bits[cuts.stem[open_cuts]] / sharers[open_cuts]
    return Description(cuts, cuts.cheapest(costs))


def _known(cuts: Cuts, affix_uses: np.ndarray) -> np.ndarray:
    return cuts.is_given_affix | (affix_uses >= max(FEWEST_STEMS, RAREST_AFFIX * _commonest(cuts, affix_uses)))


def _commonest(cuts: Cuts, affix_uses: np.ndarray) -> float:
    """The uses of the commonest suffix but the empty one, which every whole word has."""
    return np.delete(affix_uses, cuts.affix[0]).max(initial=1)
