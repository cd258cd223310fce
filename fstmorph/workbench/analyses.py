"""What a model says of a text, a word or a lemma, as plain values for JSON."""

from typing import Any

from fstmorph.core.analysis import Analysis
from fstmorph.core.tiers import GUESSED, LISTED
from fstmorph.runtime.analyser import Analyser
from fstmorph.search.words import pronounce
from fstmorph.workbench.grids import grids
from fstmorph.workbench.paths import reading_paths

MAX_READINGS = 50

Json = dict[str, Any]


def analyse_text(model: Analyser, text: str) -> Json:
    """Each distinct word is described once."""
    tokens = model.tokens(text)
    forms = list(dict.fromkeys(token.word for token in tokens))
    cuts = model.tools.segmenter.segment_words(forms)
    words = {
        form: {"readings": _readings(model.analyse(form)), "morphs": morphs.split(), "phones": phones}
        for form, morphs, phones in zip(forms, cuts, pronounce(model, forms), strict=True)
    }
    return {"tokens": [token._asdict() for token in tokens], "words": words}


def trace_word(model: Analyser, word: str) -> Json:
    lookup = model.tools.lookup
    readings, paths = _readings(lookup.analyse(word)), reading_paths(lookup, word, MAX_READINGS)
    return {"readings": [reading | path for reading, path in zip(readings, paths, strict=True)]}


def tabulate(model: Analyser, text: str) -> Json:
    """A word that is known only as a form gets its lemma's table."""
    forms = model.inflect(lemma := text)
    if all(form.tier != LISTED.name for form in forms):
        lemmas = [reading.lemma for reading in model.analyse(text) if reading.tier != GUESSED.name]
        if lemmas and text not in lemmas:
            forms = model.inflect(lemma := lemmas[0])
    return {"lemma": lemma, "grids": grids(forms)}


def _readings(analyses: list[Analysis]) -> list[Json]:
    return [found._asdict() | {"parts": [part._asdict() for part in found.parts]} for found in analyses[:MAX_READINGS]]
