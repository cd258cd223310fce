"""Learns rules such as `s → ʃ / #_t`, of which the longest that matches a letter wins.

Each letter has a tree of contexts. A node widens its context by one letter, on the side that tells most about the
sound, and a branch stays only if it mends more errors than it costs. So the contexts that match at one place lie
inside one another. The trees learn from the dictionary and from made-up words that the weighted phonetiser has
pronounced, which even out the dictionary's slips.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from fstmorph.core.sound_search import MAX_SOUNDS, Pronouncer
from fstmorph.core.sound_weights import SoundWeights, lower_letters
from fstmorph.learn.sounds.spelled import EDGE, Entry, Inventory, Spelled

# Words are made up from the dictionary's, and then again from those.
MADE_UP_PER_WORD, MAX_MADE_UP, MAX_MADE_UP_LETTERS = 10, 400_000, 16
# How many letters a rule may ask for on a side.
MAX_REACH = 6
# A coarse rule must mend this share of all letters.
COARSE_SHARE = 0.001


class Rule(NamedTuple):
    """The contexts may end in EDGE."""

    left: str
    letter: str
    right: str
    sound: str


class Rules(NamedTuple):
    """An exception in lower case holds for any letter case. One with a capital holds for words that have one.

    It has the sound of each letter, or None where the rules are right.
    """

    letters: str
    rules: list[Rule]
    exceptions: dict[str, tuple[str | None, ...]]


def learn_rules(
    aligned: Sequence[Entry], inventory: Inventory, model: SoundWeights, cost: float, exact_rows: int | None
) -> Rules:
    """A letter of context must mend more than `cost` errors. Only the first `exact_rows` can be exceptions."""
    usual = _usual(aligned)
    known = inventory.numbered(list(usual.items()))
    pronouncer, made_up = Pronouncer(model), known
    examples = dict(known)
    for _ in range(2):
        spliced = _spliced(inventory, made_up, min(MADE_UP_PER_WORD * len(known), MAX_MADE_UP) // 2)
        new = sorted(spliced.difference(examples))
        numbers = pronouncer.sound_numbers(new)
        sounds = [numbers[start:end] for start, end in pairwise([0, *accumulate(map(len, new))])]
        made_up = list(zip(new, sounds, strict=True))
        examples.update(made_up)
    words = inventory.spelled(list(examples.items()))
    rules, given = _trees(inventory, words, cost, MAX_REACH)

    exceptions: dict[str, tuple[str | None, ...]] = dict(usual)
    is_right = (given == words.sounds).tobytes()
    for (word, _), start in zip(known, words.starts.tolist(), strict=False):
        # A word with a capital must also undo the exception for its twin.
        if word == lower_letters(word):
            exceptions[word] = tuple(None if is_right[i] else sound for i, sound in enumerate(usual[word], start))
    exact = {lower_letters(word) for word, _ in aligned[:exact_rows]}
    needed = {
        word: sounds
        for word, sounds in exceptions.items()
        if sounds.count(None) < len(sounds) and lower_letters(word) in exact
    }
    return Rules(inventory.letters, rules, needed)


def learn_coarse_rules(aligned: Sequence[Entry]) -> Rules:
    """A few rules with at most one letter of context on a side, and no exceptions."""
    inventory = Inventory(aligned)
    words = inventory.spelled(inventory.numbered(aligned))
    return Rules(inventory.letters, _trees(inventory, words, max(1, COARSE_SHARE * len(words.letters)), 1)[0], {})


def described(rules: Rules, aligned: Sequence[Entry]) -> str:
    """A rule a line, and then each exception."""
    lines = [
        "# letter → sound / left context _ right context. # is the edge of the word, and ∅ is silence.",
        "# For each letter of a word, the longest rule that matches wins.",
    ]
    for left, letter, right, sound in rules.rules:
        context = f" / {left}_{right}".replace(EDGE, "#") if left or right else ""
        lines.append(f"{letter} → {sound or '∅'}{context}")
    lines.append("# Exceptions")
    usual = _usual(aligned)
    lines += [f"{word} = {' '.join(filter(None, usual[word]))}" for word in sorted(rules.exceptions)]
    return "\n".join(lines) + "\n"


def _usual(aligned: Sequence[Entry]) -> dict[str, tuple[str, ...]]:
    """Each word's first pronunciation, under its lower case. Only a twin that sounds otherwise keeps its capital."""
    usual: dict[str, tuple[str, ...]] = {}
    for word, sounds in sorted(dict(reversed(aligned)).items(), reverse=True):
        lower = lower_letters(word)
        if usual.setdefault(lower, sounds) != sounds and word[0] != lower[0] and word[1:] == lower[1:]:
            usual[word] = sounds
    return usual


