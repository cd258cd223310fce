"""Symbols with a meaning of their own, spelled as HFST spells them."""

EPSILON = "@_EPSILON_SYMBOL_@"
IDENTITY = "@_IDENTITY_SYMBOL_@"
UNKNOWN = "@_UNKNOWN_SYMBOL_@"
DEFAULT = "@_DEFAULT_SYMBOL_@"

# The seams of a compound are flag diacritics that always succeed, so the stock tools neither print nor heed them.
PART_END = "@P.SEAM.END@"
PART_START = "@P.SEAM.START@"
