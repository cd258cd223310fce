"""The part of `evaluate` that scores `segment` and `conflate`."""

import json
from argparse import Namespace
from itertools import chain

from fstmorph import load
from fstmorph.cli.files import write
from fstmorph.cli.reports import aligned
from fstmorph.errors import InputError
from fstmorph.evaluate.reference import Reference, derived_reference, gold_reference
from fstmorph.readers.classes import read_classes
from fstmorph.readers.corpus import read_corpus
from fstmorph.readers.lists import read_words
from fstmorph.readers.segmentations import read_segmentations


def evaluate_morphs(options: Namespace) -> None:
    if not options.model or options.tables or options.lemmas or options.test or options.learner:
        raise InputError("Morphs and classes are scored for a finished build. Give a MODEL, and no tables.")
    model = load(options.model)
    scores = _reference(options).scores(model)
    if options.json:
        shares = ("precision", "recall", "f1")
        report = {name: found._asdict() | {s: getattr(found, s) for s in shares} for name, found in scores.items()}
        return write((json.dumps(report, indent=2) + "\n").encode())
    rows = [
        (name, *(f"{share:.2%}" for share in (found.precision, found.recall, found.f1)), *(f"{n:,}" for n in found))
        for name, found in scores.items()
    ]
    write(aligned([("", "precision", "recall", "F1", "right", "found", "true"), *rows]).encode())


def _reference(options: Namespace) -> Reference:
    has_text = bool(options.words or options.corpus)
    if bool(options.reference) != has_text or (has_text and (options.gold or options.classes)):
        raise InputError("Give either --segmentations and --classes, or --reference MODEL with --words or --corpus.")
    if options.reference:
        counts = chain(map(read_words, options.words), (read_corpus(path).words for path in options.corpus))
        reference = derived_reference(load(options.reference), dict.fromkeys(chain.from_iterable(counts)))
        if not reference.morphs:
            raise InputError(f"{options.reference} knows none of the words. Give an analyser of their language.")
        return reference
    reference = gold_reference(read_segmentations(options.gold)) if options.gold else Reference()
    if options.classes:
        reference.classes = read_classes(options.classes)
    return reference
