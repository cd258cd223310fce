"""From pairs of old and modern spellings to the model that `normalise` searches with."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import exp

from fstmorph.core.distances import Distances
from fstmorph.core.formats import OLD_SPELLINGS_FILE
from fstmorph.core.spellings import SpellingModel, dumps, folded, loads
from fstmorph.core.tiers import LISTED
from fstmorph.learn.spellings.ranking import Example, with_weights
from fstmorph.learn.spellings.units import Pair, aligned, with_units
from fstmorph.pipeline.folder import Build
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import counted, step
from fstmorph.runtime.hfstol import read_layout
from fstmorph.runtime.lookup import Lookup
from fstmorph.runtime.spellings.choices import Choices, alphabet_of
from fstmorph.runtime.spellings.matcher import CLUES, Matcher
from fstmorph.runtime.transducer import Transducer

FOLDS = 4
MOST_HELD_OUT = 20_000
WIDTH = 9.0
# The share of modern text that is expected among the old.
MODERN_SHARE = 0.03
RAREST = 1


def with_spellings(build: Build, sources: Sources) -> Build:
    """The spellings of a base count along with the new ones."""
    pairs = Counter(sources.spellings)
    if OLD_SPELLINGS_FILE in build.notes:
        earlier = loads(build.notes[OLD_SPELLINGS_FILE], f"The base's {OLD_SPELLINGS_FILE}").pairs
        pairs.update({(old, modern): count for old, modern, count in json.loads(zlib.decompress(earlier))})
    first = build.analyser[0]
    lexicon = Transducer(read_layout("the lexicon", first.hfstol, 0)) if first.name == LISTED.name else None
    with step("Learning from the spellings"):
        model = learn_spellings(pairs, lexicon)
    return replace(build, notes={**build.notes, OLD_SPELLINGS_FILE: dumps(model)})


def learn_spellings(written: Mapping[Pair, int], lexicon: Transducer | None) -> SpellingModel:
    pairs = Counter[Pair]()
    for (old, modern), count in written.items():
        pairs[folded(old), folded(modern)] += count
    uses_lexicon = lexicon is not None and not _lists_all(lexicon, {modern for _, modern in written})
    model = SpellingModel(
        alphabet="".join(sorted({letter for _, modern in pairs for letter in modern if letter.isalpha()})),
        uses_lexicon=uses_lexicon,
        width=WIDTH,
        answers=_commonest(pairs, lexicon if uses_lexicon else None),
        pairs=zlib.compress(json.dumps([(*pair, count) for pair, count in written.items()]).encode()),
    )
    alignments = aligned(pairs)
    capitalised = {folded(old) for old, _ in written if old[:1].isupper()}
    examples = list(_held_out(model, lexicon, pairs, alignments, capitalised))
    return with_weights(with_units(model, alignments), examples, CLUES)


def _lists_all(lexicon: Transducer, words: set[str]) -> bool:
    """A lexicon that was made from the spellings would teach that every word is listed, and no new text is so."""
    answers = Lookup((lexicon,)).best_lemmas([word.encode() for word in words])
    return all(tier == 0 for _, _, tier in answers) and lexicon.layout.transition_count < 4 * sum(map(len, words)) + 100


def _commonest(pairs: Counter[Pair], lexicon: Transducer | None) -> dict[str, str]:
    """A common modern word needs more evidence to be changed. In a tie it stays, or becomes the commoner word."""
    votes, totals = dict[Pair, float](pairs), Counter[str]()
    for (_, modern), count in pairs.items():
        totals[modern] += count
    if lexicon:
        olds, size = list({old: None for old, _ in pairs}), MODERN_SHARE * pairs.total()
        for old, (_, weight, tier) in zip(
            olds, Lookup((lexicon,)).best_lemmas([old.encode() for old in olds]), strict=True
        ):
            if not tier:
                votes[old, old] = pairs[old, old] + size * exp(-weight)
    return dict(sorted(votes, key=lambda pair: (votes[pair], pair[0] == pair[1], totals[pair[1]])))


def _held_out(
    model: SpellingModel,
    lexicon: Transducer | None,
    pairs: Counter[Pair],
    alignments: Mapping[Pair, list[Pair]],
    capitalised: set[str],
) -> Iterator[Example]:
    """The rarest spellings are most like those of a new text. Each is searched with units from the others."""
    totals = Counter[str]()
    for (old, _), count in pairs.items():
        totals[old] += count
    least = min(totals.values())
    rare = [pair for pair in alignments if totals[pair[0]] <= max(least, RAREST)]
    distances = Distances(alphabet_of(lexicon, model), {})
    for fold in counted(range(min(FOLDS, len(rare))), "Trying held-out spellings"):
        held = rare[fold :: max(FOLDS, len(rare) * FOLDS // MOST_HELD_OUT)]
        olds = {old for old, _ in held}
        trial = with_units(model, {pair: units for pair, units in alignments.items() if pair[0] not in olds})
        matcher, choices = Matcher(trial, lexicon), Choices(trial, distances)
        for (old, modern), word in zip(held, choices.encode([old for old, _ in held]), strict=True):
            candidates = matcher.candidates(choices.table, word, old in capitalised)
            if modern in candidates:
                yield Example(list(candidates.values()), list(candidates).index(modern))
