"""Generates from features in any order, where the transducer knows only one."""

from functools import lru_cache

from fstmorph.core.analysis import Form
from fstmorph.core.limits import MAX_FEATURES
from fstmorph.core.symbols import is_tag
from fstmorph.core.tags import Tags
from fstmorph.core.tiers import LISTED, MARKS
from fstmorph.runtime.lookup import Lookup

# A noun has one gender and animacy in all its cells, so asking for `N;DAT;PL` is asking for one cell.
INHERENT_IN_NOUNS = frozenset({"MASC", "FEM", "NEUT", "ANIM", "INAN", "HUM", "NHUM"})
NOUNS = frozenset({"N", "PROPN"})


class Generation:
    """For one thread."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._tiers = range(len(lookup.tiers))
        # A grammar of the user's may have tags with no plus, such as <n>.
        self._symbols = {name.removeprefix("+"): name for tier in lookup.tiers for name in tier.names if is_tag(name)}
        self._features = set(self._symbols)
        self._by_upper_case = {feature.upper(): feature for feature in sorted(self._features, reverse=True)}
        self._cells = lru_cache(maxsize=64)(self._find_cells)
        self._query = lru_cache(maxsize=1024)(self._make_query)

    def forms(self, lemma: str, tags: Tags) -> list[Form]:
        """The forms of the cell, best first. If no cell has just these features, those of all that include them."""
        try:
            symbols, wanted, allowed = self._query(tags)
        except KeyError:
            return []
        for tier in self._tiers:
            found = self._lookup.forms(tier, lemma + symbols, False) or [
                form for features, form in self._cells(tier, lemma) if wanted <= features <= allowed
            ]
            if found:
                return _distinct(found) if found[1:] else found
        return _distinct([form for form in self.table(lemma, tuple(wanted)) if wanted.issubset(form.tags)])

    def forms_of_analysis(self, analysis: str) -> list[Form]:
        """As `forms`, for `Haus+N+DAT+PL`, or for whatever else the transducer reads as it stands."""
        if found := self._lookup.forms(0, analysis, False):
            return found
        pieces = analysis.rsplit("+", 2 * MAX_FEATURES)
        tags: list[str] = []
        while len(pieces) > 1:
            # A feature may contain a plus itself, as IN+ESS does.
            candidates = ((start, self._spelling("+".join(pieces[start:]))) for start in range(1, len(pieces)))
            start, feature = next(((s, f) for s, f in candidates if f in self._features or f in MARKS), (0, ""))
            if not start:
                break
            tags.insert(0, feature)
            del pieces[start:]
        if tags and (len(pieces) == 1 or not pieces[-1]):
            return self.forms("+".join(pieces), tuple(tags))
        return next(filter(None, (self._lookup.forms(tier, analysis, False) for tier in self._tiers)), [])

    def table(self, lemma: str, tags: Tags = ()) -> list[Form]:
        """All cells from the first tier that has any with these features. A fall-back tier gives one form each."""
        wanted = frozenset(map(self._spelling, tags))
        for tier in self._tiers:
            if found := [form for features, form in self._cells(tier, lemma) if wanted <= features]:
                if found[0].tier != LISTED.name:
                    return list({form.tags: form for form in reversed(found)}.values())[::-1]
                return found
        return []

    def has_feature(self, feature: str) -> bool:
        return self._spelling(feature) in self._features

    def _make_query(self, tags: Tags) -> tuple[str, frozenset[str], frozenset[str]]:
        """The tags' symbols, the features that a cell must have, and those that it may. KeyError for an unknown one."""
        tags = tuple(self._spelling(feature) for feature in tags if feature not in MARKS or feature in self._features)
        wanted = frozenset(tags)
        allowed = wanted | INHERENT_IN_NOUNS if wanted & NOUNS else wanted
        return "".join([self._symbols[feature] for feature in tags]), wanted, allowed

    def _spelling(self, feature: str) -> str:
        return feature if feature in self._features else self._by_upper_case.get(feature.upper(), feature)

    def _find_cells(self, tier: int, lemma: str) -> list[tuple[frozenset[str], Form]]:
        return [(frozenset(form.tags), form) for form in self._lookup.forms(tier, lemma, True)]


def _distinct(forms: list[Form]) -> list[Form]:
    best: dict[str, Form] = {}
    for form in forms:
        best.setdefault(form.text, form)
    return list(best.values())
