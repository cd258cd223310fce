"""Pictures through matplotlib, which is an optional extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fstmorph.atomic import replacing
from fstmorph.errors import InputError

KINDS = ("png", "svg", "pdf")


def check_picture(path: Path) -> None:
    """Fail before the work, and not after it."""
    if path.suffix[1:].lower() not in KINDS:
        raise InputError(f"Can't tell what kind of picture {path} is to be. End its name with .png, .svg or .pdf.")
    if find_spec("matplotlib") is None:
        raise InputError("Pictures need matplotlib. Install it with: pip install matplotlib")


@contextmanager
def picture(path: Path, inches: tuple[float, float]) -> Iterator[Any]:
    """A figure that is saved at the end of the block. Its labels are plain text, whatever signs they hold."""
    check_picture(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        figure = Figure(inches, layout="constrained")
        yield figure
        with replacing(path) as file:
            figure.savefig(file, format=path.suffix[1:].lower())
