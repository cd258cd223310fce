"""A lemma's grids, drawn for a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fstmorph import Form
from fstmorph.workbench.grids import Grid, grids


def draw_tables(lemma: str, forms: list[Form]) -> str:
    console = Console(highlight=False)
    with console.capture() as drawing:
        for grid in grids(forms):
            tiers = (f"  ({tier})" for tier in grid.tiers)
            console.print(Text.assemble((lemma, "bold"), "  ", " ".join(grid.shared), *tiers))
            console.print(_table(grid))
        if not forms:
            console.print(Text(f"{lemma}: no forms"))
    return drawing.get()


def _table(grid: Grid) -> Table:
    table = Table(box=box.ROUNDED, show_header=any(grid.columns), border_style="dim")
    table.add_column(style="cyan", overflow="fold")
    for number in grid.columns:
        table.add_column(number, overflow="fold")
    for section in grid.sections:
        table.add_section()
        for row in section:
            table.add_row(Text(row.label), *(Text(", ".join(cell)) for cell in row.cells))
    return table
