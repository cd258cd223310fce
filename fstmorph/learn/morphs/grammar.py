"""The morph grammar for unseen words, read off the segmented ones. Costs are negative log probabilities.

A word is a head (its prefixes), stems with links between them, and a tail (its suffixes): `ab ge`, `bau`, `t`. Each
run of affixes counts as one item with one way to cut it, which keeps the number of parses small. Items are written as
they are output, with a space at each cut.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import log

from fstmorph.learn.morphs.model import JOINERS, PREFIX, STEM, SUFFIX, Morph, MorphModel

CUT = " "
# As shares of the words.
RAREST_RUN, RAREST_LINK, RAREST_STEM, RAREST_PART = 0.0001, 0.001, 0.000005, 0.0001
SHORTEST_PART = 3
# The transducer has a path for each context and each of their letters.
LONGEST_CONTEXT, MOST_CONTEXTS, MOST_CONTEXT_LETTERS = 7, 3000, 150


@dataclass(frozen=True)
class MorphGrammar:
    """`parts` are the stems that compounds may have. A new stem costs `new_stem`, and each of its `letters`.

    After a new stem, the longest of the `contexts` that ends the word decides the cuts. The end of a context is a
    context too, down to the empty one.
    """

    heads: dict[str, float]
    stems: dict[str, float]
    parts: dict[str, float]
    links: dict[str, float]
    tails: dict[str, float]
    new_stem: float
    letters: dict[str, float]
    contexts: dict[str, float]


def morph_grammar(model: MorphModel) -> MorphGrammar:
    heads, stems, links, tails = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    spelled = []
    for word, morphs in model.words.items():
        texts = [morph.text for morph in morphs]
        places = [place for place, morph in enumerate(morphs) if morph.category == STEM]
        if word != word.lower() or not set(JOINERS).isdisjoint(word) or not places:
            continue
        heads[CUT.join([*texts[: places[0]], ""])] += 1
        tails[CUT.join(["", *texts[places[-1] + 1 :]])] += 1
        for place, following in zip(places, [*places[1:], 0], strict=True):
            stems[texts[place]] += 1
            if following:
                links[CUT.join(["", *texts[place + 1 : following], ""])] += 1
        spelled.append(CUT.join(texts))

    kinds = model.counts()

    def is_affix(stem: str) -> bool:
        return kinds[Morph(stem, PREFIX)] + kinds[Morph(stem, SUFFIX)] > stems[stem]

    words, uses = len(spelled) + 1, stems.total() + 1
    letters = Counter("".join(stems))
    letter_costs = _costs(letters, letters.total() + len(stems), 0)
    tail_costs = {"": log(words)} | _costs(tails, words + links.total(), RAREST_RUN * words)
    stem_costs = {
        stem: -log((count - 0.5) / uses)
        for stem, count in stems.items()
        if count > RAREST_STEM * words and not is_affix(stem)
    }
    return MorphGrammar(
        heads={"": log(words)} | _costs(heads, words, RAREST_RUN * words),
        stems=stem_costs,
        parts={
            stem: cost
            for stem, cost in stem_costs.items()
            if len(stem) >= SHORTEST_PART and stems[stem] > max(1, RAREST_PART * words)
        },
        links=_costs(links, words + links.total(), RAREST_LINK * words),
        tails=tail_costs,
        new_stem=-log((len(stems) + 1) / 2 / uses),
        letters=letter_costs,
        contexts=dict(_weighed(_contexts(spelled), tail_costs, letter_costs)),
    )


def _costs(counts: Counter[str], total: int, fewest: float) -> dict[str, float]:
    """Of those that are spelled alike, the commonest stands for all."""
    usual: dict[str, str] = {}
    sums: Counter[str] = Counter()
    for item, count in counts.most_common():
        sums[usual.setdefault(item.replace(CUT, ""), item)] += count
    return {item: -log(count / total) for item, count in sums.items() if count > fewest}


def _contexts(spelled: Iterable[str]) -> list[str]:
    """Common word endings, cut where most of their words are. One that tells no more than a shorter one is dropped."""
    totals: defaultdict[str, int] = defaultdict(int)
    commonest: dict[str, tuple[int, str]] = {}
    ends: dict[str, int] = Counter(_last_letters(word, LONGEST_CONTEXT) for word in spelled)
    for length in range(LONGEST_CONTEXT, 0, -1):
        shorter: defaultdict[str, int] = defaultdict(int)
        for end, count in ends.items():
            if len(letters := end.replace(CUT, "")) == length:
                totals[letters] += count
                if letters not in commonest or count > commonest[letters][0]:
                    commonest[letters] = count, end
                end = end.removeprefix(CUT)[1:]
            shorter[end] += count
        ends = shorter
    ranked = sorted(totals, key=lambda end: (-totals[end], len(end)))
    usual = set(list(dict.fromkeys("".join(ranked)))[:MOST_CONTEXT_LETTERS])
    ranked = list(filter(usual.issuperset, ranked))[:MOST_CONTEXTS]
    best = {"": ""} | {end: commonest[end][1] for end in ranked if totals[end] > 2}
    telling = [end for end in best if end and best[end] != end[0] + best[end[1:]]]
    return sorted({""} | {best[end[start:]] for end in telling for start in range(len(end))})


def _last_letters(spelled: str, count: int) -> str:
    """With the cuts among them, and any just before."""
    start = len(spelled)
    while count and start:
        start -= 1 + (start > 1 and spelled[start - 2] == CUT)
        count -= 1
    return spelled[start:]


def _weighed(contexts: list[str], tails: dict[str, float], letters: dict[str, float]) -> Iterator[tuple[str, float]]:
    """A context costs what its tail does, and the letters of the stem before that."""
    rarest = max(letters.values(), default=0)
    for context in contexts:
        start = next(start for start in range(len(context) + 1) if context[start:] in tails)
        yield context, tails[context[start:]] + sum(letters.get(c, rarest) for c in context[:start] if c != CUT)
