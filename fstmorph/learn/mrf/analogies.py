"""Solves proportions between words: `sang` is to `sängest` as `trank` is to `tränkest`.

The model pair is aligned, and each change is made where the new word looks most like the model around it.
A change at an edge stays at that edge.
"""

from functools import lru_cache

import cython
import numpy as np
from cython.cimports.libc.math import exp

from fstmorph.core.align import changes
from fstmorph.learn.mrf.edits import Alphabet

LONGEST_CONTEXT = cython.declare(cython.int, 5)
MOST_RULES = 5
# In nats: what a model gains for each letter that it shares with the word at the end, at the start, and at a change.
SAME_END, SAME_START, SAME_CONTEXT = 1.5, 0.2, 0.7


@lru_cache(maxsize=1 << 17)
def _rule(source: str, target: str) -> list[tuple[int, str, str]]:
    return [(start, source[start:end], target[i:j]) for start, end, i, j in changes(source, target, 2)]


@cython.cfunc
def _likeness(
    model: str, i: cython.int, word: str, j: cython.int, step: cython.int, kinds: cython.const[cython.uchar][::1]
) -> cython.double:
    """The letters that agree from these places on in one direction, and a little for those of a kind after them."""
    total: cython.double = 0
    worth: cython.double = 1
    for _ in range(LONGEST_CONTEXT):
        if not (0 <= i < len(model) and 0 <= j < len(word)):
            return total + worth * (not 0 <= i < len(model) and not 0 <= j < len(word))
        if model[i] != word[j]:
            one: cython.Py_ssize_t = ord(model[i])
            other: cython.Py_ssize_t = ord(word[j])
            if (one < kinds.shape[0] and kinds[one] > 0) != (other < kinds.shape[0] and kinds[other] > 0):
                break
            worth *= 0.3
        total += worth
        i += step
        j += step
    return total


@cython.cfunc
def _solve(source: str, target: str, word: str, kinds: cython.const[cython.uchar][::1]) -> tuple:
    """The answer and how well its worst change fits, or an empty answer."""
    answer = ""
    done: cython.int = 0
    shift: cython.int = 0
    worst: cython.double = LONGEST_CONTEXT
    start: cython.int
    at: cython.int
    old: str
    for start, old, new in _rule(source, target):
        size: cython.int = len(old)
        last: cython.int = len(word) - size
        at_end: cython.bint = start + size == len(source)
        place: cython.int = -1
        best: cython.double = -1
        for at in range(last if at_end else done + (start > 0), (last - (not at_end) if start else 0) + 1):
            if at >= done and word.startswith(old, at):
                fit: cython.double = _likeness(source, start - 1, word, at - 1, -1, kinds)
                fit += _likeness(source, start + size, word, at + size, 1, kinds)
                fit += 0.8 * (len(word) - at == len(source) - start) + 0.6 * (at - start == shift)
                if fit >= best:
                    best, place = fit, at
        if place < 0:
            return "", 0.0
        answer += word[done:place] + new
        done, shift, worst = place + size, place - start, min(worst, best)
    return answer + word[done:], worst


def vote(
    word: str, sources: list, targets: list, rules: cython.long[::1], trust: cython.double[::1], alphabet: Alphabet
) -> tuple[dict[str, float], float]:
    """What the model pairs make of the word, with the share of the votes for each, and the share that could vote.

    Pairs with the same number in `rules` make the same change, and the one most like the word speaks for them.
    `trust` is the logarithm of each pair's weight before its letters are compared with the word's.
    """
    kinds: cython.const[cython.uchar][::1] = alphabet.kinds
    count: cython.int = len(sources)
    masses: cython.double[::1] = np.zeros(count)
    peaks: cython.double[::1] = np.zeros(count)
    speakers: list = [0] * count
    rule_count: cython.int = 0
    i: cython.int
    source: str
    same_end: cython.double = SAME_END
    same_start: cython.double = SAME_START
    for i in range(count):
        source = sources[i]
        ending: cython.double = _likeness(source, len(source) - 1, word, len(word) - 1, -1, kinds)
        opening: cython.double = _likeness(source, 0, word, 0, 1, kinds)
        weight: cython.double = exp(trust[i] + same_end * ending + same_start * opening)
        masses[rules[i]] += weight
        rule_count = max(rule_count, rules[i] + 1)
        if weight > peaks[rules[i]]:
            peaks[rules[i]], speakers[rules[i]] = weight, i
    votes: dict = {}
    ranked = sorted([(-masses[i], speakers[i]) for i in range(rule_count) if masses[i]])
    silent: cython.double = 0
    for mass, speaker in ranked[: 4 * MOST_RULES]:
        answer, fit = _solve(sources[speaker], targets[speaker], word, kinds)
        if not answer:
            silent -= mass
        else:
            votes[answer] = votes.get(answer, 0.0) - mass * exp(SAME_CONTEXT * (fit - LONGEST_CONTEXT))
            if len(votes) == MOST_RULES:
                break
    total = sum(votes.values())
    return {answer: mass / total for answer, mass in votes.items()}, total / (total + silent) if votes else 0.0
