"""The factor between the lemma and a cell.

For `videó` and N;DAT;PL the transducers propose `videók`, `videónak` and `videóknak`. Each proposal is then weighed
as a whole: by both transducers, by its markers, and by how much it looks like a word.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import inf, log
from typing import Protocol

import numpy as np

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.markers import Markers
from fstmorph.learn.mrf.spelling import Spelling
from fstmorph.learn.mrf.transducer import EditTransducer, Example, Style, learn_alphabet
from fstmorph.progress import counted

# Each style, with the number of forms beyond which it adds too little for its time.
STYLES = {
    Style(backwards=False, opening=1): inf,
    Style(backwards=True, opening=3): 2500,
    Style(backwards=False, opening=4): 400,
}
MOST_FORMS = 12_000
# The forms of one table repeat each other, so this many for each table will do.
FEWEST_FORMS, FORMS_PER_TABLE = 2500, 25
MOST_FOR_MARKERS = 1000
MOST_FOR_ADAPTING = 40
IMPOSSIBLE = 1e-5

# The weights of what is measured of a form. The second row counts for less as the training forms grow in number.
FORWARD, BACKWARD, SPELLING, LENGTH = 0.64, 0.1, 0.14, 0.3
TAGS_EXPRESSED, MARKER_MISFIT, LENGTH_MISFIT, SYLLABLES = 0.59, -0.19, -0.77, 0.17


class LemmaFactor(Protocol):
    def weigh(self, lemma: str, tags: Tags, rivals: Iterable[str]) -> dict[str, float]:
        """Log weights for the rivals and for the factor's own proposals."""

    def adapted(self, examples: Sequence[Example]) -> "LemmaFactor":
        """A factor that has also learned from these forms of one lexeme."""


class LookupFactor:
    """Stands by what a compiled generator answers."""

    def __init__(self, generate: Callable[[str, Tags], list[str]]) -> None:
        self._generate = generate

    def weigh(self, lemma: str, tags: Tags, rivals: Iterable[str]) -> dict[str, float]:
        answers = {form: -float(rank) for rank, form in enumerate(self._generate(lemma, tags))}
        return dict.fromkeys(rivals, FORWARD * log(0.005)) | answers

    def adapted(self, examples: Sequence[Example]) -> "LookupFactor":
        return self


def examples_of(tables: Sequence[Table]) -> list[Example]:
    """The preferred forms, shuffled, and no more than are worth the time."""
    examples = [Example(table.lemma, tags, forms[0]) for table in tables for tags, forms in table.cells.items()]
    random.Random(0).shuffle(examples)
    return examples[: min(MOST_FORMS, max(FEWEST_FORMS, FORMS_PER_TABLE * len(tables)))]


def train_transducers(examples: Sequence[Example], most: int = len(STYLES)) -> list[EditTransducer]:
    alphabet = learn_alphabet(examples)
    transducers = [EditTransducer(alphabet, style) for style, limit in STYLES.items() if len(examples) < limit][:most]
    epochs = round(max(4, min(12, 50 / len(examples) ** 0.3)))
    for transducer in counted(transducers, "Training transducers"):
        transducer.train(examples, epochs, rate=0.1 if len(examples) < 300 else 0.13)
    return transducers


class Judges:
    """What is quick to learn again from the tables, and so is not stored."""

    def __init__(self, examples: Sequence[Example], vowels: str) -> None:
        self._examples = examples
        self._shapes = _Shapes(dict.fromkeys(map(ord, vowels), "V"))
        self._scarcity = (100 / max(len(examples), 100)) ** 0.3

    @cached_property
    def _models(self) -> tuple[Markers, Spelling, Spelling]:
        words = sorted({word for lemma, _, form in self._examples[:3000] for word in (lemma, form)})
        shapes = [word.translate(self._shapes) for word in words]
        return Markers(self._examples[:MOST_FOR_MARKERS]), Spelling(words), Spelling(shapes)

    def weigh(self, lemma: str, tags: Tags, forms: Sequence[str]) -> np.ndarray:
        markers, spelling, syllables = self._models
        expressed, misfit, length_misfit = markers.measures(lemma, tags, forms)
        shapes = np.array([syllables.log_probability(form.translate(self._shapes)) for form in forms])
        scarce = TAGS_EXPRESSED * expressed + MARKER_MISFIT * misfit + LENGTH_MISFIT * length_misfit
        looks = [SPELLING * spelling.log_probability(form) + LENGTH * len(form) for form in forms]
        return self._scarcity * (scarce + SYLLABLES * shapes) + looks


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        return "C"


class EditFactor:
    def __init__(self, transducers: Sequence[EditTransducer], judges: Judges) -> None:
        self.transducers = transducers
        self._judges = judges

    def weigh(self, lemma: str, tags: Tags, rivals: Iterable[str]) -> dict[str, float]:
        proposals = [transducer.likeliest(lemma, tags) for transducer in self.transducers]
        forms = list(dict.fromkeys(form for found in (*proposals, rivals) for form in found))
        if not forms:
            return {}
        logs = [
            np.log([(found.get(form) or transducer.probability(lemma, tags, form)) + IMPOSSIBLE for form in forms])
            for transducer, found in zip(self.transducers, proposals, strict=True)
        ]
        shares = [BACKWARD if transducer.style.backwards else FORWARD for transducer in self.transducers]
        weights = (FORWARD + BACKWARD) * np.average(logs, axis=0, weights=shares)
        if len(forms) > 1:
            weights += self._judges.weigh(lemma, tags, forms)
        return dict(zip(forms, weights.tolist(), strict=True))

    def adapted(self, examples: Sequence[Example]) -> "EditFactor":
        children = [EditTransducer(parent.alphabet, parent.style, parent) for parent in self.transducers]
        for child in children:
            child.train(examples[:: len(examples) // MOST_FOR_ADAPTING + 1], epochs=4, rate=0.1)
        return EditFactor(children, self._judges)


def edit_factor(transducers: Sequence[EditTransducer], examples: Sequence[Example]) -> EditFactor:
    return EditFactor(transducers, Judges(examples, transducers[0].alphabet.vowels))
