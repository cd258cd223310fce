"""Which words of a text are forms of one word: `sagen`, `sagte` and `gesagt`.

Pairs of words are linked by the rules that recur among them. Each link is weighed by its rule, by how the two words
are used, and by what other learners say of their stems. Well linked words are then merged into classes.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from fstmorph.learn.conflation import evidence
from fstmorph.learn.conflation.evidence import Vectors
from fstmorph.learn.conflation.links import Links, find_links
from fstmorph.learn.conflation.merging import merged
from fstmorph.learn.conflation.vocabulary import Vocabulary
from fstmorph.learn.signatures import PREFIXES, Signatures
from fstmorph.learn.signatures.numbering import numbered
from fstmorph.learn.signatures.strings import mixed, sums_by

NEGLIGIBLE_LINK = 0.01
FEWEST_CLASSES, MOST_LINKS_IN_CLASS = 2, 5


@dataclass
class Guidance:
    """What the user knows, in lower case. Each of `tables` lies in one class, and no class has two `headwords`."""

    headwords: Collection[str] = ()
    tables: Sequence[Sequence[str]] = ()
    segmentations: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


class Evidence(NamedTuple):
    """The links between words, with the log odds of each by all clues but the morphs."""

    links: Links
    log_odds: np.ndarray
    prefixes_are_main: bool


def gather_evidence(
    vocabulary: Vocabulary, signatures: Signatures, vectors: Vectors | None, guidance: Guidance
) -> Evidence:
    words, counts, prefixes_are_main = vocabulary.words, vocabulary.frequencies, PREFIXES in signatures.sides[:1]
    links = find_links(words, signatures.sides)
    if not len(links.one):
        return Evidence(links, np.zeros(0), prefixes_are_main)
    clues = evidence.form_clues(links, counts, vocabulary.capitalised, prefixes_are_main)
    if vectors:
        clues |= evidence.context_clues(links, counts, vectors)
    clues["signatures agree"] = evidence.agreement(links, signatures.stems(words))
    given_stems = {word: max(morphs, key=len) for word, morphs in guidance.segmentations.items()}
    clues["given morphs agree"] = evidence.agreement(links, [given_stems.get(word) for word in words])
    return Evidence(links, evidence.PRIOR + evidence.worth(clues), prefixes_are_main)


def conflate(words: Sequence[str], gathered: Evidence, roots: Sequence[str], guidance: Guidance) -> list[list[str]]:
    """The classes, each with its commonest word first. `roots` has each word's stem according to its morphs."""
    links, log_odds, prefixes_are_main = gathered
    weights = expit(log_odds + evidence.worth({"morphs agree": evidence.agreement(links, roots)}))
    kept = weights > NEGLIGIBLE_LINK
    on_lesser_side = links.changes_suffix if prefixes_are_main else links.changes_prefix
    if on_lesser_side.any():
        kept &= ~(on_lesser_side & _swaps_roots(links, weights, kept & ~on_lesser_side, len(words)))
    return _merged_classes(words, links.one[kept], links.other[kept], weights[kept], guidance)


def conflate_by_stems(words: Sequence[str], stems: Iterable[Hashable], guidance: Guidance) -> list[list[str]]:
    """The classes of one learner alone: each word joins the commonest that has its stem."""
    firsts: dict[Hashable, int] = {}
    first = np.array([firsts.setdefault(stem, number) for number, stem in enumerate(stems)])
    return _merged_classes(words, first, np.arange(len(words)), np.full(len(words), float(len(words))), guidance)


def _swaps_roots(links: Links, weights: np.ndarray, plain: np.ndarray, count: int) -> np.ndarray:
    """Two roots that take the same suffixes look like two prefixes, and the other way round.

    But a real affix is found in many of the classes that the `plain` links make.
    """
    classes = merged(np.arange(count), links.one[plain], links.other[plain], weights[plain], np.zeros(count, bool))
    rule_in_class = numbered(mixed(links.rule, classes[links.other]))
    breadth = sums_by(links.rule, 1 / np.bincount(rule_in_class)[rule_in_class])
    return breadth < FEWEST_CLASSES + links.support / MOST_LINKS_IN_CLASS


def _merged_classes(
    words: Sequence[str], one: np.ndarray, other: np.ndarray, weights: np.ndarray, guidance: Guidance
) -> list[list[str]]:
    numbers = {word: number for number, word in enumerate(words)}
    start = np.arange(len(words))
    for table in guidance.tables:
        start[[numbers[word] for word in table]] = numbers[table[0]]
    is_head = np.array([word in guidance.headwords for word in words])
    classes = defaultdict(list)
    for word, number in zip(words, merged(start, one, other, weights, is_head).tolist(), strict=True):
        classes[number].append(word)
    return list(classes.values())
