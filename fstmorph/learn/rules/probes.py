"""Makes up words that might exist, to ask a model about.

`blinken` and `schwingen` splice into `blingen` and `schwinken`, and `ver` goes in front of `singen`. Most probes end
like the known words that inflect unusually, since that is where a model changes its mind.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from fstmorph.learn.rules.votes import KnownWords

LONGEST_ENDING = 9
DECAY = 0.85
PROBES_FOR_ATTENTION = 100
MOST_PREFIXES = 40
MOST_SOURCES = 12_000
# How much attention a word gets if it inflects like all others with its last letters. The most is 1 more than this.
ORDINARY = 0.15
# Given `begraben`, the words `graben` and `vergraben` are far likelier to exist than any splice.
KNOWN_ROOT = 20.0
# A loan may end in a letter that no known word ends in.
LAST_LETTERS = 40


class Probe(NamedTuple):
    """`known_length` is that of the longest ending which the word shares with a known one."""

    word: str
    known_length: int
    weight: float


def probe_words(words: Sequence[str], answers: Sequence[int], known: KnownWords, count: int) -> list[Probe]:
    """Up to about `count` different words."""
    chance = Random(0)
    examples = [(word, answer) for word, answer in zip(words, answers, strict=True) if word]
    examples = chance.sample(examples, min(len(examples), MOST_SOURCES, count // 4 + 1))
    beginnings = defaultdict(list, {"": [""]})
    for word, _ in examples[: count // 8 + 1]:
        for cut in range(len(word)):
            for overlap in range(3):
                beginnings[word[cut : cut + overlap].lower()].append(word[:cut])

    sharing = Counter(word[start:].lower() for word, _ in examples for start in range(len(word)))
    alike = Counter((word[-3:].lower(), answer) for word, answer in examples)
    attention: dict[str, float] = defaultdict(float)
    unusual_roots: dict[str, None] = {}
    for word, answer in examples:
        lowered = word.lower()
        surprise = 1 - (alike[lowered[-3:], answer] - 1) / max(sharing[lowered[-3:]], 1)
        if surprise > 0.5:
            unusual_roots[known.root(lowered)] = None
        for length in range(1, min(len(lowered), LONGEST_ENDING) + 1):
            ending = lowered[-length:]
            attention[ending] += (ORDINARY + surprise) * DECAY**length / max(sharing[ending], 1) ** 0.3
    for letter, _ in Counter("".join(word.lower() for word, _ in examples)).most_common(LAST_LETTERS):
        attention[letter] += ORDINARY
    count = min(count, int(PROBES_FOR_ATTENTION * sum(attention.values())))

    prefixed = [prefix + root for root in unusual_roots for prefix in list(known.prefixes)[:MOST_PREFIXES]]
    prefixed = chance.sample(prefixed, min(len(prefixed), count // 8))
    probes = [word for word, _ in examples]
    for ending in chance.choices(list(attention), list(attention.values()), k=count) if count else ():
        shared = ending[: chance.choice((0, 1, 2, 2))]
        probes.append(chance.choice(beginnings.get(shared) or beginnings[""]) + ending)
    weights = dict.fromkeys(probes, 1.0)
    weights |= {word: KNOWN_ROOT for word in [*unusual_roots, *prefixed] if word not in known}
    return [
        Probe(word, next((len(word) - n for n in range(len(word)) if word[n:].lower() in sharing), 0), weight)
        for word, weight in weights.items()
    ]
