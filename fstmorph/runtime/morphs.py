"""Cuts a word into morphs by its analysis: `abgebaut`, a participle of `abbauen`, is `ab ge bau t`.

The lemma's stem is cut first, at the seams of a compound and wherever an affix leaves another listed word. Those cuts
are then carried over to the word by alignment, and what the word has besides its stem is inflection.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from fstmorph.core.align import changes
from fstmorph.core.analysis import Analysis
from fstmorph.core.letters import folded
from fstmorph.core.limits import MAX_WORD_LENGTH
from fstmorph.core.tiers import GUESSED, LISTED
from fstmorph.runtime.lookup import Lookup

# A bit for each offset at which a word is cut.
Cuts = int

SHORTEST_ROOT = 3
# Short affixes and roots turn up by chance, as in `Butt-er` and `Ab-end`, so there the base must not be far rarer.
LONGEST_DOUBTFUL_AFFIX = 2
RARITY_MARGIN = 3.0
PARTICIPLE = "V.PTCP"
# In readings: what the lookups for one word may cost in all. Only cycles or freak ambiguity come near it.
ALLOWANCE = 10_000
LOOKUP_COST = 50
_NO_CUTS = 0


class Morphs:
    """For one thread. `settings` are those of the manifest: see `[morphs]` in docs/languages.md."""

    def __init__(self, lookup: Lookup, settings: Mapping[str, Any]) -> None:
        morphs, particles = settings.get("morphs", {}), settings.get("particles", {})
        self._allowance = ALLOWANCE
        # A word is often its own lemma.
        self._readings = lru_cache(1)(lookup.analyse)
        self._analyse_listed = Lookup(lookup.tiers[:1]).analyse
        self._citation = {pos: _longest_first(ends) for pos, ends in morphs.get("citation", {}).items()}
        self._endings = {
            pos: {ending.replace(" ", ""): _cuts_at_spaces(ending) for ending in endings}
            for pos, endings in morphs.get("endings", {}).items()
        }
        self._infixes = morphs.get("infixes", {})
        self._prefixes = {pos: set(prefixes) for pos, prefixes in morphs.get("prefixes", {}).items()}
        verbal = self._prefixes.setdefault(particles.get("pos", "V"), set())
        verbal.update(particles.get("words", ()), particles.get("bound", ()))
        self._suffixes = {
            pos: [(suffix, base) for base, suffixes in bases.items() for suffix in suffixes]
            for pos, bases in morphs.get("suffixes", {}).items()
        }
        self._alternations = morphs.get("alternations", {})
        self._dropped = morphs.get("dropped", ())
        self._stem = lru_cache(1 << 17)(self._find_stem)
        self._part = lru_cache(1 << 17)(self._find_part)
        self._listed = lru_cache(1 << 17)(self._find_listed)

    def proposals(self, word: str) -> Iterator[list[int]]:
        """The cuts by each reading, best first, and then only those around each one's stem."""
        readings = [found for found in self._readings(word) if len(found.lemma) <= MAX_WORD_LENGTH]
        self._allowance = ALLOWANCE
        with suppress(RecursionError):
            for reading in readings:
                yield _offsets(self._cuts(word, reading))
        for reading in readings:
            yield _offsets(self._inflected(folded(word), *self._bare(reading), _pos(reading)))

    def _cuts(self, word: str, analysis: Analysis) -> Cuts:
        pos = _pos(analysis)
        stem, cuts = self._stem(analysis.lemma, pos) if analysis.tier != GUESSED.name else self._bare(analysis)
        cuts = self._inflected(folded(word), stem, cuts, pos)
        if "-" in word:
            hyphens = sum([1 << place for place, letter in enumerate(word) if letter == "-"])
            cuts |= _inside(word, hyphens | hyphens << 1)
        return cuts

    def _analyse(self, word: str) -> list[Analysis]:
        """In someone else's transducer, the lemma of every part may be another compound."""
        readings = self._readings(word)
        self._allowance -= LOOKUP_COST + len(readings)
        if self._allowance < 0:
            raise RecursionError
        return readings

    def _bare(self, analysis: Analysis) -> tuple[str, Cuts]:
        return self._without_citation(analysis.lemma, _pos(analysis)), _NO_CUTS

    def _without_citation(self, lemma: str, pos: str) -> str:
        lemma = folded(lemma)
        for ending in self._citation.get(pos, ()):
            if lemma.endswith(ending) and len(lemma) > len(ending) + 1:
                return lemma.removesuffix(ending)
        return lemma

    def _inflected(self, word: str, stem: str, cuts: Cuts, pos: str) -> Cuts:
        # None only where no part of speech has a list.
        endings = self._endings.get(pos, {}) if self._endings else None
        if word == stem:
            return cuts
        if word.startswith(stem) and (endings is None or word[len(stem) :] in endings):
            start, end, found = 0, len(stem), cuts
        elif endings is None:
            start, end = _shared_span(stem, word)
            found = _carried(stem, cuts, word[start:end]) << start
        else:
            ends = [end for end in range(len(word), 1, -1) if end == len(word) or word[end:] in endings] or [len(word)]
            splits = [(end, *infix) for end in ends for infix in self._infix_places(word[:end], pos)]
            if len(splits) > 1:
                splits.sort(key=lambda split: _distance(stem, word[: split[1]] + word[split[2] : split[0]]))
            end, start, after = splits[0]
            carried = _carried(stem, cuts, word[:start] + word[after:end])
            found = carried % (1 << start) | (carried >> start | 1) << after
        inside_ending = endings.get(word[end:], _NO_CUTS) if endings else _NO_CUTS
        return _inside(word, 1 << start | found | (1 | inside_ending) << end)

    def _infix_places(self, word: str, pos: str) -> Iterator[tuple[int, int]]:
        yield 0, 0
        for infix in self._infixes.get(pos, ()):
            start = word.find(infix)
            while 0 <= start < len(word) - len(infix) - 1:
                yield start, start + len(infix)
                start = word.find(infix, start + 1)

    def _find_stem(self, lemma: str, pos: str) -> tuple[str, Cuts]:
        stem = self._without_citation(lemma, pos)
        readings = self._analyse(lemma)
        own = participle = None
        for found in reversed(readings):
            if found.lemma == lemma and _pos(found) == pos:
                own = found
            if found.tags[:1] == (PARTICIPLE,):
                participle = found
        if own and own.parts:
            cuts = self._compound(own)
        elif participle and len(participle.lemma) > SHORTEST_ROOT and pos != _pos(participle) and participle != own:
            cuts = self._cuts(lemma, participle)
        else:
            cuts = self._derived(lemma, stem, pos, own.weight if own and own.tier == LISTED.name else float("inf"))
        return stem, _inside(stem, cuts)

    def _compound(self, compound: Analysis) -> Cuts:
        cuts = _NO_CUTS
        for part in compound.parts:
            cuts |= 1 << part.start | 1 << part.end
            wanted = (_pos(compound),) if part == compound.parts[-1] else ()
            if len(part.text) < len(compound.lemma):
                cuts |= self._part(part.text, wanted) << part.start
        return cuts

    def _find_part(self, text: str, wanted: tuple[str, ...]) -> Cuts:
        for found in self._analyse(text.capitalize()):
            if found.tier != GUESSED.name and (not wanted or _pos(found) in wanted):
                return self._cuts(text, found)
        return _NO_CUTS

    def _derived(self, lemma: str, stem: str, pos: str, weight: float) -> Cuts:
        """By the affix that leaves the commonest word."""
        ways = []
        for suffix, base_pos in self._suffixes.get(pos, ()):
            if stem.endswith(suffix) and len(rest := stem[: -len(suffix)]) >= SHORTEST_ROOT:
                ways += [(base.weight - len(suffix), suffix, base, 0, rest) for base in self._bases(rest, base_pos)]
        lower = folded(lemma)
        for length in range(1, len(stem) - SHORTEST_ROOT + 1):
            if stem[:length] in self._prefixes.get(pos, ()) and (base := self._listed(lower[length:], pos)):
                ways.append((base.weight - length, stem[:length], base, length, stem[length:]))
        for _, affix, base, start, rest in sorted(ways):
            is_root_short = len(base.lemma) == SHORTEST_ROOT
            is_doubtful = is_root_short or len(affix) <= LONGEST_DOUBTFUL_AFFIX
            is_likely = not is_doubtful or base.weight <= weight + (0 if is_root_short else RARITY_MARGIN)
            if is_likely and len(self._without_citation(base.lemma, _pos(base))) < len(stem):
                inner = _carried(*self._stem(base.lemma, _pos(base)), rest)
                return (1 | inner | 1 << len(rest)) << start
        return _NO_CUTS

    def _bases(self, rest: str, pos: str) -> Iterator[Analysis]:
        """The listed words that may look like this before a suffix: `Blume` for `blüm`."""
        plain = (usual.join(rest.rsplit(changed, 1)) for changed, usual in self._alternations.items())
        for root in dict.fromkeys([rest, *plain]):
            for ending in self._citation.get(pos) or ("", *self._dropped):
                if base := self._listed(root + ending, pos):
                    yield base

    def _find_listed(self, lemma: str, pos: str) -> Analysis | None:
        readings = self._analyse_listed(lemma.capitalize())
        return next((found for found in readings if _pos(found) == pos and folded(found.lemma) == lemma), None)


