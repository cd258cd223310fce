"""The tiers of a language's analyser and generator, each compiled from its vocabulary."""

from dataclasses import dataclass

from fstmorph.compiler.cascade import CompiledTier, analyser_tier, generator_tier
from fstmorph.compiler.compounds import compile_built, spelled_out
from fstmorph.compiler.guesser import TightSettings, tight_analyser, tight_generator
from fstmorph.compiler.lexicon import compile_generator, compile_lexicon, hidden_lower_case, with_capitals
from fstmorph.compiler.respelling import also_respelled, only_respelled, worth_respelling
from fstmorph.core.fst import Fst
from fstmorph.core.tiers import BUILT, GUESSED, LISTED, RESPELLED
from fstmorph.language import Language
from fstmorph.learn.compounds import Compounding
from fstmorph.learn.rules.record import write_record
from fstmorph.learn.rules.split import split_tables
from fstmorph.pipeline.vocabulary import Vocabulary


@dataclass
class LanguageTiers:
    """`spelling` goes from the standard spelling to others, and `patterns` from analyses to forms such as numbers."""

    language: Language
    vocabulary: Vocabulary
    compounding: Compounding
    spelling: Fst | None
    patterns: Fst | None

    def listed_analyser(self) -> CompiledTier:
        listed, grammar = self.vocabulary.listed, self.language.grammar
        lexicon = compile_lexicon(listed + hidden_lower_case(listed, grammar.lower_case_cost), self.compounding.parts)
        lexicon = with_capitals(lexicon, grammar.capital_cost)
        return analyser_tier(LISTED, lexicon.union(self.patterns.inverted()) if self.patterns else lexicon)

    def listed_generator(self) -> CompiledTier:
        generator = compile_generator(self.vocabulary.listed)
        return generator_tier(LISTED, generator.union(self.patterns) if self.patterns else generator)

    def respelled_analyser(self) -> CompiledTier:
        assert self.spelling
        parts = self.compounding.parts
        # Otherwise `the` would come out as `The`.
        cased = [entry for entry in self.vocabulary.listed if entry.lemma not in self.vocabulary.caseless]
        lexicon = compile_lexicon(worth_respelling(cased, self.compounding.buildable()), parts)
        return analyser_tier(RESPELLED, only_respelled(self.spelling, lexicon, self.language.grammar.reach))

    def built_analyser(self) -> CompiledTier:
        built = self._built(generating=False)
        if self.spelling:
            built = also_respelled(self.spelling, built, self.language.grammar.reach)
        else:
            built = with_capitals(built, self.language.grammar.capital_cost)
        return analyser_tier(BUILT, spelled_out(built))

    def built_generator(self) -> CompiledTier:
        return generator_tier(BUILT, spelled_out(self._built(generating=True)))

    def guessed_analyser(self) -> CompiledTier:
        settings = TightSettings(self.language.guessing.confidence, self.language.guessing.most_lines)
        return analyser_tier(GUESSED, tight_analyser(split_tables(self.vocabulary.tables), settings))

    def guessed_generator(self) -> CompiledTier:
        return generator_tier(GUESSED, tight_generator(split_tables(self.vocabulary.tables)))

    def record(self) -> bytes:
        """What `explain` shows of a guess."""
        return write_record(split_tables(self.vocabulary.tables))

    def _built(self, generating: bool) -> Fst:
        return compile_built(
            self.compounding, self.vocabulary.listed, self.vocabulary.derived, self.language, generating
        )
