"""How likely a change from the lemma is, by the tables that rhyme with it, and by those that agree with it elsewhere.

`landen` shares `-en` with all the seeds, and a dental before that with `kosten` and `retten`. Each longer rhyme
overrules the shorter ones, the more firmly the fewer different changes its tables make (Witten-Bell smoothing). So
two seeds outvote forty in favour of `landete`, while a rhyme whose tables disagree counts for little.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from math import log

from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.links import LEMMA, Links, letters_code
from fstmorph.learn.mrf.propagation import normalised
from fstmorph.learn.mrf.sounds import Sounds

LONGEST_RHYME = 7
UNSEEN_CHANGE, LEAST = 0.02, 1e-4
# The weights of the rhyme, and of the agreement with the table's other known cells.
RHYME, AGREEMENT = 0.3, 0.15
# A class is small if it has at most this share of the tables.
SMALL_CLASS = 0.25
# Rhymes begin with the last vowel if it tells so many times more than the last letter.
HARMONY = 1.2


class Rhymes:
    def __init__(self, links: Links) -> None:
        self._links, self._sounds = links, Sounds(links.alphabet.vowels)
        self._changes = cache(self._find_changes)
        self._has_harmony = cache(self._find_harmony)
        self._by_rhyme = cache(self._tally)
        self._beside = cache(self._tally_beside)
        self._rhymes = lru_cache(maxsize=1024)(self._find_rhymes)

    def weigh(self, known: Mapping[Tags, str], target: Tags, forms: Sequence[str]) -> list[float]:
        """A log weight for each form. The lemma is among the known cells."""
        lemma, tallies = known[LEMMA], self._by_rhyme(target)
        changes = [self._change(lemma, form) for form in forms]
        chances, tables_before = [UNSEEN_CHANGE] * len(forms), 0
        for rhyme in self._rhymes(lemma, self._has_harmony(target)):
            if (tally := tallies.get(rhyme)) is None:
                break
            # A longer rhyme that leaves the same tables says nothing new.
            if (tables := tally.total()) != tables_before:
                kinds, tables_before = len(tally), tables
                chances = [(tally[c] + kinds * p) / (tables + kinds) for c, p in zip(changes, chances, strict=True)]
        others = [(tags, self._change(lemma, form)) for tags, form in known.items() if tags != LEMMA]
        return [
            RHYME * log(chance + LEAST)
            + AGREEMENT * sum(self._lift(*other, target, change) for other in others) / max(len(others), 1)
            for change, chance in zip(changes, chances, strict=True)
        ]

    def in_class(self, known: Mapping[Tags, str], target: Tags, chances: Mapping[str, float]) -> dict[str, float]:
        """The chances again, after the tables of a small class have had their say.

        The few tables that go like `spedisco` all go on like `spedisce`, whatever the lemma suggests.
        """
        lemma, changes = known[LEMMA], self._changes(target)
        if len(known) == 1:
            return dict(chances)
        rows = list(changes)
        for tags, form in known.items():
            if tags != LEMMA:
                theirs, own = self._changes(tags), self._change(lemma, form)
                rows = [row for row in rows if theirs.get(row) == own]
        if not rows or len(rows) > SMALL_CLASS * len(changes) or len({changes[row] for row in rows}) > 1:
            return dict(chances)
        fitting = normalised({form: p for form, p in chances.items() if self._change(lemma, form) == changes[rows[0]]})
        return normalised({form: p + len(rows) * fitting.get(form, 0) for form, p in chances.items()})

    def _lift(self, source: Tags, its_change: int, target: Tags, change: int) -> float:
        """The log of how much commoner the target's change is among the tables that make the source's."""
        changes, alike = self._by_rhyme(target).get("", Counter()), self._beside(source, its_change, target)
        share = changes[change] / max(changes.total(), 1) + UNSEEN_CHANGE / 2
        return log((alike[change] + share) / (alike.total() + 1) / share)

    def _change(self, lemma: str, form: str) -> int:
        """A number for the letters lost and gained, apart from a prefix, of which a rhyme says nothing."""
        edges = self._links.edges_of(lemma, form)
        return letters_code(form[len(edges.head) :]) - letters_code(lemma[len(edges.old_head) :])

    def _find_harmony(self, tags: Tags) -> bool:
        """Whether the last vowel tells more of this cell's change than the last letter does, as in `gül`, `gülü`."""
        lemmas = self._links.forms(LEMMA)

        def agreement(key: Callable[[str], str]) -> float:
            keyed = [(key(lemmas[row]), change) for row, change in self._changes(tags).items()]
            alike, groups = Counter(keyed), Counter(key for key, _ in keyed)
            return sum((alike[pair] - 1) / groups[pair[0]] for pair in keyed)

        return agreement(self._last_vowel) > HARMONY * agreement(lambda lemma: self._sounds.groups(lemma[-1:]))

    def _last_vowel(self, lemma: str) -> str:
        return next(filter(self._links.alphabet.vowels.__contains__, reversed(lemma)), "")

    def _find_rhymes(self, lemma: str, harmony: bool) -> list[str]:
        """Ever longer ones. Each letter comes first as its group of sounds, marked by a newline, and then as itself."""
        rhymes, groups = [""], self._sounds.groups(lemma)
        for start in reversed(range(len(lemma))[-LONGEST_RHYME:]):
            rhymes += [f"{groups[start]}\n{lemma[start + 1 :]}", lemma[start:]]
        return ["", *(f"{self._last_vowel(lemma)}\t{rhyme}" for rhyme in rhymes)] if harmony else rhymes

    def _find_changes(self, tags: Tags) -> dict[int, int]:
        lemmas = self._links.forms(LEMMA)
        return {row: self._change(lemmas[row], form) for row, form in self._links.forms(tags).items()}

    def _tally(self, tags: Tags) -> dict[str, Counter[int]]:
        lemmas = self._links.forms(LEMMA)
        tallies: dict[str, Counter[int]] = defaultdict(Counter)
        for row, change in self._changes(tags).items():
            for rhyme in self._rhymes(lemmas[row], self._has_harmony(tags)):
                tallies[rhyme][change] += 1
        return tallies

    def _tally_beside(self, source: Tags, its_change: int, target: Tags) -> Counter[int]:
        sources = self._changes(source)
        return Counter(change for row, change in self._changes(target).items() if sources.get(row) == its_change)
