"""Old spellings with their modern ones, a row for each occurrence: `vnnd⇥und`."""

from collections import Counter
from collections.abc import Callable, Collection
from difflib import SequenceMatcher
from itertools import islice

from fstmorph.errors import InputError
from fstmorph.readers.files import FileOrPath, as_file
from fstmorph.readers.headings import Column
from fstmorph.readers.pairs import read_pairs

_COLUMNS = (
    Column(
        "the old spelling",
        "(old|historical|original|diplomatic|variant|wrong)( spelling| form)?|dipl|source",
        "word|token|form",
    ),
    Column("the modern one", "(modern|new|normali[sz]ed|standard|correct|right)( spelling| form)?|norm|target"),
)
_LEAST_LIKENESS = 0.5
_SAMPLE_PAIRS = 2000


def read_spellings(source: FileOrPath, is_modern: Callable[[str], bool] = lambda _: False) -> list[tuple[str, str]]:
    """In the file's order. With no header to say which column is which, it is refused if the first seems modern."""
    file = as_file(source)
    pairs = []
    has_header = False
    for row in read_pairs(file, _COLUMNS, _fits):
        pairs.append((row.cells[0], row.word(row.cells[1], 1)))
        has_header = bool(row.columns.header)
    if not has_header and (reason := _sign_of_swap(dict.fromkeys(pairs), is_modern)):
        raise InputError(
            f"{file.name}: the modern spellings seem to come first, since {reason}. "
            "Start with the header `modern, old` if they do, and `old, modern` if not."
        )
    return pairs


def _fits(old: str, modern: str) -> bool:
    """Two spellings may be as unlike as `vff` and `auf`, so only what names a column must be much like the other."""
    likeness = SequenceMatcher(None, old.lower(), modern.lower()).ratio()
    if any(column.place_in([old, modern]) >= 0 for column in _COLUMNS):
        return likeness >= _LEAST_LIKENESS
    return likeness > 0 or min(len(old), len(modern)) < 3


def _sign_of_swap(pairs: Collection[tuple[str, str]], is_modern: Callable[[str], bool]) -> str:
    changed = list(islice((pair for pair in pairs if pair[0].lower() != pair[1].lower()), _SAMPLE_PAIRS))
    known = Counter((is_modern(first), is_modern(second)) for first, second in changed)
    if known[True, False] > max(2 * known[False, True], len(changed) / 4):
        return f"in {known[True, False]:,} of {len(changed):,} pairs only the first is a listed word"
    # A word has several old spellings more often than an old spelling stands for several words.
    distinct = {(first.lower(), second.lower()) for first, second in pairs}
    firsts, seconds = (len({pair[side] for pair in distinct}) for side in (0, 1))
    margin = 2 if seconds == len(distinct) else 10
    if firsts < min(0.8 * seconds, seconds - margin) and known[False, True] <= known[True, False]:
        return f"{firsts:,} words there have {seconds:,} spellings beside them"
    return ""
