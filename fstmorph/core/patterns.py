"""How a word differs from its stem: `ge-` and `-t` around `sag`, or `-ä-` and `-e` in and after `b·um`."""

from typing import NamedTuple

# Marks the place in a stem where its words differ.
GAP = "·"
NOTHING = "Ø"


class Pattern(NamedTuple):
    prefix: str = ""
    inner: str = ""
    suffix: str = ""

    def affixes(self) -> tuple[str, ...]:
        """With hyphens where the stem goes on."""
        marked = (form.format(part) for form, part in zip(("{}-", "-{}-", "-{}"), self, strict=True) if part)
        return tuple(marked) or (NOTHING,)

    def __str__(self) -> str:
        return "…".join(self.affixes())