def _spliced(inventory: Inventory, known: list[tuple[str, bytes]], count: int) -> set[str]:
    """The start of one word with the end of another, joined whole or where they have a few letters in common."""
    if not known:
        return set()
    words = inventory.spelled(known)
    text = EDGE + "".join([lower_letters(word) + EDGE for word, _ in known])
    owners = np.cumsum(words.letters == 0) - 1  # An edge belongs to the word after it.
    random = np.random.default_rng(0)
    cuts = [(random.choice(words.starts[1:] - 1, count // 8), random.choice(words.starts[:-1], count // 8))]
    places = np.flatnonzero(words.letters) + 1
    before = np.zeros(len(places), np.int64)
    for shared, eighths in (1, 3), (2, 3), (3, 1):
        before = before * len(inventory.letters) + words.letters[places - shared]
        shuffled = random.permutation(len(places))[: 4 * count]
        order = shuffled[np.argsort(before[shuffled], kind="stable")]
        alike = random.choice(len(order), count * eighths // 8)
        alike = alike[before[order[alike]] == before[order[alike - 1]]]
        cuts.append((places[order[alike]], places[order[alike - 1]]))
    found = set()
    for ends, starts in cuts:
        spans = words.starts[owners[ends - 1]], ends, starts, words.starts[owners[starts - 1] + 1] - 1
        for capital, a, b, c, d in zip(*[x.tolist() for x in (words.capitals[owners[ends - 1]], *spans)], strict=True):
            word = text[a:b] + text[c:d]
            found.add(cased if capital and lower_letters(cased := word.capitalize()) == word else word)
    return {word for word in found if len(word) <= MAX_MADE_UP_LETTERS}


class _Level(NamedTuple):
    """The nodes at one depth. `example` is a place where the node's context occurs, and `mended` counts the errors
    that its sound avoids and its parent's makes."""

    parent: np.ndarray
    left: np.ndarray
    right: np.ndarray
    example: np.ndarray
    sound: np.ndarray
    mended: np.ndarray
    places: np.ndarray
    nodes: np.ndarray


def _trees(inventory: Inventory, words: Spelled, cost: float, reach: int) -> tuple[list[Rule], np.ndarray]:
    """The rules, and the number of the sound that they give each letter of the words."""
    levels = _grown(words, len(inventory.letters), cost, reach)
    gains = [level.mended - float(cost) for level in levels]
    for depth in range(len(levels) - 1, 0, -1):
        gains[depth - 1] += np.bincount(levels[depth].parent, gains[depth].clip(0), len(gains[depth - 1]))

    text = "".join(np.array([*inventory.letters], object)[words.letters])
    defaults = zip(inventory.letters[1:], inventory.sounds[1:], strict=True)
    rules = {("", letter, ""): sounds[0] for letter, sounds in defaults}
    given = np.zeros(len(text), np.uint8)
    kept, sounds = np.ones(1, bool), np.zeros(1, int)
    for depth, (level, gain) in enumerate(zip(levels, gains, strict=True)):
        kept = kept[level.parent] & ((gain > 0) | (depth == 0))
        is_rule = kept & (level.sound != sounds[level.parent])
        sounds = level.sound
        ruled = is_rule[level.nodes]
        given[level.places[ruled]] = sounds[level.nodes[ruled]]
        columns = [column[is_rule].tolist() for column in (level.example, level.left, level.right, sounds)]
        for at, left, right, sound in zip(*columns, strict=True):
            context = text[at - left : at], text[at], text[at + 1 : at + 1 + right]
            rules[context] = inventory.sounds[words.letters[at]][sound]
    found = [Rule(*context, sound) for context, sound in rules.items()]
    return sorted(found, key=lambda rule: (rule.letter, len(rule.left + rule.right), rule.right, rule.left)), given


def _grown(words: Spelled, letter_count: int, cost: float, reach: int) -> list[_Level]:
    letters, levels = words.letters, []
    places = np.flatnonzero(letters)
    keys = letters[places].astype(np.int64)
    left = right = sounds = np.zeros(1, int)
    while len(places):
        children, nodes = _numbered(keys)
        parent = children // letter_count
        counts = _counts(nodes, len(children), words.sounds[places])
        inherited = counts[np.arange(len(children)), sounds[parent]]
        mended = counts.max(1) - inherited
        left, right, sounds = left[parent], right[parent], np.where(mended > 0, counts.argmax(1), sounds[parent])
        example = np.zeros(len(children), int)
        example[nodes] = places
        levels.append(_Level(parent, left, right, example, sounds, mended, places, nodes))

        may_widen = [(left < reach) & (letters[example - left] > 0), (right < reach) & (letters[example + right] > 0)]
        going_on = ((counts.sum(1) - counts.max(1) > cost) & np.any(may_widen, 0))[nodes]
        places, nodes = places[going_on], nodes[going_on]
        sides = [
            nodes * letter_count + letters.take(places + step[nodes], mode="clip") for step in (-left - 1, right + 1)
        ]
        losses = [_losses(side, letter_count, words.sounds[places], counts) for side in sides]
        leftward = may_widen[0] & ~(may_widen[1] & (losses[1] <= losses[0]))
        keys = np.where(leftward[nodes], *sides)
        left, right = left + leftward, right + ~leftward
    return levels


def _losses(keys: np.ndarray, letter_count: int, sounds: np.ndarray, parent_counts: np.ndarray) -> np.ndarray:
    """For each node, how badly these children predict each sound from the other examples."""
    children, nodes = _numbered(keys)
    counts, parents = _counts(nodes, len(children), sounds), children // letter_count
    rows, columns = np.nonzero(counts)
    prior = parent_counts[parents[rows], columns] / parent_counts.sum(1)[parents[rows]]
    losses = counts[rows, columns] * np.log(counts.sum(1)[rows] / (counts[rows, columns] - 1 + prior))
    return np.bincount(parents[rows], losses, len(parent_counts))


def _numbered(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different keys, and the number of each among them. Counting is quicker than sorting where they are dense."""
    if keys.max(initial=0) > 8 * len(keys):
        return np.unique(keys, return_inverse=True)
    occurs = np.bincount(keys) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[keys]


def _counts(nodes: np.ndarray, node_count: int, sounds: np.ndarray) -> np.ndarray:
    return np.bincount(nodes * MAX_SOUNDS + sounds, minlength=node_count * MAX_SOUNDS).reshape(-1, MAX_SOUNDS)
