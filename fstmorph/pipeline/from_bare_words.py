"""A build from pronunciations or spellings alone. It knows no morphology, so each word is its own lemma."""

from collections import Counter
from math import log

from fstmorph.compiler.cascade import analyser_tier
from fstmorph.compiler.child import Child
from fstmorph.compiler.first_letter import with_capitals
from fstmorph.compiler.lexicon import compile_lexicon
from fstmorph.core.tables import Entry
from fstmorph.core.tiers import LISTED
from fstmorph.language import Grammar
from fstmorph.pipeline.folder import Build
from fstmorph.pipeline.user_sources import Sources


def compile_bare_words(sources: Sources) -> Build:
    counts = Counter({word for word, _ in sources.pronunciations})
    counts.update(modern for _, modern in sources.spellings)
    total = counts.total()
    entries = (Entry(word, word, (), round(2 * log(total / count)) / 2) for word, count in counts.items())
    lexicon = with_capitals(compile_lexicon(entries), Grammar().capital_cost)
    return Build([Child(analyser_tier, LISTED, lexicon).result()], [], sources.records, {})
