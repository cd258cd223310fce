"""Guessers: transducers that analyse and inflect words which no table lists.

    guessing_analyser(splits)    # geleakt -> leaken+V.PTCP+PST
    guessing_generator(model)    # leaken+V.PTCP+PST -> geleakt

Both accept any string. The cascade adds the mark and the weight of their tier.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fstmorph.compiler.guesser.transducer import compile_tries
from fstmorph.core.fst import Fst
from fstmorph.core.tags import Tags
from fstmorph.learn.rules.form_endings import ReadingSettings
from fstmorph.learn.rules.inflection import InflectionSettings, inflection_tries
from fstmorph.learn.rules.model import Model, ModelSettings
from fstmorph.learn.rules.readings import learn_readings
from fstmorph.learn.rules.split import Split
from fstmorph.progress import step

EVERY_READING = ReadingSettings()
EVERY_RULE = InflectionSettings()


@dataclass(frozen=True)
class TightSettings:
    """For the last tier under a large lexicon, where most unknown words are names and loans."""

    # A word stays as it is unless another lemma has this probability.
    confidence: float = 0.6
    most_lines: int = 4
    # The tags of a word that stays as it is for want of evidence: in lower case, and capitalised.
    unknown_tags: Tags = ("X",)
    name_tags: Tags = ("PROPN",)


def tight_analyser(splits: Sequence[Split], settings: TightSettings) -> Fst:
    """One lemma for a word, or two where the second is nearly as likely, with only the likeliest cells."""
    readings = ReadingSettings(
        most_lines=settings.most_lines,
        most_lemmas=2,
        runner_up=0.3,
        line_share=0.3,
        confidence=settings.confidence,
        shortest_word=4,
        unknown_tags=settings.unknown_tags,
        name_tags=settings.name_tags,
        most_states=9000,
        with_spaces=False,
    )
    return guessing_analyser(splits, readings)


def tight_generator(splits: Sequence[Split]) -> Fst:
    with step("Learning to inflect"):
        model = Model(splits, ModelSettings(most_examples=3000, open_share=0.002))
    return guessing_generator(model, InflectionSettings(samples=60_000, most_endings=2500))


def guessing_analyser(splits: Sequence[Split], settings: ReadingSettings = EVERY_READING) -> Fst:
    """By default, every plausible reading of a word, up to 32."""
    with step("Learning to analyse unknown words"):
        fewest_forms = 1 + min(sum(len(split.cells) for split in splits) // 150_000, 3)
        return compile_tries([learn_readings(splits, replace(settings, fewest_forms=fewest_forms))], "analyse")


def guessing_generator(model: Model, settings: InflectionSettings = EVERY_RULE) -> Fst:
    with step("Compiling the rules for unknown words"):
        return compile_tries(inflection_tries(model, settings), "generate")
