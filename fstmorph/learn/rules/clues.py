"""What a classifier sees of a word: clues from its own letters, and votes from the known words that resemble it.

For the tail of `verbinden`, the clues include the ending `nden`, its outline `--*-`, and the vowels `-i-e-`. The known
word `binden` votes for its own pattern, and the vote is strong because `ver` is a known prefix. `leiden` votes on
`kleiden` too, but `k` is no prefix. A training word never votes on itself, so the weights of votes are honest.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from fstmorph.learn.rules.classifier import View

LONGEST_ENDING = 9
SHORTEST_ROOT = 4
# The strength of a clue is how far the penalty lets its weights grow.
ENDING_STRENGTHS = [0.3, 0.7, 1.0, 1.0, 0.8, 0.6, 0.5, 0.4, 0.3, 0.3]
OUTLINE = 0.5
WORD_VOTE = 2.0
CONSONANT, VOWEL = "-", "*"


class Viewer:
    """Looks at the end of a word. For heads, words are spelled backwards."""

    def __init__(self, words: Sequence[str], answers: Sequence[int], vowels: frozenset[str]) -> None:
        self._vowels = vowels
        lowered = [word.lower() for word in words]
        self._known = dict(zip(lowered, answers, strict=True))
        before_known = Counter(
            word[:cut] for word in self._known for cut in range(2, len(word) - 3) if word[cut:] in self._known
        )
        fewest = max(3, len(self._known) / 300)
        self.prefixes = {prefix: count for prefix, count in before_known.most_common() if count >= fewest}
        self._by_root: dict[str, list[int]] = defaultdict(list)
        self._by_ending: dict[str, dict[int, int]] = {}
        for word, answer in zip(lowered, answers, strict=True):
            self._by_root[self.root(word)].append(answer)
            for start in range(max(len(word) - LONGEST_ENDING, 0), len(word) - 1):
                counts = self._by_ending.setdefault(word[start:], {})
                counts[answer] = counts.get(answer, 0) + 1

    def view(self, word: str, state: int, own: int | None = None) -> View:
        """`own` is the word's pattern, if it is a training word."""
        letters = word.lower()
        return View(word, self._clues(letters, state), self._votes(letters, own))

    def _clues(self, word: str, state: int) -> list[tuple[Hashable, float]]:
        size = len(word)
        endings = [word[size - length :] for length in range(min(size, LONGEST_ENDING) + 1)]
        shape = "".join([VOWEL if letter in self._vowels else CONSONANT for letter in word])
        melody = "".join([letter if letter in self._vowels else CONSONANT for letter in word[-10:]])
        melody = melody.replace(CONSONANT * 3, CONSONANT).replace(CONSONANT * 2, CONSONANT)

        clues: list[tuple[Hashable, float]] = list(zip(endings, ENDING_STRENGTHS, strict=False))
        clues += [(("melody", melody[-length:]), OUTLINE) for length in range(2, min(len(melody), 5) + 1)]
        clues += [(("state", state, ending), 1.0) for ending in endings[:3]]
        for skipped, ending in enumerate(endings[:5]):
            end = size - skipped
            if skipped:
                clues += [((skipped, word[start:end]), OUTLINE) for start in range(max(end - 2, 0), end)]
            if skipped < 4:
                clues += [((shape[start:end], ending), OUTLINE) for start in range(max(end - 3, 0), end)]
        return clues

    def _votes(self, word: str, own: int | None) -> list[tuple[Hashable, int, float]]:
        votes: list[tuple[Hashable, int, float]] = []
        for cut in range(1, len(word) - 2):
            if (answer := self._known.get(word[cut:])) is not None:
                prefixed = word[:cut] in self.prefixes
                votes.append((("ends in", prefixed, cut > 2), answer, WORD_VOTE))
                votes.append((("ends in", prefixed, min(cut, 3), min(len(word) - cut, 5)), answer, 1.0))
                break
        itself = own is not None
        if len(relatives := self._by_root.get(self.root(word), ())) > itself:
            share = WORD_VOTE / (len(relatives) - itself)
            votes += [
                ("root", answer, share * (count - (answer == own))) for answer, count in Counter(relatives).items()
            ]
        for start in range(max(len(word) - LONGEST_ENDING, 0), len(word) - 1):
            counts = self._by_ending.get(word[start:])
            if counts and (others := sum(counts.values()) - itself):
                voter = "nearest", len(word) - start, others > 1
                votes += [(voter, answer, (count - (answer == own)) / others) for answer, count in counts.items()]
                break
        return votes

    def knows(self, word: str) -> bool:
        return word in self._known

    def root(self, word: str) -> str:
        """The word without its longest known prefix."""
        return next(
            (word[cut:] for cut in range(len(word) - SHORTEST_ROOT, 1, -1) if word[:cut] in self.prefixes), word
        )
