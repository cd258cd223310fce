"""The factor between the lemma and a cell.

For `videó` and N;DAT;PL the transducers propose `videók`, `videónak` and `videóknak`. Each proposal is then weighed
as a whole: by all the transducers, and by the judges.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import Protocol

import numpy as np

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.judges import Judges
from fstmorph.learn.mrf.transducer import IMPOSSIBLE, EditTransducer, Example, Style, learn_alphabet
from fstmorph.progress import counted

# Each style, with the number of forms beyond which it adds too little for its time.
STYLES = {
    Style(backwards=False, opening=1): inf,
    Style(backwards=True, opening=2): 2500,
    Style(backwards=False, opening=4): 1200,
}
MOST_FORMS = 12_000
# The forms of one table repeat each other, so this many for each table will do.
FEWEST_FORMS, FORMS_PER_TABLE = 2500, 25
MOST_FOR_ADAPTING = 40

# The weights of the transducers' mean log probability, and of the log of their summed probability.
ALL_AGREE, ANY_PROPOSES = 0.25, 0.42
# The log weight of a form that a generator does not give.
UNLISTED = -3.4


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
        return dict.fromkeys(rivals, UNLISTED) | answers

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
        weights = ALL_AGREE * np.mean(logs, axis=0) + ANY_PROPOSES * np.logaddexp.reduce(logs)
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
