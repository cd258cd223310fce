"""The spaCy component `fstmorph`, which sets each token's lemma, and its morphology if nothing else has.

>>> nlp.add_pipe("fstmorph", config={"model": "de"})
"""

from struct import Struct

from fstmorph.integrations.annotator import Annotator, Link, Word, brackets, cells_of, lemma_hashes_of
from fstmorph.integrations.extras import importing
from fstmorph.integrations.memo import BatchMemo, Memo
from fstmorph.integrations.models import Model, opened

with importing("spacy", "spacy"):
    import numpy as np
    from spacy.attrs import LEMMA, MORPH, ORTH, POS
    from spacy.language import Language
    from spacy.tokens import Doc, MorphAnalysis
    from spacy.vocab import Vocab

_KEY = Struct("3Q")


class Lemmatiser:
    """It works on a document's arrays of string hashes, since a `Token` takes longer to make than a lemma to find."""

    def __init__(self, vocab: Vocab, model: Model, morphology: bool = True, particles: bool | str = True) -> None:
        self._settings = vocab, opened(model), morphology, particles
        self._vocab, self._morphology, self._particles = vocab, morphology, particles
        self._annotator = Annotator(self._settings[1])
        self._words = BatchMemo(self._new_words)
        self._morphs = Memo[str, MorphAnalysis](lambda feats: MorphAnalysis(vocab, feats or "_"))

    def __reduce__(self) -> tuple[type["Lemmatiser"], tuple]:
        return type(self), self._settings

    def __call__(self, doc: Doc) -> Doc:
        array = np.ascontiguousarray(doc.to_array([ORTH, POS, MORPH]))
        # A token's three hashes make one key of bytes, which is far quicker to make and find than a tuple.
        words = self._words.each(array.view(f"V{_KEY.size}").ravel().tolist())
        verbs = self._annotator.particle_verbs(words, self._links(doc, words))
        # A memory zone drops the strings that were added in it.
        in_zone = getattr(self._vocab, "in_memory_zone", False)
        hashes = lemma_hashes_of(words, verbs, self._vocab.strings.add, not in_zone)
        doc.from_array([LEMMA], np.frombuffer(hashes, np.uint64))  # type: ignore[arg-type]
        if self._morphology and not array[:, 2].all():
            # Here tokens are quicker: `from_array` would decode each token's FEATS to check them.
            morphs, cells = self._morphs, cells_of(words, verbs)
            for token, cell, has_own in zip(doc, cells, array[:, 2].tolist(), strict=True):
                if not has_own:
                    token.morph = morphs[cell.feats]
        return doc

    def _new_words(self, keys: list[bytes]) -> list[Word]:
        text = self._vocab.strings.__getitem__
        return self._annotator.words(
            [
                (text(orth), text(tag) if tag else "", text(morph) if morph else "")
                for orth, tag, morph in map(_KEY.unpack, keys)
            ]
        )

    def _links(self, doc: Doc, words: list[Word]) -> list[Link]:
        if isinstance(self._particles, str) and doc.has_annotation("DEP"):
            return [(token.head.i, token.i, True) for token in doc if token.dep_ == self._particles]
        return brackets(words) if self._particles else []


@Language.factory(
    "fstmorph",
    assigns=["token.lemma", "token.morph"],
    default_config={"model": None, "morphology": True, "particles": True},
)
def make_lemmatiser(nlp: Language, name: str, model: str | None, morphology: bool, particles: bool | str) -> Lemmatiser:
    """`model` defaults to the pipeline's language. `particles` may be the parser's label for a separated particle."""
    return Lemmatiser(nlp.vocab, model or nlp.lang or "", morphology, particles)
