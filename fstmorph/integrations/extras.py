"""Heavy tools are optional, and a missing one is named with its remedy."""

from collections.abc import Iterator
from contextlib import contextmanager

from fstmorph.errors import FstmorphError


class MissingExtraError(FstmorphError, ImportError):
    """An adapter's tool is not installed."""


@contextmanager
def importing(requirement: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs {error.name}, which fstmorph's extra `{extra}` has. Run: pip install '{requirement}'"
        ) from None
