"""Runs tests in GiellaLT's style against a build.

An analysis must generate all its forms and no others. A form must have its analysis, and may have others too.
"""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from fstmorph.core.formats import GENERATOR_FILE
from fstmorph.core.tags import feature_symbol
from fstmorph.core.tiers import TIERS
from fstmorph.errors import ModelError
from fstmorph.readers.yaml_tests import Pair, Suite
from fstmorph.runtime.analyser import Analyser
from fstmorph.runtime.lookup import Lookup


class Check(NamedTuple):
    line: int
    passed: bool
    fault: str


class Runner:
    """Only the named tiers answer, since a guesser would accept any string."""

    def __init__(self, model: Analyser, tiers: Collection[str]) -> None:
        self._tiers = tiers
        self._analyser = model.tools.lookup
        generator = model.tools.cascade(GENERATOR_FILE) if model.tools.folder else None
        self._generator = Lookup(generator) if generator else None

    def checks(self, suite: Suite) -> Iterator[Check]:
        """As in GiellaLT, a file named `.ana.yaml` tests analysis alone, and `.gen.yaml` generation alone."""
        kinds = Path(suite.name).suffixes
        for pair in suite.pairs:
            if ".ana" not in kinds:
                yield from self._generation(pair, suite)
            if ".gen" not in kinds:
                yield from self._analysis(pair)
        for line, form, accepted in suite.words:
            found = self._analyses(form)
            fault = f"{form} is not accepted" if accepted else f"{form} is accepted, as {_shown(found)}"
            yield Check(line, bool(found) == accepted, fault)

    def _generation(self, pair: Pair, suite: Suite) -> Iterator[Check]:
        found = self._forms(pair.analysis, suite)
        for form in pair.right:
            yield Check(pair.line, form in found, f"{pair.analysis} should give {form}, and gives {_shown(found)}")
        for form in dict.fromkeys(pair.wrong + [form for form in found if form not in pair.right]):
            yield Check(pair.line, form not in found, f"{pair.analysis} should not give {form}")
        if not (pair.right or pair.wrong or found):
            yield Check(pair.line, True, "")

    def _analysis(self, pair: Pair) -> Iterator[Check]:
        for form in pair.right + pair.wrong:
            found = self._analyses(form)
            has_it = _in_any_order(pair.analysis) in map(_in_any_order, found)
            if form in pair.right:
                yield Check(pair.line, has_it, f"{form} should be {pair.analysis}, and is {_shown(found)}")
            else:
                yield Check(pair.line, not has_it, f"{form} should not be {pair.analysis}")

    def _analyses(self, form: str) -> list[str]:
        for number, name in self._asked(self._analyser):
            if found := self._analyser.forms(number, form, False):
                mark = feature_symbol(TIERS[name].mark) if name in TIERS and TIERS[name].mark else ""
                return [normalize("NFC", reading.text.removesuffix(mark)) for reading in found]
        return []

    def _forms(self, analysis: str, suite: Suite) -> list[str]:
        if not self._generator:
            raise ModelError(
                f"{suite.name} also tests generation, and the model has no generator. "
                "Give a build folder that has one, or end the file's name in .ana.yaml."
            )
        lemma, features = _in_any_order(analysis)
        for number, _ in self._asked(self._generator):
            if found := self._generator.forms(number, analysis, False) or [
                form
                for form in self._generator.forms(number, lemma, True)
                if features and _in_any_order("+".join([lemma, *form.tags]))[1] == features
            ]:
                return list(dict.fromkeys(normalize("NFC", form.text) for form in found))
        return []

    def _asked(self, lookup: Lookup) -> list[tuple[int, str]]:
        return [(number, tier.tier) for number, tier in enumerate(lookup.tiers) if tier.tier in self._tiers]


def _in_any_order(analysis: str) -> tuple[str, list[str]]:
    lemma, *features = analysis.split("+")
    return lemma, sorted(features)


def _shown(answers: list[str]) -> str:
    return ", ".join(answers[:5]) + ", ..." * (len(answers) > 5) or "nothing"
