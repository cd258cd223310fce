"""The tree as an SVG picture, with a row for each pattern or folded branch, and a colour for each class."""

import re
from collections.abc import Sequence
from itertools import cycle
from math import sqrt
from xml.etree import ElementTree

from rich.cells import cell_len, set_cell_size

from fstmorph.core.tags import format_tags
from fstmorph.learn.paradigms.classes import Taxonomy
from fstmorph.learn.paradigms.templates import segments
from fstmorph.learn.paradigms.tree import Branch, split_into

# Okabe and Ito's colours, which the colour-blind can tell apart, less the yellow that is faint on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b87a00", "#3b97cc")
INK, FAINT = "#222", "#777"
ROW, MARGIN, TREE_WIDTH, LETTER, GAP = 20, 16, 260, 7.3, 18
TELLING_CELLS = 4
LONGEST_TEXT = 40
_NOT_XML = re.compile("[\0-\x1f\ufffe\uffff]")

Element = ElementTree.Element
Spans = list[tuple[str, bool]]


def to_svg(taxonomies: Sequence[Taxonomy], rows: int = 60) -> str:
    """A tree for each part of speech. One with more patterns than `rows` has its closest branches folded."""
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "monospace", "font-size": "12"})
    _add(svg, "rect", width="100%", height="100%", fill="white")
    width, top = 0.0, float(MARGIN)
    for taxonomy in taxonomies:
        leaves = _folded(taxonomy, rows)
        width = max(width, _draw(svg, taxonomy, leaves, top))
        top += (len(leaves) + 3) * ROW
    svg.attrib |= {"width": f"{width:.0f}", "height": f"{top:.0f}", "viewBox": f"0 0 {width:.0f} {top:.0f}"}
    return ElementTree.tostring(svg, encoding="unicode") + "\n"


def _folded(taxonomy: Taxonomy, rows: int) -> list[Branch]:
    """Classes are told apart first, and any rows that are left go to the branches within them."""
    classes = {found.branch for found in taxonomy.classes}
    ends = split_into(rows, [taxonomy.root], classes)
    ends = split_into(rows, [branch for branch in taxonomy.root.walk(ends) if branch in ends])
    return [branch for branch in taxonomy.root.walk(ends) if branch in ends]


def _draw(svg: Element, taxonomy: Taxonomy, leaves: list[Branch], top: float) -> float:
    """Draw one tree, and return how wide it is."""
    root, ends = taxonomy.root, set(leaves)
    homes = {branch: found for found in taxonomy.classes for branch in found.branch.walk(ends)}
    colours = dict(zip(dict.fromkeys(homes[leaf].name for leaf in leaves if leaf in homes), cycle(COLOURS)))

    def colour(branch: Branch) -> str:
        return colours.get(homes[branch].name, FAINT) if branch in homes else FAINT

    def across(branch: Branch) -> float:
        # The root spreads out the low merges, which are most of them.
        return MARGIN + TREE_WIDTH * (1 - sqrt(branch.height / (root.height or 1)))

    down = {leaf: top + (number + 2.5) * ROW for number, leaf in enumerate(leaves)}
    edge = MARGIN + TREE_WIDTH
    for branch in reversed(list(root.walk(ends))):
        if branch not in ends:
            down[branch] = sum(down[child] for child in branch.children) / 2
            for child in branch.children:
                path = f"M{across(branch):.1f},{down[branch]:.1f}V{down[child]:.1f}H{across(child):.1f}"
                _add(svg, "path", d=path, fill="none", stroke=colour(child), **{"stroke-width": "1.5"})
        elif branch.children:
            points = f"{across(branch):.1f},{down[branch]} {edge},{down[branch] - 6} {edge},{down[branch] + 6}"
            _add(svg, "polygon", points=points, fill=colour(branch), opacity="0.6")

    title = taxonomy.summary
    _text(svg, MARGIN, top + ROW / 2, [(title, True)], INK)
    left = edge + GAP / 2
    names = [homes[leaf].name if leaf in homes else _classes_within(leaf, taxonomy) for leaf in leaves]
    for heading, entries, is_coloured in _columns(taxonomy, leaves, names):
        _text(svg, left, top + 1.5 * ROW, [(heading, False)], FAINT)
        for leaf, entry in zip(leaves, entries, strict=True):
            _text(svg, left, down[leaf], entry, colour(leaf) if is_coloured else INK)
        widths = (cell_len("".join(text for text, _ in entry)) for entry in entries)
        left += LETTER * max(cell_len(heading), *widths) + GAP
    return max(left, MARGIN + LETTER * len(title) + GAP)


def _columns(taxonomy: Taxonomy, leaves: list[Branch], names: list[str]) -> list[tuple[str, list[Spans], bool]]:
    """Each column's heading and entries, in which True marks what is bold: in a form, all that is not stem."""
    sizes = [f"{leaf.size:,}" for leaf in leaves]
    columns = [
        ("class", [[(name, True)] for name in names], True),
        ("tables", [[(size.rjust(6, "\u00a0"), False)] for size in sizes], False),
        ("lemmas", [[(_shortened(leaf.label), False)] for leaf in leaves], True),
    ]
    for tags in taxonomy.telling_cells(TELLING_CELLS):
        entries = []
        for leaf in leaves:
            stem = leaf.pattern.example
            template = leaf.pattern.cells.get(tags, ("",))[0]
            entries.append([(_shortened(text), not is_stem) for text, is_stem in segments(template, stem.pieces)])
        columns.append((format_tags(tags), entries, False))
    return columns


def _classes_within(branch: Branch, taxonomy: Taxonomy) -> str:
    below = set(branch.walk())
    largest, *others = (found.name for found in taxonomy.classes if found.branch in below)
    return f"{largest} +{len(others)}"


def _shortened(text: str) -> str:
    return text if cell_len(text) <= LONGEST_TEXT else set_cell_size(text, LONGEST_TEXT - 1) + "…"


def _text(svg: Element, left: float, middle: float, spans: Spans, colour: str) -> None:
    text = _add(svg, "text", x=f"{left:.1f}", y=f"{middle + 4:.1f}", fill=colour)
    for content, is_bold in spans:
        span = _add(text, "tspan", **({"font-weight": "bold"} if is_bold else {}))
        span.text = _NOT_XML.sub("\ufffd", content).replace(" ", "\u00a0" if len(spans) > 1 else " ")


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    element = ElementTree.SubElement(parent, tag, attributes)
    element.tail = None if tag == "tspan" else "\n"
    return element
