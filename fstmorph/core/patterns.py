"""How a word differs from its stem: `ge-` and `-t` around `sag`, or `-ä-` and `-e` in and after `b·um`."""

from typing import NamedTuple

# Marks the place in a stem where its words differ. No word is read with it.
GAP = "·"


class Pattern(NamedTuple):
    prefix: str = ""
    inner: str = ""
    suffix: str = ""

    def word(self, stem: str) -> str:
        return self.prefix + (stem.replace(GAP, self.inner) if self.inner else stem.replace(GAP, "")) + self.suffix

    def affixes(self) -> tuple[str, ...]:
        """With hyphens where the stem goes on."""
        return tuple(form.format(part) for form, part in zip(("{}-", "-{}-", "-{}"), self, strict=True) if part)

    def __str__(self) -> str:
        return "…".join(self.affixes()) or "Ø"
