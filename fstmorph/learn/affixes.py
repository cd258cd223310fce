"""The affixes that tables show, for cutting words into morphs: `sagen, sagt, gesagt` give -en, -t and ge-."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from fstmorph.core.align import changes
from fstmorph.core.tables import Table

MOST_TABLES = 500
# An affix must be in this share of the tables of its part of speech.
LEAST_SHARE = 0.02
SHORTEST_MORPH = 2


def learn_affixes(tables: Sequence[Table]) -> dict[str, dict[str, list[str]]]:
    """`citation`, `endings` and `infixes` for each part of speech, as in the `[morphs]` of a language."""
    by_pos = defaultdict(list)
    for table in tables:
        by_pos[table.pos].append(table)
    found: dict[str, dict[str, list[str]]] = {"citation": {}, "endings": {}, "infixes": {}}
    for pos, all_tables in by_pos.items():
        sample = all_tables[:: 1 + len(all_tables) // MOST_TABLES]
        counts = [Counter[str]() for _ in found]
        for table in sample:
            for counter, affixes in zip(counts, _affixes(table), strict=True):
                counter.update(affixes - {""})
        for kind, counter in zip(found, counts, strict=True):
            found[kind][pos] = sorted(affix for affix, count in counter.items() if count >= LEAST_SHARE * len(sample))
        endings = set(found["endings"][pos])
        found["endings"][pos] = sorted(_divided(ending, endings) for ending in endings)
    return found


def _affixes(table: Table) -> tuple[set[str], set[str], set[str]]:
    """The stem ends where a quarter of the forms have left the lemma."""
    lemma = table.lemma.lower()
    forms = [form.lower() for forms in table.cells.values() for form in forms[:1] if form and " " not in form]
    aligned = [changes(lemma, form) for form in forms]
    ends = sorted(found[-1].start if found and found[-1].end == len(lemma) else len(lemma) for found in aligned)
    stem = lemma[: max(ends[len(ends) // 4], SHORTEST_MORPH)] if ends else lemma
    endings, infixes = {lemma[len(stem) :]}, set()
    for form in forms:
        found = changes(stem, form)
        if found and found[-1].end == len(stem):
            endings.add(form[found.pop().target_start :])
        added = (form[change.target_start : change.target_end] for change in found if change.start == change.end)
        infixes |= {infix for infix in added if len(infix) >= SHORTEST_MORPH or form.startswith(infix)}
    return {lemma[len(stem) :]}, endings, infixes


def _divided(ending: str, endings: set[str]) -> str:
    """`issa` ends in the ending `ssa`, so it is `i ssa`."""
    places = (place for place in range(1, len(ending) - SHORTEST_MORPH) if ending[place:] in endings)
    place = next(places, 0)
    return f"{ending[:place]} {_divided(ending[place:], endings)}" if place else ending
