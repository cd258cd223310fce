"""Each table's stem, and where it lies in each form: ge[s]u[ng]en.

Ties are resolved within the table first: the stem in the fewest pieces wins, and then the one that leaves the
fewest different prefixes and infixes. Ties that remain go to whatever is commonest in the other tables.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat
from math import log
from typing import Literal, NamedTuple, get_args

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.errors import InputError
from fstmorph.learn.paradigms import templates
from fstmorph.learn.paradigms.common import MAX_TIES, common_multiset, common_subsequences, common_substrings
from fstmorph.learn.paradigms.templates import Pieces, residues, slot, slots_in
from fstmorph.progress import counted

Definition = Literal["substring", "multiset", "subsequence"]
DEFINITIONS: tuple[Definition, ...] = get_args(Definition)


class Placing(NamedTuple):
    """A stem in pieces, with every way to lay it in each form, the tightest first."""

    pieces: Pieces
    templates: dict[str, list[str]]


@dataclass(frozen=True, slots=True)
class Stem:
    """The stem of `table`, cut wherever any form interrupts it. `ties` are all the stems that are as long."""

    table: Table
    pieces: Pieces
    templates: dict[str, str]
    ties: tuple[Placing, ...]

    def __str__(self) -> str:
        return "-".join(self.pieces)

    def segments(self, form: str) -> list[tuple[str, bool]]:
        """Each stretch of one of the table's forms, and whether it is stem."""
        return templates.segments(self.templates[form], self.pieces)

    def marked(self, form: str) -> str:
        """The form with its stem in brackets."""
        return _marked(self.templates[form], self.pieces)

    def alternatives(self, form: str) -> list[str]:
        """The form marked in each way that the definition allows, with the chosen way first."""
        others = (_marked(template, tie.pieces) for tie in self.ties for template in tie.templates[form])
        return list(dict.fromkeys([self.marked(form), *others]))


