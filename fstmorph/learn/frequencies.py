"""Weights from word frequencies.

A frequency list counts `waren` once for the verb `sein` and the noun `Ware`. Each lexeme claims what its other
forms lead one to expect (`war` and `wäre`; `Ware`), and the count is shared in proportion to the claims. The
shares change the expectations, so this is repeated, as in EM. A form is no evidence for itself: otherwise the noun
`Ist`, which has hardly any other, would explain `ist` best.

A reading weighs its lexeme's weight plus its cell's, which all tables share, so that their endings can share states
in the automaton. A form departs from that only where its lemmas would be ranked wrongly.
"""

import math
from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fstmorph.core.tables import Entry
from fstmorph.core.tags import Tags
from fstmorph.language import Weights
from fstmorph.learn.analogy import capitalised
from fstmorph.learn.inventory import Frequency, Lexeme

STEP = 0.25
HEAVIEST = 50.0

_ROUNDS = 12
_TINY = 1e-300
_SLACK = 3.0
_STIFFNESS = 2.0
_SAY = 0.5
_ROOT = 0.33
_VARIANT_COST = 1.0
# A lexeme that was never seen, as a part of the rarest word that was.
_UNSEEN = 0.1
# Keeps a lexeme whose other forms are all rare cells from drawing a large claim out of one stray count.
_DOUBT = 0.05
# Cell probabilities are learnt from the lexemes that are this many times as frequent as the rarest word.
_WELL_ATTESTED = 100
_TOLERANCE = 1.0
# A rival this far behind stays behind whatever a capital letter costs, so its exact weight is not worth a state.
_OUT_OF_REACH = 5.0
_PREFERENCE_ODDS = 3.0


@dataclass
class _Readings:
    """Flat arrays. A slot is a cell with a variant's rank, and a use is a lexeme with one of its forms."""

    slots: list[tuple[Tags, int]]
    forms: list[str]
    use_lexeme: np.ndarray
    use: np.ndarray
    slot: np.ndarray


def weigh(
    lexemes: list[Lexeme], frequency: Frequency, settings: Weights, preferred: Mapping[str, str]
) -> list[list[Entry]]:
    """The entries of each lexeme. `preferred` maps a form to the lemma that must come first."""
    if not lexemes:
        return []
    readings = _flatten(lexemes)
    counts, slot_odds = _share_counts(lexemes, readings, frequency, settings)
    lexeme_of = readings.use_lexeme[readings.use]
    totals = np.bincount(readings.use_lexeme, counts)
    masses = np.bincount(lexeme_of, slot_odds[readings.slot])
    lexeme_weights = _rounded(np.log(masses) - np.log(totals)).clip(0)
    weights = lexeme_weights[lexeme_of] + _slot_weights(readings.slots, slot_odds)[readings.slot]
    best = np.full(len(readings.forms), np.inf)
    np.minimum.at(best, readings.use, weights)
    weights += _departures(lexemes, readings, counts, best, preferred)[readings.use]
    return _entries(lexemes, np.rint(weights.clip(0, HEAVIEST) / STEP).astype(int).tolist())


def _flatten(lexemes: list[Lexeme]) -> _Readings:
    slots: dict[tuple[Tags, int], int] = {}
    forms: list[str] = []
    use_lexeme, use, slot = array("i"), array("i"), array("i")
    for number, lexeme in enumerate(lexemes):
        uses: dict[str, int] = {}
        first = len(forms)
        for tags, variants in lexeme.table.cells.items():
            for rank, form in enumerate(variants):
                use.append(uses.setdefault(form, first + len(uses)))
                slot.append(slots.setdefault((tags, rank), len(slots)))
        forms.extend(uses)
        use_lexeme.extend([number] * len(uses))
    return _Readings(list(slots), forms, np.array(use_lexeme), np.array(use), np.array(slot))


def _share_counts(
    lexemes: list[Lexeme], readings: _Readings, frequency: Frequency, settings: Weights
) -> tuple[np.ndarray, np.ndarray]:
    """The probability of each use, and the relative probability of each slot."""
    owner = readings.use_lexeme
    contest = _Contest(lexemes, readings, frequency, settings)
    slot_odds = np.exp([-_assumed_cost(tags, rank, settings) for tags, rank in readings.slots])
    expected = _expected(readings, slot_odds)
    counts = contest.divided(contest.seen, expected * contest.trust)
    for _ in range(_ROUNDS):
        counts = contest.recounted(counts, expected)
        well_attested = np.bincount(owner, counts)[owner] > contest.rarest * _WELL_ATTESTED
        slot_odds = _refit_slots(readings, slot_odds, counts, expected, well_attested)
        expected = _expected(readings, slot_odds)
    counts = contest.divided(contest.seen, counts * contest.trust) + contest.unseen * expected
    totals = dict(zip(lexemes, np.bincount(owner, counts).tolist(), strict=True))
    inherited = np.array([_inherited(lexeme, totals) for lexeme in lexemes])
    return counts + inherited[owner] * expected, slot_odds


