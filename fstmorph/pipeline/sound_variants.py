"""Spellings that count as one word because they sound the same: `Theil` and `Teil`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from fstmorph.core.formats import ANALYSER_FILE, GENERATOR_FILE
from fstmorph.core.tiers import GUESSED, LISTED, SOUNDS_LIKE
from fstmorph.runtime.analyser import Analyser


def sound_variants(model: Analyser, counts: Mapping[str, int]) -> dict[str, str]:
    """Each rarer spelling, with the commonest that sounds the same and has the same case."""
    words = sorted(filter(str.isalpha, counts), key=lambda word: (-counts[word], word))
    alike = defaultdict(list)
    pronounced = model.tools.phonetiser.phonetise_words(_standard_spellings(model, words))
    for word, sounds in zip(words, pronounced, strict=True):
        if sounds:
            alike[sounds, word[0].isupper(), word.isupper()].append(word)
    return {
        variant: group[0]
        for spellings in alike.values()
        if len(spellings) > 1
        for group in _same_words(model, spellings)
        for variant in group[1:]
    }


def merged(counts: Counter[str], variants: Mapping[str, str]) -> Counter[str]:
    """Each variant's count goes to its usual spelling."""
    counts = counts.copy()
    for variant, usual in variants.items():
        counts[usual] += counts.pop(variant)
    return counts


def _standard_spellings(model: Analyser, words: list[str]) -> Iterator[str]:
    """A phonetiser learned from modern words has no `u` in `vnd`, but the sounds-like tier has."""
    can_generate = model.tools.cascade(ANALYSER_FILE) and model.tools.cascade(GENERATOR_FILE)
    for word in words:
        best = next(iter(model.analyse(word)), None) if can_generate else None
        cells = model.inflect(best.lemma, best.tags) if best and best.tier == SOUNDS_LIKE.name else []
        # A reading may leave out a feature, and then stands for several cells.
        fewest = min((len(cell.tags) for cell in cells), default=0)
        forms = [cell.text for cell in cells if len(cell.tags) == fewest]
        yield get_close_matches(word, forms, 1, 0)[0] if forms else word


def _same_words(model: Analyser, spellings: list[str]) -> list[list[str]]:
    """Two listed words stay apart (`mehr`, `Meer`), and so do two of different lemmas (`daß`, `das`)."""
    if not model.tools.cascade(ANALYSER_FILE):
        return [spellings]
    readings = {word: [a for a in model.analyse(word) if a.tier != GUESSED.name] for word in spellings}
    lemmas = {word: {analysis.lemma for analysis in found} for word, found in readings.items()}
    listed = {word for word, found in readings.items() if found and found[0].tier == LISTED.name}

    def differ(one: str, other: str) -> bool:
        return {one, other} <= listed or bool(lemmas[one] and lemmas[other] and not lemmas[one] & lemmas[other])

    groups: list[list[str]] = []
    for word in spellings:
        if group := next((group for group in groups if not any(differ(word, other) for other in group)), None):
            group.append(word)
        else:
            groups.append([word])
    return groups
