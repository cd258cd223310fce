"""A weighted edit transducer from the lemma to any cell: P(form | lemma, tags).

transducer = EditTransducer(alphabet, Style(backwards=False, opening=1))
transducer.train([Example("sagen", ("V", "PST"), "sagte")], epochs=10, rate=0.1)
transducer.likeliest("fragen", ("V", "PST"))        # {"fragte": 0.9, ...}
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.classifier import Cell, Classifier
from fstmorph.learn.mrf.edits import Alphabet
from fstmorph.learn.mrf.search import Paths
from fstmorph.learn.mrf.sounds import find_harmony, vowels_of

BEAM = 8
MARGIN = 5.0
MOST_LETTERS = 2000
# Probabilities below this are not told apart.
IMPOSSIBLE = 1e-5


class Example(NamedTuple):
    lemma: str
    tags: Tags
    form: str


class Style(NamedTuple):
    """Transducers of different styles make different mistakes. `opening` is the aligner's charge for a change."""

    backwards: bool
    opening: int


def learn_alphabet(examples: Sequence[Example]) -> Alphabet:
    words = sorted({word for lemma, _, form in examples for word in (lemma, form)})
    vowels = vowels_of(words)
    letters = sorted({letter for example in examples for letter in example.form})
    return Alphabet("".join(letters[:MOST_LETTERS]), vowels, find_harmony(words, vowels))


_cell = lru_cache(maxsize=4096)(Cell)


class EditTransducer:
    def __init__(self, alphabet: Alphabet, style: Style, parent: "EditTransducer | None" = None) -> None:
        """It starts from the parent's weights, if it has one, and its training leaves the parent as it is."""
        self.alphabet, self.style = alphabet, style
        self.classifier: Classifier = Classifier(
            alphabet, style.backwards, parent.classifier.weights if parent else None
        )
        self._step = -1 if style.backwards else 1
        self._last: tuple[str, Tags, Paths] | None = None

    def train(self, examples: Iterable[Example], epochs: int, rate: float) -> None:
        scripts = ((lemma[:: self._step], _cell(tags), self._script(lemma, form)) for lemma, tags, form in examples)
        self.classifier.train([(lemma, cell, script) for lemma, cell, script in scripts if script], epochs, rate)
        self._last = None

    def likeliest(self, lemma: str, tags: Tags, beam: int = BEAM) -> dict[str, float]:
        found = self._paths(lemma, tags).likeliest(beam, MARGIN)
        return {form[:: self._step]: probability for form, probability in found.items() if form.strip()}

    def probability(self, lemma: str, tags: Tags, form: str) -> float:
        """That of the one path which the aligner picks."""
        script = self._script(lemma, form)
        return self._paths(lemma, tags).probability(script, IMPOSSIBLE / 10) if script else 0.0

    def _paths(self, lemma: str, tags: Tags) -> Paths:
        """The last tree is kept, as its forms are weighed one after another."""
        if self._last is None or self._last[:2] != (lemma, tags):
            self._last = lemma, tags, Paths(self.classifier, lemma[:: self._step], _cell(tags))
        return self._last[2]

    def _script(self, lemma: str, form: str) -> list[int] | None:
        return self.alphabet.script(lemma[:: self._step], form[:: self._step], self.style.opening)
