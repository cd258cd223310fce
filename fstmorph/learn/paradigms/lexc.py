"""The classes as a lexc grammar that lists exactly the tables' forms, to be carried on by hand.

A word has an entry for each shape of its stem, prefixes included, and each entry names a lexicon of endings:

    singen:sing V2 ;        LEXICON V2
    singen:sang V2_2 ;      +V+PRS+1+SG:e # ;
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fstmorph.core.cell_order import cell_order
from fstmorph.core.tags import Tags, feature_symbol
from fstmorph.learn.paradigms.classes import InflectionClass, Taxonomy
from fstmorph.learn.paradigms.stems import Stem
from fstmorph.learn.paradigms.templates import residues

Endings = tuple[tuple[Tags, str], ...]

_SYNTAX = re.compile(r"""[\s!"#%:;<>@0]""")
_KEYWORD = re.compile(
    r"^(?=END|LEXICON|Lexicon|Multichar_Symbols|MULTICHAR_SYMBOLS|Definitions|Declarations|Alphabets|NOFLAGS|NoFlags)"
)


def to_lexc(taxonomies: Sequence[Taxonomy]) -> str:
    classes = [found for taxonomy in taxonomies for found in taxonomy.classes]
    cells = {tags for found in classes for stem in found.members for tags in stem.table.cells}
    symbols = sorted({_escaped(feature_symbol(feature)) for tags in cells for feature in tags})
    names = _lexicon_names(classes)
    lines = ["Multichar_Symbols", *(" ".join(symbols[start : start + 12]) for start in range(0, len(symbols), 12))]
    lines += ["", "LEXICON Root", *(f"{name}_Stems ;" for name in names)]
    for name, found in zip(names, classes, strict=True):
        lines += _class_lines(name, found)
    return "\n".join(lines) + "\n"


def _lexicon_names(classes: list[InflectionClass]) -> list[str]:
    names = [found.name for found in classes]
    plain = len(set(names)) == len(names) and all(re.fullmatch(r"[A-Za-z]+\d+", name) for name in names)
    return names if plain else [f"Class{number}" for number in range(1, len(names) + 1)]


def _class_lines(name: str, found: InflectionClass) -> Iterator[str]:
    """Classes share no lexicon, so that a change to one leaves the others alone."""
    yield from ("", f"! {name}: {found.size} like {' '.join(found.example.table.lemma.split())}", "")
    yield f"LEXICON {name}_Stems"
    lexicons: dict[Endings, str] = {}
    for stem in found.members:
        for shape, endings in _endings_by_shape(stem).items():
            lexicon = lexicons.setdefault(endings, f"{name}_{len(lexicons) + 1}" if lexicons else name)
            yield f"{_escaped(stem.table.lemma)}:{_escaped(shape)} {lexicon} ;"
    for endings, lexicon in lexicons.items():
        yield from ("", f"LEXICON {lexicon}")
        yield from (f"{_escaped(''.join(map(feature_symbol, tags)))}:{_escaped(text)} # ;" for tags, text in endings)


def _endings_by_shape(stem: Stem) -> dict[str, Endings]:
    shapes = defaultdict(list)
    for tags in sorted(stem.table.cells, key=cell_order):
        for form in stem.table.cells[tags]:
            cut = len(form) - len(residues(stem.templates[form])[-1])
            # foma reads a letter and its combining marks as one symbol, so they can't be parted.
            while 0 < cut < len(form) and _is_mark(form[cut]):
                cut -= 1
            shapes[form[:cut]].append((tags, form[cut:]))
    return {shape: tuple(endings) for shape, endings in shapes.items()}


def _is_mark(letter: str) -> bool:
    return unicodedata.category(letter).startswith("M")


def _escaped(text: str) -> str:
    return _KEYWORD.sub("%", _SYNTAX.sub(r"%\g<0>", text)) or "0"
