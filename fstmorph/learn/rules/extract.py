"""Reads rules off a table (Durrett and DeNero 2013).

lemma    dr i ng en       Each form is aligned to the lemma, and changed stretches that touch are merged
dringe   dr i ng e        across the table. That leaves an `i` rule (i, i, a) and an `en` rule (e, st, -),
dringst  dr i ng st       each with one replacement for every form.
drang    dr a ng
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fstmorph.core.align import Change, changes


class Rule(NamedTuple):
    """`lemma[start:end]` becomes `replacements[n]` in the nth form."""

    start: int
    end: int
    replacements: tuple[str, ...]


def extract_rules(lemma: str, forms: Sequence[str]) -> list[Rule]:
    """The rules, left to right, from which `apply_rules` gives back exactly these forms."""
    aligned = {form: changes(lemma, form) for form in forms}
    spans: list[list[int]] = []
    for start, end in sorted({change[:2] for found in aligned.values() for change in found}):
        if spans and start <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], end)
        else:
            spans.append([start, end])
    rules = []
    for start, end in spans:
        replaced = {form: _replacement(form, found, start, end) for form, found in aligned.items()}
        rules.append(Rule(start, end, tuple(map(replaced.__getitem__, forms))))
    return rules


def _replacement(form: str, found: list[Change], start: int, end: int) -> str:
    shift_before = shift_after = 0
    for change in found:
        if change.end < start:
            shift_before = change.target_end - change.end
        if change.end <= end:
            shift_after = change.target_end - change.end
    return form[start + shift_before : end + shift_after]


def apply_rules(lemma: str, rules: Iterable[Rule], count: int) -> list[str]:
    """The `count` forms that the rules make of the lemma."""
    forms = [""] * count
    done = 0
    for start, end, replacements in rules:
        kept = lemma[done:start]
        forms = [form + kept + replacement for form, replacement in zip(forms, replacements, strict=True)]
        done = end
    return [form + lemma[done:] for form in forms]
