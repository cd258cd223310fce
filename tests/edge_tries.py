"""What edge tries mean, worked out directly, to compare with the transducers that are compiled from them."""

from typing import NamedTuple

from fstmorph.learn.rules.tries import inflecting_part, longest_prefix, longest_suffix


class Answer(NamedTuple):
    text: str
    tags: tuple[str, ...]
    weight: float


def answers_of(tries, word):
    word, kept = inflecting_part(word, tries.phrasing)
    opening = tries.openings[longest_prefix(word, tries.openings)]
    rest = word[opening.strip :]
    for before, number, after in opening.branches:
        trie = tries.endings[number][tries.tracker.state_after(rest)]
        for strip, add, tags, weight in trie[longest_suffix(rest, trie)]:
            yield Answer(before + rest[: len(rest) - strip] + add + kept + after, tags, weight)
