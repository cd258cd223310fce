"""From pairs of old and modern spellings to the model that `normalise` searches with."""

import json
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from io import BytesIO
from math import inf

from fstmorph.core.distances import Distances
from fstmorph.core.formats import OLD_SPELLINGS_FILE
from fstmorph.core.spellings import SpellingModel, dumps, load, spelling_key
from fstmorph.core.tiers import LISTED
from fstmorph.learn.spellings.answers import cast_votes, contested, winners
from fstmorph.learn.spellings.antecedents import antecedent_weights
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

WIDTH = 9.0
# A rarer reading of a spelling is mostly a slip, or a correction of more than the spelling.
LEAST_SHARE = 0.25
FOLDS = 4
# Spellings that occur no more often are like those that a new text brings.
RARE = 3
MOST_HELD_OUT = 20_000


def with_spellings(build: Build, sources: Sources) -> Build:
    """The spellings of a base count along with the new ones."""
    pairs = list(sources.spellings)
    if OLD_SPELLINGS_FILE in build.notes:
        earlier = load(BytesIO(build.notes[OLD_SPELLINGS_FILE]), f"The base's {OLD_SPELLINGS_FILE}").pairs
        pairs[:0] = map(tuple, json.loads(zlib.decompress(earlier)))
    first = build.analyser[0]
    lexicon = Transducer(read_layout("the lexicon", first.hfstol, 0)) if first.name == LISTED.name else None
    with step("Learning from the spellings"):
        model = learn_spellings(pairs, lexicon)
    return replace(build, notes={**build.notes, OLD_SPELLINGS_FILE: dumps(model)})


def learn_spellings(text: Sequence[Pair], lexicon: Transducer | None) -> SpellingModel:
    """`text` has a pair for each occurrence, in order."""
    written = Counter(text)
    keys = {(old, modern): (spelling_key(old), spelling_key(modern)) for old, modern in written}
    lower, capitalised, totals = Counter[Pair](), Counter[Pair](), Counter[str]()
    for (old, modern), count in written.items():
        (capitalised if old[:1].isupper() else lower)[keys[old, modern]] += count
        totals[spelling_key(old)] += count
    pairs = lower + capitalised
    uses_lexicon = lexicon is not None and not _is_made_from(lexicon, {modern for _, modern in written})
    weights = _listed(lexicon, totals) if lexicon and uses_lexicon else {}
    votes = cast_votes(lower, capitalised, weights), cast_votes(capitalised, lower, weights)
    answers, rivals = winners(votes[0]), (contested(votes[0]), contested(votes[1]))
    leanings = antecedent_weights([keys[pair] for pair in text], [old[:1].isupper() for old, _ in text], rivals)
    model = SpellingModel(
        alphabet="".join(sorted({letter for _, modern in pairs for letter in modern if letter.isalpha()})),
        uses_lexicon=uses_lexicon,
        width=WIDTH,
        answers=answers,
        capitalised_answers=dict(sorted(winners(votes[1]).items() - answers.items())),
        rivals=rivals[0] if leanings else {},
        capitalised_rivals=rivals[1] if leanings else {},
        antecedent_weights=leanings,
        pairs=zlib.compress(json.dumps(text, ensure_ascii=False).encode()),
    )
    alignments = aligned(pair for pair, count in pairs.items() if count >= LEAST_SHARE * totals[pair[0]])
    rarest = max(RARE, min(totals.values()))
    rare = {pair: capitalised[pair] > lower[pair] for pair in alignments if totals[pair[0]] <= rarest}
    examples = list(_held_out(model, lexicon, alignments, rare))
    return with_weights(with_units(model, alignments), examples, CLUES)


def _listed(lexicon: Transducer, words: Collection[str]) -> dict[str, float]:
    """Those that the lexicon has, with their weights."""
    answers = Lookup((lexicon,)).best_lemmas([word.encode() for word in words])
    return {word: weight for word, (_, weight, _) in zip(words, answers, strict=True) if weight < inf}


def _is_made_from(lexicon: Transducer, words: set[str]) -> bool:
    """Such a lexicon would teach that every word is listed, which is true of no new text."""
    is_small = lexicon.layout.transition_count < 4 * sum(map(len, words)) + 100
    return is_small and len(_listed(lexicon, words)) == len(words)


def _held_out(
    model: SpellingModel, lexicon: Transducer | None, alignments: Mapping[Pair, list[Pair]], rare: Mapping[Pair, bool]
) -> Iterator[Example]:
    """Search each rare spelling, which may have a capital, with units that were learned without it."""
    distances = Distances(alphabet_of(lexicon, model), {})
    for fold in counted(range(min(FOLDS, len(rare))), "Trying held-out spellings"):
        held = list(rare)[fold :: max(FOLDS, len(rare) * FOLDS // MOST_HELD_OUT)]
        olds = {old for old, _ in held}
        trial = with_units(model, {pair: units for pair, units in alignments.items() if pair[0] not in olds})
        matcher, choices = Matcher(trial, lexicon), Choices(trial, distances)
        for (old, modern), word in zip(held, choices.encode([old for old, _ in held]), strict=True):
            candidates = matcher.candidates(choices.table, word, rare[old, modern])
            if modern in candidates:
                yield Example(list(candidates.values()), list(candidates).index(modern))