def find_stems(tables: Sequence[Table], definition: Definition = "subsequence") -> list[Stem]:
    """A stem for each table, in the same order. Forms with no letter in common have an empty one."""
    if definition not in DEFINITIONS:
        raise InputError(f"A stem is a {', a '.join(DEFINITIONS[:-1])} or a {DEFINITIONS[-1]}, and not '{definition}'.")
    if empty := [table.lemma for table in tables if not table.cells or not all(table.cells.values())]:
        raise InputError(f"The table of '{empty[0]}' is empty, or has a cell with no form. Leave missing cells out.")
    ties = [_placings(table, definition) for table in counted(tables, "Finding stems")]
    finalists = [_best_within_table(placings) for placings in ties]
    usage: dict[Tags, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for table, placings in zip(tables, finalists, strict=True):
        for placing in placings:
            for tags, forms in table.cells.items():
                options = placing.templates[forms[0]]
                for template in options:
                    usage[tags][template] += 1 / (len(placings) * len(options))
    return [
        Stem(table, *_best_across_tables(table, placings, usage), tuple(tied))
        for table, placings, tied in zip(tables, finalists, ties, strict=True)
    ]


def _marked(template: str, pieces: Pieces) -> str:
    return template.translate(templates.fillers(tuple(f"[{piece}]" for piece in pieces))).replace("][", "")


def _placings(table: Table, definition: Definition) -> list[Placing]:
    forms = list(dict.fromkeys(form for variants in table.cells.values() for form in variants))
    stems = common_substrings(forms) if definition == "substring" else common_subsequences(forms)
    cuts = islice((pieces for stem in stems for pieces in _fewest_pieces(stem, forms)), MAX_TIES)
    placings = [Placing(pieces, {form: _templates(pieces, form) for form in forms}) for pieces in cuts]
    if definition == "multiset":
        letters = common_multiset(forms)
        return [_with_loose_letters(placing, letters - Counter("".join(placing.pieces))) for placing in placings]
    return placings


def _fewest_pieces(stem: str, forms: list[str]) -> list[Pieces]:
    """The ways to cut the stem so that every form has its pieces whole and in order."""
    if all(map(str.__contains__, forms, repeat(stem))):
        return [(stem,) if stem else ()]
    # The last place in each form from which the stem's remaining letters can still be found.
    limits = [[len(form) for form in forms]]
    for letter in reversed(stem):
        limits.append(list(map(str.rfind, forms, repeat(letter), repeat(0), limits[-1])))
    limits.reverse()
    states: list[tuple[int, Pieces, list[int]]] = [(0, (), [0] * len(forms))]
    while states[0][0] < len(stem):
        following = []
        for start, pieces, places in states:
            for end in range(start + 1, len(stem) + 1):
                found = list(map(str.find, forms, repeat(stem[start:end]), places, limits[end]))
                if -1 in found:
                    break
                following.append((end, (*pieces, stem[start:end]), [place + end - start for place in found]))
        states = sorted(following, key=lambda state: -state[0])[:MAX_TIES]
    return [pieces for end, pieces, _ in states if end == len(stem)]


def _templates(pieces: Pieces, form: str) -> list[str]:
    if len(pieces) == 1 and form.find(pieces[0]) == form.rfind(pieces[0]):
        return [form.replace(pieces[0], slot(0))]
    return sorted(islice(_layouts(pieces, 0, form), MAX_TIES), key=_infix_length)


def _layouts(pieces: Pieces, number: int, text: str) -> Iterator[str]:
    if number == len(pieces):
        yield text
        return
    place = -1
    while (place := text.find(pieces[number], place + 1)) >= 0:
        rest = None
        for rest in _layouts(pieces, number + 1, text[place + len(pieces[number]) :]):
            yield text[:place] + slot(number) + rest
        if rest is None:
            return


def _infix_length(template: str) -> int:
    return sum(map(len, residues(template)[1:-1]))


def _with_loose_letters(placing: Placing, letters: Counter[str]) -> Placing:
    """A multiset is a longest subsequence, and the shared letters that do not keep their order."""
    pieces, options = placing
    for letter in letters.elements():
        options = {
            form: [found for template in known for found in _nearest_first(template, letter, len(pieces))][:MAX_TIES]
            for form, known in options.items()
        }
        pieces = (*pieces, letter)
    return _joined(pieces, options) if letters else placing


def _nearest_first(template: str, letter: str, number: int) -> list[str]:
    newest = template.index(slot(number - 1))
    places = sorted((at for at, found in enumerate(template) if found == letter), key=lambda at: abs(at - newest))
    return [template[:place] + slot(number) + template[place + 1 :] for place in places]


def _joined(pieces: Pieces, options: dict[str, list[str]]) -> Placing:
    """Join pieces that always go together, as a particle's letters do, and number them as in the first form."""
    runs: list[str] = []
    for number in slots_in(next(iter(options.values()))[0]):
        if runs and all(runs[-1] + slot(number) in known[0] for known in options.values()):
            runs[-1] += slot(number)
        else:
            runs.append(slot(number))
    numbers = {ord(mark): "" for run in runs for mark in run} | {ord(run[0]): slot(n) for n, run in enumerate(runs)}
    kept = {
        form: [template.translate(numbers) for template in known if all(run in template for run in runs)]
        for form, known in options.items()
    }
    return Placing(tuple(run.translate(templates.fillers(pieces)) for run in runs), kept)


def _best_within_table(placings: list[Placing]) -> list[Placing]:
    def cost(placing: Placing) -> tuple[int, int]:
        columns = zip(*(residues(options[0]) for options in placing.templates.values()), strict=True)
        # One place must vary, to tell the cells apart. The less the others do, the better.
        return len(placing.pieces), sum(sorted(len(set(column)) for column in columns)[:-1])

    if len(placings) == 1:
        return placings
    costs = list(map(cost, placings))
    return [placing for placing, own in zip(placings, costs, strict=True) if own == min(costs)]


def _best_across_tables(
    table: Table, placings: list[Placing], usage: dict[Tags, dict[str, float]]
) -> tuple[Pieces, dict[str, str]]:
    def resolved(placing: Placing) -> tuple[Pieces, dict[str, str]]:
        chosen = {}
        for tags, forms in table.cells.items():
            for form in forms:
                options = placing.templates[form]
                chosen[form] = options[0] if len(options) == 1 else max(options, key=usage[tags].__getitem__)
        return placing.pieces, chosen

    def support(choice: tuple[Pieces, dict[str, str]]) -> float:
        return round(sum(log(1 + usage[tags][choice[1][forms[0]]]) for tags, forms in table.cells.items()), 6)

    return resolved(placings[0]) if len(placings) == 1 else max(map(resolved, placings), key=support)