class _Contest:
    """The claims of lexemes to the counts of case-folded words. Every array has a value for each use."""

    def __init__(self, lexemes: list[Lexeme], readings: _Readings, frequency: Frequency, settings: Weights) -> None:
        owner = self._owner = readings.use_lexeme
        self._word, words = _numbered([form.casefold() for form in readings.forms])
        self.seen = np.array([frequency.folded.get(word, 0.0) for word in words])[self._word]
        self.rarest = min(frequency.folded.values(), default=1e-8)
        classes = [lexeme.table.pos for lexeme in lexemes]
        self._class_trust = np.array([settings.trust.get(pos, 1.0) for pos in classes])[owner]
        self._outright = np.array([settings.claims.get(pos, 0.0) for pos in classes])[owner] * self.seen
        self._claiming = np.array([not lexeme.share for lexeme in lexemes])[owner]
        trust = np.array([lexeme.trust for lexeme in lexemes])[owner] * self._class_trust
        self.unseen = self.rarest * trust * np.array([_UNSEEN ** (2 - lexeme.listed) for lexeme in lexemes])[owner]
        lemma_trusts = [
            lexeme.lemma_trust if form == lexeme.table.lemma else 1.0
            for form, lexeme in zip(readings.forms, map(lexemes.__getitem__, owner.tolist()), strict=True)
        ]
        self.trust = trust * lemma_trusts
        # A lemma that is also a form of its base, as a participle is, says nothing about the derived word.
        self._speaks = np.array(lemma_trusts) == 1

    def divided(self, amounts: np.ndarray, claims: np.ndarray) -> np.ndarray:
        """Each word's amount, shared among its uses in proportion to their claims."""
        claims = claims * self._claiming
        return amounts * claims / np.maximum(self._word_sums(claims), _TINY)

    def recounted(self, counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """What the claims can't explain goes to the lexemes whose other forms say least: `Nähe`, and not `nähen`."""
        claims = (expected * self._rates(counts, expected) + self._outright) * self._claiming
        explained = np.minimum(self.seen, _SLACK * self._word_sums(claims))
        stretch = (claims / np.maximum(self.seen, _TINY)).clip(0, 1) ** (_STIFFNESS * (1 - expected).clip(_DOUBT))
        return self.divided(explained, claims) + self.divided(self.seen - explained, stretch * self._class_trust)

    def _rates(self, counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """The lexeme's frequency as its other forms show it. A mean of roots keeps one odd form from deciding."""
        say = expected**_SAY * self._speaks
        roots = say * (counts / expected) ** _ROOT
        mean = self._others(roots) / (self._others(say) + _DOUBT)
        return mean ** (1 / _ROOT) + self.unseen

    def _others(self, values: np.ndarray) -> np.ndarray:
        return (np.bincount(self._owner, values)[self._owner] - values).clip(0)

    def _word_sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._word, values)[self._word]


def _assumed_cost(tags: Tags, rank: int, settings: Weights) -> float:
    return sum(settings.costs.get(feature, 0) for feature in tags) + rank * _VARIANT_COST


def _expected(readings: _Readings, slot_odds: np.ndarray) -> np.ndarray:
    """P(form | lexeme) for each use."""
    odds = np.bincount(readings.use, slot_odds[readings.slot])
    return odds / np.bincount(readings.use_lexeme, odds)[readings.use_lexeme]


def _inherited(lexeme: Lexeme, totals: dict[Lexeme, float]) -> float:
    if not (lexeme.share and lexeme.base):
        return 0.0
    return lexeme.share * (totals.get(lexeme.base, 0.0) + _inherited(lexeme.base, totals))


def _refit_slots(
    readings: _Readings, slot_odds: np.ndarray, counts: np.ndarray, expected: np.ndarray, well_attested: np.ndarray
) -> np.ndarray:
    """Scale each slot by found over expected. Every lexeme has one vote, so that auxiliaries don't decide alone."""
    owner, use, slot = readings.use_lexeme, readings.use, readings.slot
    found = counts / np.maximum(np.bincount(owner, counts)[owner], _TINY)
    voting = np.flatnonzero(well_attested[use])
    use, slot = use[voting], slot[voting]
    part = slot_odds[slot] / np.bincount(use, slot_odds[slot], len(counts))[use]
    # One vote for leaving things as they are steadies the slots that few lexemes have.
    odds = slot_odds * (np.bincount(slot, part * found[use], len(slot_odds)) + 1)
    return odds / (np.bincount(slot, part * expected[use], len(slot_odds)) + 1)


def _slot_weights(slots: list[tuple[Tags, int]], odds: np.ndarray) -> np.ndarray:
    weights = dict(zip(slots, _rounded(-np.log(odds)).tolist(), strict=True))
    for tags, rank in sorted(slots, key=lambda slot: slot[1]):
        if rank:
            weights[tags, rank] = max(weights[tags, rank], weights[tags, rank - 1] + STEP)
    return np.array(list(weights.values()))


def _departures(
    lexemes: list[Lexeme], readings: _Readings, counts: np.ndarray, best: np.ndarray, preferred: Mapping[str, str]
) -> np.ndarray:
    """What to add to each use, so that the best readings of a word's lemmas are as far apart as their counts.

    Words that differ only in case are compared too, since they meet at the start of a sentence.
    """
    word, _ = _numbered([form.lower() for form in readings.forms])
    contested = np.flatnonzero(np.bincount(word)[word] > 1)
    rivals: dict[int, dict[tuple[str, str], list[int]]] = defaultdict(dict)
    for use, number, owner in zip(
        *(a.tolist() for a in (contested, word[contested], readings.use_lexeme[contested])), strict=True
    ):
        rivals[number].setdefault((readings.forms[use], lexemes[owner].table.lemma), []).append(use)
    count_of, best_of = counts.tolist(), best.tolist()
    departures = np.zeros(len(counts))
    for uses_by_reading in rivals.values():
        if len(uses_by_reading) == 1:
            continue
        mass = {reading: sum([count_of[use] for use in uses]) for reading, uses in uses_by_reading.items()}
        if not preferred.keys().isdisjoint(spelling for form, _ in mass for spelling in (form, capitalised(form))):
            _apply_preferences(mass, preferred)
        ranked = sorted(mass, key=lambda reading: (-mass[reading], reading))
        first = previous = min([best_of[use] for use in uses_by_reading[ranked[0]]])
        for reading in ranked[1:]:
            weight = min([best_of[use] for use in uses_by_reading[reading]])
            due = max(first + round(math.log(mass[ranked[0]] / mass[reading]) / STEP) * STEP, previous + STEP)
            if weight <= previous or (abs(weight - due) > _TOLERANCE and min(weight, due) < first + _OUT_OF_REACH):
                departures[uses_by_reading[reading]] = due - weight
                weight = due
            previous = weight
    return departures


def _apply_preferences(mass: dict[tuple[str, str], float], preferred: Mapping[str, str]) -> None:
    """Raise each preferred reading above its rivals. A capitalised form also has the lower-case ones as rivals."""
    for form, lemma in sorted(mass, key=lambda reading: not reading[0].islower()):
        for wish in {form, capitalised(form)}:
            if preferred.get(wish) == lemma:
                rivals = [
                    count
                    for rival, count in mass.items()
                    if rival != (form, lemma) and wish in (rival[0], capitalised(rival[0]))
                ]
                odds = _PREFERENCE_ODDS if wish == form else math.exp(_OUT_OF_REACH)
                mass[form, lemma] = max(mass[form, lemma], odds * max(rivals, default=0))


def _entries(lexemes: list[Lexeme], steps: list[int]) -> list[list[Entry]]:
    """In the order of `_flatten`. A departure must not put a variant before the preferred one."""
    weights = [step * STEP for step in range(2 * int(HEAVIEST / STEP))]
    next_step = iter(steps).__next__
    return [
        [
            Entry(lexeme.table.lemma, form, tags, weights[next_step()])
            for tags, variants in lexeme.table.cells.items()
            for form in variants
        ]
        for lexeme in lexemes
    ]


def _numbered(words: list[str]) -> tuple[np.ndarray, list[str]]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(word, len(numbers)) for word in words]), list(numbers)


def _rounded(weights: np.ndarray) -> np.ndarray:
    return np.rint(weights / STEP) * STEP