def _pos(analysis: Analysis) -> str:
    return analysis.tags[0].partition(".")[0] if analysis.tags else ""


def _longest_first(endings: list[str]) -> list[str]:
    return sorted(endings, key=len, reverse=True)


def _cuts_at_spaces(ending: str) -> Cuts:
    return sum({1 << len(ending[:place].replace(" ", "")) for place, letter in enumerate(ending) if letter == " "})


def _inside(word: str, cuts: Cuts) -> Cuts:
    return cuts % (1 << len(word)) & ~1


def _offsets(cuts: Cuts) -> list[int]:
    offsets = []
    while cuts:
        offsets.append((cuts & -cuts).bit_length() - 1)
        cuts &= cuts - 1
    return offsets


def _distance(stem: str, text: str) -> int:
    """Edits count most, then each stretch of them, and last the letters that they touch."""
    sizes = [(end - start, until - since) for start, end, since, until in changes(stem, text)]
    return sum([20 * max(size) + 10 + sum(size) for size in sizes])


def _carried(stem: str, cuts: Cuts, text: str) -> Cuts:
    """The stem's cuts as places in another spelling of it. A cut inside a change is lost."""
    if not cuts or stem == text:
        return cuts
    carried = _NO_CUTS
    for start, end, _, target_end in reversed(changes(stem, text)):
        carried |= cuts >> end << target_end
        cuts %= 1 << min(start + 1, end)
    return carried | cuts


def _shared_span(lemma: str, word: str) -> tuple[int, int]:
    """With no lists of affixes, the stem is what the word has in common with its lemma, if that is enough."""
    found = changes(lemma, word)
    if 2 * sum(change.end - change.start for change in found) > len(lemma):
        return 0, len(word)
    start = found[0].target_end if found and found[0].start == found[0].end == 0 else 0
    end = found[-1].target_start if found and found[-1].end == len(lemma) else len(word)
    return start, end
