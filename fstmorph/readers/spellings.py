"""Old spellings with their modern ones, a row for each occurrence: `vnnd⇥und`."""

from collections import Counter

from fstmorph.errors import InputError
from fstmorph.readers.files import FileOrPath, as_file
from fstmorph.readers.pairs import Column, read_pairs

_OLD = Column("the old spelling", "(old|historical|original|diplomatic|variant|wrong)( spelling| form)?|dipl|source")
_MODERN = Column("the modern one", "(modern|new|normali[sz]ed|standard|correct|right)( spelling| form)?|norm|target")


def read_spellings(source: FileOrPath) -> Counter[tuple[str, str]]:
    file = as_file(source)
    pairs: Counter[tuple[str, str]] = Counter()
    for sheet, number, (old, modern) in read_pairs(file, (_OLD, _MODERN), lambda *_: False):
        pairs[old, sheet.word(modern, number, 1)] += 1
    olds, moderns = (len({pair[side].lower() for pair in pairs}) for side in (0, 1))
    if olds < min(0.8 * moderns, moderns - 10):
        raise InputError(
            f"{file.name}: the modern spellings seem to come first, since {olds:,} words there have {moderns:,} "
            "spellings beside them. Swap the columns, with the header `old, modern`."
        )
    return pairs
