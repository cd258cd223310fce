"""A form with its stem taken out. With the stem s-ng in two pieces, `gesungen` has the template ge-X₁-u-X₂-en.

A template is a string in which a lone surrogate stands for each piece, since no text can hold one.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

Pieces = tuple[str, ...]

_FIRST_SLOT = 0xD800
_SLOT = re.compile("([\ud800-\udbff])")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MAX_BINDINGS = 8
_MAX_STEPS = 2000


def slot(number: int) -> str:
    return chr(_FIRST_SLOT + number)


def slots_in(template: str) -> list[int]:
    return [ord(mark) - _FIRST_SLOT for mark in _SLOT.findall(template)]


@lru_cache(maxsize=1 << 16)
def residues(template: str) -> tuple[str, ...]:
    """What lies before, between and after the pieces."""
    return tuple(_SLOT.split(template)[::2])


def fillers(pieces: Pieces) -> dict[int, str]:
    """For `template.translate`, which then gives the form."""
    return dict(enumerate(pieces, _FIRST_SLOT))


def segments(template: str, pieces: Pieces) -> list[tuple[str, bool]]:
    """Each stretch of the form, and whether it is stem."""
    parts = enumerate(_SLOT.split(template))
    return [(part.translate(fillers(pieces)), bool(place % 2)) for place, part in parts if part]


def shown(template: str) -> str:
    count = len(slots_in(template))
    names = tuple(f"X{number + 1}".translate(_SUBSCRIPTS) if count > 1 else "X" for number in range(count))
    return "-".join(text for text, _ in segments(template, names))


def bindings(template: str, form: str) -> list[Pieces]:
    """The stems that would give the form, those with the longest first piece first."""
    first, *later = residues(template)
    if not later:
        return [()] if form == template else []
    end = len(form) - len(later[-1])
    if not form.startswith(first) or not form.endswith(later[-1]) or end <= len(first):
        return []
    middle = form[len(first) : end]
    if len(later) == 1:
        return [(middle,)]
    order = slots_in(template)
    found = zip(range(_MAX_BINDINGS), _splits(middle, later[:-1], iter(range(_MAX_STEPS))), strict=False)
    return [tuple(piece for _, piece in sorted(zip(order, split, strict=True))) for _, split in found]


def _splits(text: str, infixes: list[str], steps: Iterator[int]) -> Iterator[Pieces]:
    if not infixes:
        yield (text,)
        return
    end = len(text) - len(infixes)
    while (place := text.rfind(infixes[0], 1, max(end, 0))) > 0 and next(steps, None) is not None:
        for rest in _splits(text[place + len(infixes[0]) :], infixes[1:], steps):
            yield (text[:place], *rest)
        end = place + len(infixes[0]) - 1
