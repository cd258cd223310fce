"""From a pronouncing dictionary to the phonetiser's files: the weights, the transducer, and its rules as text."""

import gc
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fstmorph.compiler.cascade import role_tier
from fstmorph.compiler.child import Child
from fstmorph.compiler.phonetiser import phonetiser_transducer, plain_transducer
from fstmorph.compiler.reduce import merge_equal_states
from fstmorph.core.formats import PHONETISER_FILE, WEIGHTS_FILE
from fstmorph.core.fst import Fst
from fstmorph.core.sound_weights import RULES_FILE
from fstmorph.core.tiers import LISTED
from fstmorph.language import Language
from fstmorph.learn.sounds.rules import described, learn_coarse_rules, learn_rules
from fstmorph.learn.sounds.spelled import Entry, Inventory, align
from fstmorph.learn.sounds.weights import learn_weights
from fstmorph.pipeline.folder import Build
from fstmorph.pipeline.sources import fetch
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import step
from fstmorph.readers.ipa import phones_of
from fstmorph.readers.material import has_transcriptions, read_material, read_transcriptions

PHONETISER_FILES = PHONETISER_FILE, WEIGHTS_FILE, RULES_FILE
# A language learns from so many of its commonest words, and so many others at random.
COMMON_WORDS, OTHER_WORDS = 20_000, 20_000
# Where a word is this common, its capital mostly starts a sentence, and is no sign of a rare noun such as `Die`.
FUNCTION_WORD_FREQUENCY = 1e-3
COARSE_WORDS = 10_000


class Budget(NamedTuple):
    """The table's bytes for each row of the dictionary, what a rule must mend, and how many of the first rows the
    transducer must get right."""

    row_bytes: int = 512
    rule_cost: float = 0.9
    exact_rows: int | None = None


FULL = Budget()
COMPACT = Budget(row_bytes=170, rule_cost=1.3, exact_rows=15_000)
# A small dictionary shares fewer contexts between its words.
LEAST_TABLE_BYTES = 4 << 20


def with_phonetiser(build: Build, sources: Sources) -> Build:
    files = Child(phonetiser_files, sources.pronunciations).result()
    return replace(build, notes=build.notes | files)


def language_phonetiser(language: Language) -> dict[str, bytes]:
    """No files if no source has pronunciations. Run it in a Child."""
    pronunciations = language_pronunciations(language)
    return phonetiser_files(pronunciations, COMPACT) if pronunciations else {}


def language_pronunciations(language: Language) -> list[Entry]:
    """The commonest words come first."""
    transcriptions: dict[str, str] = {}
    for source in reversed(language.sources):
        if has_transcriptions(source.reader):
            transcriptions |= read_transcriptions(source.reader, fetch(source, language.folder))
    words = list(transcriptions)
    random.Random(0).shuffle(words)
    if counted := [source for source in language.sources if source.reader == "wordfreq" and words]:
        frequencies = read_material("wordfreq", fetch(counted[0], language.folder), language.code).frequencies
        common = sorted(words, key=lambda word: -frequencies.get(word.casefold(), 0))[:COMMON_WORDS]
        function_words = {word for word in common if frequencies.get(word, 0) >= FUNCTION_WORD_FREQUENCY}
        words = [word for word in dict.fromkeys(common + words) if word.islower() or word.lower() not in function_words]
    return [
        (word, phones)
        for word in words[: COMMON_WORDS + OTHER_WORDS]
        for variant in transcriptions[word].split("|")
        if (phones := phones_of(variant))
    ]


def phonetiser_files(pronunciations: Sequence[Entry], budget: Budget = FULL) -> dict[str, bytes]:
    """Run it in a Child."""
    # Millions of small objects are made, with no cycles.
    gc.disable()
    with step("Learning the sounds of letters"):
        aligned = align(pronunciations)
        inventory = Inventory(aligned)
        weights = learn_weights(aligned, inventory, max(budget.row_bytes * len(aligned), LEAST_TABLE_BYTES))
    with step("Learning letter-to-sound rules"):
        rules = learn_rules(aligned, inventory, weights, budget.rule_cost, budget.exact_rows)
    with step("Compiling the phonetiser"):
        transducer = role_tier("phonetiser", LISTED, phonetiser_transducer(rules)).hfstol
    return {PHONETISER_FILE: transducer, WEIGHTS_FILE: weights.dumps(), RULES_FILE: described(rules, aligned).encode()}


def coarse_rules(pronunciations: Sequence[Entry]) -> Fst:
    """A small transducer with one path for each word in lower case, and a symbol for each phone."""
    sample = pronunciations[:: len(pronunciations) // COARSE_WORDS + 1]
    return merge_equal_states(plain_transducer(learn_coarse_rules(align(sample))))
