"""From a pronouncing dictionary to the phonetiser's files: the weights, the transducer, and its rules as text."""

import gc
import random
from collections.abc import Sequence
from dataclasses import replace

from fstmorph.compiler.cascade import role_tier
from fstmorph.compiler.child import Child
from fstmorph.compiler.phonetiser import phonetiser_transducer, plain_transducer
from fstmorph.compiler.reduce import merge_equal_states
from fstmorph.core.formats import PHONETISER_FILE
from fstmorph.core.fst import Fst
from fstmorph.core.tiers import LISTED
from fstmorph.language import Language
from fstmorph.learn.sounds.rules import described, learn_coarse_rules, learn_rules
from fstmorph.learn.sounds.spelled import Entry, Inventory, align
from fstmorph.learn.sounds.weights import MAX_TABLE_BYTES, learn_weights
from fstmorph.pipeline.folder import Build
from fstmorph.pipeline.sources import fetch
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import step
from fstmorph.readers.ipa import phones_of
from fstmorph.readers.material import has_transcriptions, read_material, read_transcriptions
from fstmorph.runtime.sound_weights import RULES_FILE, WEIGHTS_FILE

PHONETISER_FILES = PHONETISER_FILE, WEIGHTS_FILE, RULES_FILE
# A language learns from so many of its commonest words, and so many others at random.
COMMON_WORDS, OTHER_WORDS = 30_000, 20_000
LANGUAGE_TABLE_BYTES = 10 << 20
COARSE_WORDS = 10_000


def with_phonetiser(build: Build, sources: Sources) -> Build:
    files = Child(phonetiser_files, sources.pronunciations).result()
    return replace(build, notes=build.notes | files)


def language_phonetiser(language: Language) -> dict[str, bytes]:
    """No files if no source has pronunciations. Run it in a Child."""
    pronunciations = language_pronunciations(language)
    return phonetiser_files(pronunciations, LANGUAGE_TABLE_BYTES) if pronunciations else {}


def language_pronunciations(language: Language) -> list[Entry]:
    transcriptions: dict[str, str] = {}
    for source in reversed(language.sources):
        if has_transcriptions(source.reader):
            transcriptions |= read_transcriptions(source.reader, fetch(source, language.folder))
    words = list(transcriptions)
    if len(words) > COMMON_WORDS + OTHER_WORDS:
        random.Random(0).shuffle(words)
        for source in language.sources:
            if source.reader == "wordfreq":
                frequencies = read_material(source.reader, fetch(source, language.folder), language.code).frequencies
                common = sorted(words, key=lambda word: -frequencies.get(word.casefold(), 0))[:COMMON_WORDS]
                words = list(dict.fromkeys(common + words))
    return [
        (word, phones)
        for word in words[: COMMON_WORDS + OTHER_WORDS]
        for variant in transcriptions[word].split("|")
        if (phones := phones_of(variant))
    ]


def phonetiser_files(pronunciations: Sequence[Entry], table_bytes: int = MAX_TABLE_BYTES) -> dict[str, bytes]:
    """Run it in a Child."""
    # Millions of small objects are made, with no cycles.
    gc.disable()
    with step("Learning the sounds of letters"):
        aligned = align(pronunciations)
        inventory = Inventory(aligned)
        weights = learn_weights(aligned, inventory, table_bytes)
    with step("Learning letter-to-sound rules"):
        rules = learn_rules(aligned, inventory, weights)
    with step("Compiling the phonetiser"):
        transducer = role_tier("phonetiser", LISTED, phonetiser_transducer(rules)).hfstol
    return {PHONETISER_FILE: transducer, WEIGHTS_FILE: weights.dumps(), RULES_FILE: described(rules, aligned).encode()}


def coarse_rules(pronunciations: Sequence[Entry]) -> Fst:
    """A small transducer with one path for each word in lower case, and a symbol for each phone."""
    sample = pronunciations[:: len(pronunciations) // COARSE_WORDS + 1]
    return merge_equal_states(plain_transducer(learn_coarse_rules(align(sample))))
