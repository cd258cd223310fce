"""Weights from word frequencies.

A frequency list counts `waren` once for the verb `sein` and the noun `Ware`. Each lexeme claims what its other
forms lead one to expect (`war` and `wäre`; `Ware`), and the count is shared in proportion to the claims. The
shares change the expectations, so this is repeated, as in EM. A form is no evidence for itself: otherwise the noun
`Ist`, which has hardly any other, would explain `ist` best.

A reading weighs its lexeme's weight plus its cell's, which all tables share, so that their endings can share states
in the automaton. A form departs from that only where its lemmas would be ranked wrongly.
"""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fstmorph.core.tables import Entry
from fstmorph.core.tags import Tags
from fstmorph.language import Weights
from fstmorph.learn.inventory import Frequency, Lexeme
from fstmorph.learn.ranking import STEP, Ranking, numbered

HEAVIEST = 59.0

_ROUNDS = 12
_TINY = 1e-300
_VARIANT_COST = 1.0
# A lexeme that was never seen, as a part of the rarest word that was.
_UNSEEN = 0.1
# A form may be this many times as frequent as its lexemes expect before the excess needs explaining.
_SLACK = 3.0
# How firmly a lexeme's other forms limit the excess that it can take.
_STIFFNESS = 2.0
# A lexeme's frequency is a mean of this power of what each form suggests, which keeps one odd form from deciding.
_ROOT = 0.33
# Keeps a lexeme whose other forms are all rare cells from drawing a large claim out of one stray count.
_DOUBT = 0.05
# Cell probabilities are learnt from the lexemes that are this many times as frequent as the rarest word.
_WELL_ATTESTED = 100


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
    lemmas = [lexemes[owner].table.lemma for owner in readings.use_lexeme.tolist()]
    is_variant = np.array([rank > 0 for _, rank in readings.slots])[readings.slot]
    weights = Ranking(readings.forms, lemmas, counts, preferred).adjusted(weights, readings.use, is_variant)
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
        self._word, words = numbered([form.casefold() for form in readings.forms])
        self.seen = np.array([frequency.folded.get(word, 0.0) for word in words])[self._word]
        # With no frequencies at all, the lexemes share the whole probability alike.
        self.rarest = min(frequency.folded.values(), default=1 / (len(lexemes) * _UNSEEN))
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
        """The lexeme's frequency as its other forms show it."""
        say = np.sqrt(expected) * self._speaks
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


def _entries(lexemes: list[Lexeme], steps: list[int]) -> list[list[Entry]]:
    """In the order of `_flatten`."""
    weights = [step * STEP for step in range(int(HEAVIEST / STEP) + 1)]
    next_step = iter(steps).__next__
    return [
        [
            Entry(lexeme.table.lemma, form, tags, weights[next_step()])
            for tags, variants in lexeme.table.cells.items()
            for form in variants
        ]
        for lexeme in lexemes
    ]


def _rounded(weights: np.ndarray) -> np.ndarray:
    return np.rint(weights / STEP) * STEP
