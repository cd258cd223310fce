"""Which words of a text are forms of one word: `sagen`, `sagte` and `gesagt`, but not `Sage`.

Pairs of words are linked by the rules that recur among them. Each link is weighed by its rule, by how the two words
are used, and by what other learners say of their stems. Well linked words are then merged into classes.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from fstmorph.learn.conflation import evidence
from fstmorph.learn.conflation.evidence import Vectors
from fstmorph.learn.conflation.links import find_links
from fstmorph.learn.conflation.merging import merged
from fstmorph.learn.conflation.vocabulary import Vocabulary
from fstmorph.learn.signatures import PREFIXES, Signatures

NEGLIGIBLE_LINK = 0.01


@dataclass
class Guidance:
    """What the user knows, in lower case. Each of `tables` lies in one class, and no class has two `headwords`."""

    headwords: Collection[str] = ()
    tables: Sequence[Sequence[str]] = ()
    segmentations: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def conflate(
    vocabulary: Vocabulary,
    signatures: Signatures,
    vectors: Vectors | None = None,
    roots: Sequence[str] | None = None,
    guidance: Guidance = Guidance(),
) -> list[list[str]]:
    """The classes, each with its commonest word first. `roots` has each word's stem according to its morphs."""
    words = vocabulary.words
    links = find_links(words, with_prefixes=PREFIXES in signatures.sides)
    weights = np.zeros(0)
    if len(links.one):
        counts = vocabulary.frequencies
        clues = evidence.form_clues(links, counts, vocabulary.capitalised, signatures.sides[:1] == (PREFIXES,))
        if vectors:
            clues |= evidence.context_clues(links, counts, vectors)
        clues["signatures agree"] = evidence.agreement(links, signatures.stems(words))
        if roots:
            clues["morphs agree"] = evidence.agreement(links, roots)
        given_stems = {word: max(morphs, key=len) for word, morphs in guidance.segmentations.items()}
        clues["given morphs agree"] = evidence.agreement(links, [given_stems.get(word) for word in words])
        weights = expit(evidence.log_odds(clues))
    kept = weights > NEGLIGIBLE_LINK
    return _merged_classes(words, links.one[kept], links.other[kept], weights[kept], guidance)


def conflate_by_stems(words: Sequence[str], stems: Iterable[Hashable], guidance: Guidance) -> list[list[str]]:
    """The classes of one learner alone: each word joins the commonest that has its stem."""
    firsts: dict[Hashable, int] = {}
    first = np.array([firsts.setdefault(stem, number) for number, stem in enumerate(stems)])
    return _merged_classes(words, first, np.arange(len(words)), np.full(len(words), float(len(words))), guidance)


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
