"""The regular declensions that the readers of German sources fill in."""

import re
from functools import cache

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags

CASES = ("NOM", "ACC", "DAT", "GEN")
WORD = re.compile(r"[^\W\d_](?:[\w'-]*\w)?")

# For each of CASES: the strong ending, then the weak one where it differs.
_ADJECTIVE_ENDINGS = {
    "MASC": ("er e", "en", "em en", "en"),
    "FEM": ("e", "e", "er en", "er en"),
    "NEUT": ("es e", "es e", "em en", "en"),
    "PL": ("e en", "e en", "en", "er en"),
}


@cache
def shared_tags(*features: str) -> Tags:
    """One tuple for all the cells that have these features, leaving out the empty ones."""
    return tuple(filter(None, features))


def adjective_cells(stems: list[str], degree: str = "") -> dict[Tags, tuple[str, ...]]:
    cells = {}
    for group in _ADJECTIVE_ENDINGS:
        gender, number = ("", "PL") if group == "PL" else (group, "SG")
        for case, forms in _declined(stems, group):
            cells[shared_tags("ADJ", degree, gender, case, number)] = forms
    return cells


def adjectival_noun(stem: str, gender: str) -> Table:
    """The lemma is the weak nominative, `Angestellte`, which all genders share."""
    cells = {
        shared_tags("N", gender, case, number): forms
        for group, number in ((gender, "SG"), ("PL", "PL"))
        for case, forms in _declined([stem], group)
        # Neuter ones are abstract: `das Gute`.
        if not (gender == "NEUT" and number == "PL")
    }
    return Table(stem + "e", cells)


def proper_name(name: str) -> Table:
    """A name takes `s` in the genitive, unless it already ends in that sound."""
    genitive = name if name.endswith(("s", "ß", "x", "z")) else name + "s"
    return Table(name, {shared_tags("PROPN", case, "SG"): (genitive if case == "GEN" else name,) for case in CASES})


def _declined(stems: list[str], group: str) -> list[tuple[str, tuple[str, ...]]]:
    return [
        (case, tuple(stem + ending for stem in stems for ending in endings.split()))
        for case, endings in zip(CASES, _ADJECTIVE_ENDINGS[group], strict=True)
    ]
