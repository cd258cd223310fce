"""Symbols with a meaning of their own, spelled as HFST spells them."""

EPSILON = "@_EPSILON_SYMBOL_@"
IDENTITY = "@_IDENTITY_SYMBOL_@"
UNKNOWN = "@_UNKNOWN_SYMBOL_@"
DEFAULT = "@_DEFAULT_SYMBOL_@"

# The seams of a compound are flag diacritics that always succeed, so the stock tools neither print nor heed them.
PART_END = "@P.SEAM.END@"
PART_START = "@P.SEAM.START@"


def parse_flag(symbol: str) -> tuple[str, str, str] | None:
    """The operation, feature and value of a flag diacritic such as `@U.CASE.DAT@`. The value may be empty."""
    if len(symbol) < 5 or symbol[0] + symbol[2] + symbol[-1] != "@.@" or symbol[1] not in "PNRDCU":
        return None
    feature, _, value = symbol[3:-1].partition(".")
    return symbol[1], feature, value


def is_tag(symbol: str) -> bool:
    """Whether it is a symbol such as `+Pl` or `<n>`: several characters, with punctuation among them."""
    is_special = symbol in (EPSILON, IDENTITY, UNKNOWN, DEFAULT) or parse_flag(symbol)
    return len(symbol) > 1 and not is_special and any(mark in symbol for mark in "+<>[]@^#%$&|=/:{}()")
