"""Pronounces words: by the weights of a build that has them, and otherwise by its transducer."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, partial
from math import exp, isfinite, log
from typing import TYPE_CHECKING, NamedTuple

from fstmorph.core.formats import PHONETISER_FILE, WEIGHTS_FILE
from fstmorph.core.sound_search import Pronouncer
from fstmorph.core.sound_weights import read_weights
from fstmorph.errors import ModelError
from fstmorph.runtime.batch import normalised
from fstmorph.runtime.halves import LEAST_WORDS, Halves, in_two_threads
from fstmorph.runtime.lookup import Lookup

if TYPE_CHECKING:
    from fstmorph.runtime.tools import Tools

# Two models have each had their say, so the raw weights are too sure of themselves.
TEMPERATURE = 1.7


class Pronunciation(NamedTuple):
    """The weight is a negative log probability."""

    phones: tuple[str, ...]
    weight: float


class Phonetiser:
    """For one thread."""

    def __init__(self, tools: "Tools") -> None:
        self._weighted = self._halves = None
        try:
            if weights := tools.parsed(WEIGHTS_FILE, read_weights):
                self._weights, self._weighted = weights, Pronouncer(weights)
                return
        except (ValueError, TypeError, OverflowError, RecursionError):
            path = tools.path / WEIGHTS_FILE
            raise ModelError(f"{path} is cut short or damaged. Build it or copy it again.") from None
        if cascade := tools.cascade(PHONETISER_FILE):
            self._halves = Halves(Lookup(cascade))
        elif tools.folder:
            raise ModelError(f"{tools.folder} has no phonetiser. Build with --pronunciations or --sound-rules.")
        else:
            raise ModelError(f"{tools.path} is no phonetiser. Give the build's folder, or its {PHONETISER_FILE}.")

    def phonetise_words(self, words: Iterable[str]) -> list[str]:
        """For each word the phones of its likeliest pronunciation, with a space between."""
        if self._halves:
            found = self._halves.best_lemmas([word.encode("utf-8", "surrogatepass") for word in words])
            return [phones.decode() if isfinite(weight) else "" for phones, weight, _ in found]
        assert self._weighted
        composed = [word if word.isascii() else normalised(word) for word in words]
        if len(composed) < LEAST_WORDS:
            return self._weighted.best(composed)
        middle = len(composed) // 2
        first, second = in_two_threads(
            partial(self._weighted.best, composed[:middle]), partial(self._spare.best, composed[middle:])
        )
        return first + second

    def pronunciations(self, word: str, most: int) -> list[Pronunciation]:
        """Best first. The dictionary's own come before any guess, and weigh nothing."""
        if self._halves:
            found = [(reading.lemma, reading.weight) for reading in self._halves.lookup.analyse(word)]
        else:
            assert self._weighted
            runs = self._weighted.runs(normalised(word))
            found = _joined([_options(self._weighted, run)[:most] for run in runs], most)
        return [Pronunciation(tuple(phones.split()), weight) for phones, weight in found[: max(most, 0)]]

    @cached_property
    def _spare(self) -> Pronouncer:
        return Pronouncer(self._weights)


def _joined(runs: list[list[tuple[str, float]]], most: int) -> list[tuple[str, float]]:
    """The lightest ways to take one option of each run. They are joined by halves, so no phone is copied often."""
    if len(runs) < 2:
        return runs[0] if runs else [("", 0.0)]
    starts, ends = _joined(runs[: len(runs) // 2], most), _joined(runs[len(runs) // 2 :], most)
    pairs = [(start, end) for rank, start in enumerate(starts, 1) for end in ends[: most // rank]]
    pairs.sort(key=lambda pair: pair[0][1] + pair[1][1])
    return [(f"{start} {end}", before + weight) for (start, before), (end, weight) in pairs[:most]]


def _options(pronouncer: Pronouncer, run: str) -> list[tuple[str, float]]:
    odds: dict[str, float] = defaultdict(float)
    for phones, weight in pronouncer.guesses(run):
        odds[phones] += exp(-weight / TEMPERATURE)
    total = sum(odds.values())
    weights = {phones: log(total / odds[phones]) for phones in sorted(odds, key=odds.__getitem__, reverse=True)}
    # The quick search may choose the other of two close rivals, and its choice must come first here too.
    listed = pronouncer.listing(run)
    first = dict.fromkeys(listed, 0.0) if listed else dict.fromkeys(pronouncer.best([run]), min(weights.values()))
    return [*first.items(), *[option for option in weights.items() if option[0] not in first]]
