"""A deterministic automaton that knows, after any letter, which lines would apply if the word ended there.

With the endings `t` and `elt`, the state after `goog` has no ending, the state after `googel` is two letters
into `elt`, and one more `t` gives the lines of `elt`. That is Aho and Corasick's automaton, here with the
tracker's state beside it and a trie of the openings in front.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fstmorph.learn.rules.tries import EdgeTries, Endings, Line, Tracker, longest_prefix

DEAD = 0


@dataclass
class Scanner:
    """`moves` has a column for each letter and a last one for any other character.

    `entries` gives the state that follows each head: its letters, and what is written before and after the rest.
    """

    moves: np.ndarray
    lines: list[tuple[Line, ...]]
    entries: dict[tuple[str, str, str], int]


def build_scanner(tries: EdgeTries, letters: Sequence[str]) -> Scanner:
    columns = {letter: column for column, letter in enumerate(letters)}
    blocks = [np.full((1, len(letters) + 1), DEAD, np.int32)]
    lines: list[tuple[Line, ...]] = [()]
    starts = []
    for endings in tries.endings:
        block, block_lines = _suffix_automaton(endings, tries.tracker, columns)
        starts.append(len(lines))
        blocks.append(block + len(lines))
        lines += block_lines
    moves = np.concatenate(blocks)

    # While the opening is still undecided, each head has states of its own. Such a state acts as the one in
    # the suffix automaton that the letters so far lead to, except on letters that go on into a longer opening.
    acts_as: dict[tuple[tuple[str, str, str], str], int] = {}
    prefixes = sorted({key[:end] for key in tries.openings for end in range(len(key) + 1)})
    for prefix in prefixes:
        strip, branches = tries.openings[longest_prefix(prefix, tries.openings)]
        for before, number, after in branches:
            head, state = (prefix[:strip], before, after), starts[number]
            for end in range(strip, len(prefix)):
                acts_as.setdefault((head, prefix[:end]), DEAD)
                state = moves[state, columns[prefix[end]]]
            acts_as[head, prefix] = state
    numbers = {key: len(lines) + offset for offset, key in enumerate(acts_as)}
    next_letters: dict[str, list[str]] = {}
    for prefix in prefixes[1:]:
        next_letters.setdefault(prefix[:-1], []).append(prefix[-1])
    rows = moves[list(acts_as.values())]
    for row, (head, prefix) in zip(rows, acts_as, strict=True):
        for letter in next_letters.get(prefix, ()):
            row[columns[letter]] = numbers.get((head, prefix + letter), DEAD)
    lines += [lines[state] for state in acts_as.values()]
    entries = {head: state for (head, prefix), state in numbers.items() if prefix == head[0]}
    moves = np.concatenate([moves, rows])
    if tries.phrasing != "whole":
        moves[:, columns[" "]] = DEAD
    return Scanner(moves, lines, entries)


def _suffix_automaton(
    endings: Endings, tracker: Tracker, columns: dict[str, int]
) -> tuple[np.ndarray, list[tuple[Line, ...]]]:
    """The reachable pairs of a tracker state and a node, with the start first."""
    nodes = sorted({suffix[:end] for trie in endings for suffix in trie for end in range(len(suffix) + 1)})
    nodes.sort(key=len)
    numbers = {node: number for number, node in enumerate(nodes)}
    children: list[list[int]] = [[] for _ in nodes]
    for node in nodes[1:]:
        children[numbers[node[:-1]]].append(numbers[node])
    moves = np.zeros((len(nodes), len(columns) + 1), np.int32)
    fallbacks = [0] * len(nodes)
    for number in range(len(nodes)):
        moves[number] = moves[fallbacks[number]]
        for child in children[number]:
            column = columns[nodes[child][-1]]
            fallbacks[child] = int(moves[number, column])
            moves[number, column] = child

    classes = [tracker.classes.get(letter, 0) for letter in columns] + [0]
    tracked = np.array(tracker.moves, np.int32)[:, classes] * len(nodes)
    reached = np.zeros(len(tracked) * len(nodes), bool)
    frontier = np.array([0])
    while len(frontier):
        reached[frontier] = True
        following = np.unique(tracked[frontier // len(nodes)] + moves[frontier % len(nodes)])
        frontier = following[~reached[following]]
    states, node_numbers = np.divmod(np.flatnonzero(reached), len(nodes))

    lines = []
    for state, number in zip(states.tolist(), node_numbers.tolist(), strict=True):
        while nodes[number] not in endings[state]:
            number = fallbacks[number]
        lines.append(endings[state][nodes[number]])
    return (np.cumsum(reached, dtype=np.int32) - 1)[tracked[states] + moves[node_numbers]], lines
