"""The known words that resemble a word vote for their own patterns.

`binden` votes on `verbinden`, and the vote is strong because `ver` is a known prefix. `leiden` votes on `kleiden` too,
but `k` is no prefix. A training word never votes on itself, so the weights of votes are honest.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

LONGEST_ENDING = 9
SHORTEST_ROOT = 4
WORD_VOTE = 2.0

# The kind of voter, the number of a pattern, and a strength.
Vote = tuple[Hashable, int, float]


class KnownWords:
    """Compares the ends of words, in lower case. For heads, words are spelled backwards."""

    def __init__(self, words: Sequence[str], answers: Sequence[int], vowels: frozenset[str]) -> None:
        self._vowels = vowels
        lowered = [word.lower() for word in words]
        self._answers = dict(zip(lowered, answers, strict=True))
        before_known = Counter(
            word[:cut] for word in self._answers for cut in range(2, len(word) - 3) if word[cut:] in self._answers
        )
        fewest = max(3, len(self._answers) / 300)
        # The commonest first.
        self.prefixes = dict.fromkeys(prefix for prefix, count in before_known.most_common() if count >= fewest)
        self._prefix_lengths = sorted(set(map(len, self.prefixes)), reverse=True)
        self._by_root: dict[str, dict[int, int]] = defaultdict(dict)
        self._by_ending: dict[str, dict[int, int]] = defaultdict(dict)
        for word, answer in zip(lowered, answers, strict=True):
            for counts in self._by_root[self.root(word)], *(self._by_ending[ending] for ending in _endings(word)):
                counts[answer] = counts.get(answer, 0) + 1

    def __contains__(self, word: str) -> bool:
        return word in self._answers

    def root(self, word: str) -> str:
        """The word without its longest known prefix."""
        for cut in self._prefix_lengths:
            if word[:cut] in self.prefixes and len(word) - cut >= SHORTEST_ROOT:
                return word[cut:]
        return word

    def votes(self, word: str, own: int | None) -> list[Vote]:
        """`own` is the word's pattern, if it is a training word."""
        word = word.lower()
        votes: list[Vote] = []
        for cut in range(1, len(word) - 2):
            if (answer := self._answers.get(word[cut:])) is not None:
                prefixed = word[:cut] in self.prefixes
                votes.append((("ends in", prefixed, cut > 2), answer, WORD_VOTE))
                votes.append((("ends in", prefixed, min(cut, 3), min(len(word) - cut, 5)), answer, 1.0))
                break
        if relatives := self._by_root.get(self.root(word)):
            votes += [("root", answer, WORD_VOTE * share) for answer, share in _shares(relatives, own)]
        for ending in _endings(word):
            if (counts := self._by_ending.get(ending)) and (shares := _shares(counts, own)):
                several = sum(counts.values()) - (own is not None) > 1
                syllables = sum(is_vowel for is_vowel, _ in groupby(ending, self._vowels.__contains__))
                for voter in ("nearest", len(ending), several), ("syllables", min(syllables, 3)):
                    votes += [(voter, answer, share) for answer, share in shares]
                break
        return votes


def _endings(word: str) -> Iterator[str]:
    """Of two letters or more, the longest first."""
    return (word[start:] for start in range(max(len(word) - LONGEST_ENDING, 0), len(word) - 1))


def _shares(counts: dict[int, int], own: int | None) -> list[tuple[int, float]]:
    total = sum(counts.values()) - (own is not None)
    return [(answer, others / total) for answer, count in counts.items() if (others := count - (answer == own))]
