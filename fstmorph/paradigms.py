"""Stems, inflection classes and their tree, for a pile of inflection tables. See docs/paradigms.md.

>>> from fstmorph import paradigms
>>> tables = paradigms.read_tables("docs/examples/italian-verbs.csv")
>>> paradigms.find_stems(tables)[0].marked("parliamo")
'[parl]iamo'
"""

from fstmorph.core.tables import Table
from fstmorph.learn.paradigms.checking import Suspect, check
from fstmorph.learn.paradigms.classes import InflectionClass, Taxonomy, classify
from fstmorph.learn.paradigms.dendrogram import to_svg
from fstmorph.learn.paradigms.filling import Filler
from fstmorph.learn.paradigms.lexc import to_lexc
from fstmorph.learn.paradigms.newick import to_newick
from fstmorph.learn.paradigms.stems import DEFINITIONS, Stem, find_stems
from fstmorph.learn.paradigms.tree import Branch
from fstmorph.readers.tables import read_tables

__all__ = [
    "DEFINITIONS",
    "Branch",
    "Filler",
    "InflectionClass",
    "Stem",
    "Suspect",
    "Table",
    "Taxonomy",
    "check",
    "classify",
    "find_stems",
    "read_tables",
    "to_lexc",
    "to_newick",
    "to_svg",
]
