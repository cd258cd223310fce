"""Inflection tables, from UniMorph rows (`Haus⇥Häusern⇥N;DAT;PL`) or from a spreadsheet with a lemma a row."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from fstmorph.core.limits import MAX_CELLS, MAX_VARIANTS
from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags, format_tags
from fstmorph.errors import InputError
from fstmorph.readers.features import GENDERS, part_of_speech
from fstmorph.readers.files import FileOrPath, as_file
from fstmorph.readers.rows import Row, read_rows


def read_tables(source: FileOrPath) -> list[Table]:
    """The tables of a TSV, CSV or xlsx file, which may be gzipped. The path `-` is standard input."""
    file = as_file(source)
    if tables := gather_tables(read_rows(file), file.name):
        return tables if any(part_of_speech((table.pos,)) for table in tables) else _alike(tables, file.name)
    raise InputError(f"{file.name} has no forms. Give rows of lemma, form and tags, or a sheet with a lemma a row.")


def gather_tables(rows: Iterable[Row], name: str) -> list[Table]:
    """A table for each lemma and part of speech, and a further one where a table starts again with other forms."""
    tables: list[Table] = []
    latest: dict[tuple[str, str, int], Table] = {}
    kinds: dict[Tags, str] = {}
    previous: Tags = ()
    for lemma, forms, tags, _, group in rows:
        if not forms:
            continue
        if tags not in kinds:
            kinds[tags] = part_of_speech(tags)
        key = lemma, kinds[tags], group
        table = latest.get(key)
        if table is None or (tags in table.cells and tags != previous and tags == next(iter(table.cells))):
            table = latest[key] = Table(lemma, {})
            tables.append(table)
        if tags in table.cells:
            _add_variants(table, tags, forms, name)
        else:
            table.cells[tags] = forms
            if len(table.cells) > MAX_CELLS:
                raise InputError(f"{name}: '{lemma}' has over {MAX_CELLS:,} cells, which is the most for a table.")
        previous = tags
    return merge_tables(_split_by_gender(tables), name)


def tables_with_gaps(rows: Sequence[Row]) -> list[tuple[Table, list[int]]]:
    """Each table that has empty cells, with their places among the rows. A table may have no forms at all."""
    found: dict[tuple[str, str, int], tuple[Table, list[int]]] = {}
    for place, (lemma, forms, tags, _, group) in enumerate(rows):
        table, gaps = found.setdefault((lemma, part_of_speech(tags), group), (Table(lemma, {}), []))
        if forms:
            table.cells[tags] = table.cells.get(tags, ()) + forms
        else:
            gaps.append(place)
    return [(table, gaps) for table, gaps in found.values() if gaps]


def merge_tables(tables: list[Table], name: str) -> list[Table]:
    """Join the pieces of one lexeme's table. Two that mostly fill the same cells, but differently, are homographs."""
    merged: list[Table] = []
    by_lemma: dict[str, list[Table]] = defaultdict(list)
    # Cells that name no part of speech come last, to join whatever table their lemma has.
    for table in sorted(tables, key=lambda table: not part_of_speech(next(iter(table.cells)))):
        earlier = by_lemma[table.lemma]
        if home := next((other for other in earlier if _is_one_lexeme(other, table)), None):
            for tags, forms in table.cells.items():
                _add_variants(home, tags, forms, name)
        elif len(earlier) >= MAX_VARIANTS:
            raise InputError(f"{name}: '{table.lemma}' has over {MAX_VARIANTS} tables. Is the lemma column right?")
        else:
            earlier.append(table)
            merged.append(table)
    return merged


def _alike(tables: list[Table], name: str) -> list[Table]:
    """With no part of speech named, a table's first feature stands for it, so tables must agree on their first cell."""
    places = {tags: place for place, tags in enumerate(dict.fromkeys(tags for table in tables for tags in table.cells))}
    kinds: dict[Tags, str] = {}
    for table in tables:
        table.cells = {tags: table.cells[tags] for tags in sorted(table.cells, key=places.__getitem__)}
        if any(kinds.setdefault(tags, table.pos) != table.pos for tags in table.cells):
            raise InputError(
                f"{name}: the tags name no part of speech, so it is unclear which tables '{table.lemma}' belongs "
                "with. Start each row's tags with V, N or ADJ."
            )
    return tables


def _add_variants(table: Table, tags: Tags, forms: tuple[str, ...], name: str) -> None:
    table.cells[tags] = tuple(dict.fromkeys(table.cells.get(tags, ()) + forms))
    if len(table.cells[tags]) > MAX_VARIANTS:
        raise InputError(
            f"{name}: '{table.lemma}' has over {MAX_VARIANTS} forms for {format_tags(tags)}. Are the tags complete?"
        )


def _is_one_lexeme(first: Table, second: Table) -> bool:
    if part_of_speech(next(iter(second.cells))) and first.pos != second.pos:
        return False
    if len(_genders(first)) == len(_genders(second)) == 1 and len((_genders(first) | _genders(second)) - {""}) == 2:
        return False
    shared = first.cells.keys() & second.cells.keys()
    return 2 * len(shared) <= len(first.cells) or all(first.cells[tags] == second.cells[tags] for tags in shared)


def _genders(table: Table) -> set[str]:
    return {_gender(tags) for tags in table.cells} if table.pos == "N" else set()


def _gender(tags: Tags) -> str:
    return ";".join(feature for feature in tags if feature in GENDERS)


def _split_by_gender(tables: list[Table]) -> list[Table]:
    """Where most nouns keep to one gender, a noun with two is two nouns: `der See` and `die See`."""
    genders = [_genders(table) for table in tables]
    counts = [len(found) for found in genders if found and "" not in found]
    if 2 * counts.count(1) <= len(counts):
        return tables
    split: list[Table] = []
    for table, found in zip(tables, genders, strict=True):
        if len(found) > 1 and "" not in found:
            parts: dict[str, Table] = {}
            for tags, forms in table.cells.items():
                parts.setdefault(_gender(tags), Table(table.lemma, {})).cells[tags] = forms
            split.extend(parts.values())
        else:
            split.append(table)
    return split
