"""Counts the lemmas or the words of running text."""

from collections import Counter, defaultdict
from operator import attrgetter

from fstmorph.runtime.analyser import Analyser


def count_text(model: Analyser, text: bytes, lemmas: bool = True) -> Counter[str]:
    return count_tokens(model, Counter(text.split()), lemmas)


def count_tokens(model: Analyser, stretch_counts: Counter[bytes], lemmas: bool) -> Counter[str]:
    """Each distinct stretch between spaces is tokenised once, together with all that are as frequent."""
    by_count: defaultdict[int, list[bytes]] = defaultdict(list)
    for stretch, count in stretch_counts.items():
        by_count[count].append(stretch)
    counts: Counter[str] = Counter()
    for count, stretches in by_count.items():
        tokens = model.tools.stemmer.tokens(b" ".join(stretches))
        found = Counter(map(attrgetter("lemma" if lemmas else "word"), tokens))
        counts.update({word: count * times for word, times in found.items()})
    return counts
