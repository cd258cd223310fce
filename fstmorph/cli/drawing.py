"""A lemma's forms drawn as a grammar would print them, with a column for each number."""

from collections import defaultdict

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fstmorph import Form
from fstmorph.core.cell_order import NUMBERS, cell_order
from fstmorph.core.tags import Tags
from fstmorph.core.tiers import LISTED
from fstmorph.runtime.generation import INHERENT_IN_NOUNS, NOUNS


def draw_tables(lemma: str, forms: list[Form]) -> str:
    """A table for each part of speech, and for each gender of a noun."""
    lexemes: dict[Tags, list[Form]] = defaultdict(list)
    for form in forms:
        pos = "".join(form.tags[:1]).partition(".")[0]
        lexemes[pos, *(feature for feature in form.tags if pos in NOUNS and feature in INHERENT_IN_NOUNS)].append(form)
    console = Console(highlight=False)
    with console.capture() as drawing:
        for shared, cells in lexemes.items():
            tiers = sorted({form.tier for form in cells} - {LISTED.name})
            console.print(Text.assemble((lemma, "bold"), "  ", " ".join(shared), *(f"  ({tier})" for tier in tiers)))
            console.print(_table(cells, shared))
        if not forms:
            console.print(Text(f"{lemma}: no forms"))
    return drawing.get()


def _table(forms: list[Form], shared: Tags) -> Table:
    rows: dict[Tags, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for form in forms:
        number = next((feature for feature in form.tags if feature in NUMBERS), "")
        rows[tuple(feature for feature in form.tags if feature != number)][number].append(form.text)
    # A form that has no number goes in the first column.
    numbers = [number for number in NUMBERS if any(number in row for row in rows.values())] or [""]
    table = Table(box=box.ROUNDED, show_header=any(numbers), border_style="dim")
    table.add_column(style="cyan", overflow="fold")
    for number in numbers:
        table.add_column(number, overflow="fold")
    block = None
    for tags in sorted(rows, key=cell_order):
        if block != (block := cell_order(tags)[:2]):
            table.add_section()
        row = rows[tags]
        row[numbers[0]] = list(dict.fromkeys(row[""] + row[numbers[0]]))
        label = " ".join(feature.removeprefix(f"{shared[0]}.") for feature in tags if feature not in shared)
        table.add_row(Text(label), *(Text(", ".join(row[number])) for number in numbers))
    return table
