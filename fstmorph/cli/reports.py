"""What the commands that print reports for people have in common."""

from argparse import ArgumentTypeError
from collections.abc import Iterable, Sequence


def aligned(rows: Sequence[Sequence[str]], indent: str = "") -> str:
    """Columns padded to the width that their letters take on a terminal."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = ([cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows)
    return "".join(f"{indent}{'  '.join(row).rstrip()}\n" for row in padded)


def accuracy_table(results: Iterable[tuple[str, tuple[int, int, float, float]]]) -> str:
    figures = [
        (name, f"{right / total:.2%}", f"{low:.2%} to {high:.2%}", f"{right:,} of {total:,}")
        for name, (right, total, low, high) in results
    ]
    return aligned([("", "right", "95% interval", ""), *figures])


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected a whole number, and found '{text}'")
    return int(text)
