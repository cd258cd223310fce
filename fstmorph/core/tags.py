"""UniMorph features, and the symbols that spell them in a transducer.

`N;NEUT;DAT;PL` is the tags ("N", "NEUT", "DAT", "PL"), and the symbols +N +NEUT +DAT +PL.
"""

import re

Tags = tuple[str, ...]

# A separator inside brackets belongs to its feature: `V;NOM(3;SG)` has two features.
_FEATURE = re.compile(r"(?:[^;(]|\((?:[^()]|\([^()]*\))*\)|\()+")


def parse_tags(text: str) -> Tags:
    """The features of `N;DAT;PL`, in the order given."""
    return tuple(filter(None, map(str.strip, _FEATURE.findall(text) if "(" in text else text.split(";"))))


def format_tags(tags: Tags) -> str:
    return ";".join(tags)


def feature_symbol(feature: str) -> str:
    return "+" + feature
