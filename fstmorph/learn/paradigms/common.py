"""The longest material that all forms of a table share, by three definitions. Ties are kept.

    puedo puedes puede podemos podeis pueden

share the substrings p, d and e, the subsequences p-d and p-e, and the multiset {p, d, e}.
"""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from itertools import repeat
from operator import sub

from fstmorph.core.align import shared_start

MAX_TIES = 16
# The longest common subsequence of many strings is NP-hard. The search is exact until a step has more states than this.
BEAM = 200


def common_substrings(forms: Collection[str]) -> list[str]:
    shortest = min(forms, key=len)
    length = 1
    found: list[str] = []
    for start in range(len(shortest)):
        while start + length <= len(shortest) and _in_all(piece := shortest[start : start + length], forms):
            if found and len(found[0]) < length:
                found.clear()
            found.append(piece)
            if start + length == len(shortest) or not _in_all(shortest[start : start + length + 1], forms):
                break
            length += 1
    return list(dict.fromkeys(found))[:MAX_TIES] or [""]


def common_multiset(forms: Collection[str]) -> Counter[str]:
    shortest = min(forms, key=len)
    return +Counter({letter: min(map(str.count, forms, repeat(letter))) for letter in dict.fromkeys(shortest)})


def common_subsequences(forms: Collection[str]) -> list[str]:
    """Letters that some form lacks can go, and what all then start or end with is in every answer."""
    head = tail = ""
    rest = set(forms)
    while True:
        shared = {letter for letter in min(rest, key=len) if _in_all(letter, rest)}
        others = dict.fromkeys(map(ord, set("".join(rest)) - shared))
        rest = {form.translate(others) for form in rest}
        start = _start_of_all(rest)
        end = _start_of_all([form[len(start) :][::-1] for form in rest])[::-1]
        if not start and not end:
            return [head + middle + tail for middle in _searched(tuple(sorted(rest)))]
        head, tail = head + start, end + tail
        rest = {form[len(start) : len(form) - len(end)] for form in rest}


def _start_of_all(forms: Collection[str]) -> str:
    first = min(forms)
    return first[: shared_start(first, max(forms))]


def _in_all(piece: str, forms: Collection[str]) -> bool:
    return all(map(str.__contains__, forms, repeat(piece)))


@lru_cache(maxsize=1 << 12)
def _searched(forms: tuple[str, ...]) -> list[str]:
    """A narrow search gives a length to beat, which prunes the wide one."""
    quick = _beam_search(forms, 2, 0)
    return max(_beam_search(forms, BEAM, len(quick[0])), quick, key=lambda found: len(found[0]))


def _beam_search(forms: tuple[str, ...], width: int, at_least: int) -> list[str]:
    """A state is where the last letter was matched in each form. Each step adds one letter."""
    shortest = min(range(len(forms)), key=lambda number: len(forms[number]))
    lengths = [len(form) for form in forms]
    states: dict[tuple[int, ...], list[str]] = {(0,) * len(forms): [""]}
    while True:
        at_least -= 1
        following: dict[tuple[int, ...], list[str]] = {}
        room = {}
        for starts, prefixes in states.items():
            for letter in dict.fromkeys(forms[shortest][starts[shortest] : lengths[shortest] - max(at_least, 0)]):
                places = list(map(str.find, forms, repeat(letter), starts))
                if -1 not in places and (left := min(map(sub, lengths, places))) > at_least:
                    state = tuple([place + 1 for place in places])
                    room[state] = left, -sum(places)
                    found = following.setdefault(state, [])
                    found.extend(prefix + letter for prefix in prefixes[: MAX_TIES - len(found)])
        if not following:
            return sorted(prefix for prefixes in states.values() for prefix in prefixes)[:MAX_TIES]
        states = {state: following[state] for state in sorted(room, key=room.__getitem__, reverse=True)[:width]}
