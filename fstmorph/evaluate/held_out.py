"""Builds from some tables, and scores on others."""

import random
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fstmorph.core.tables import Table
from fstmorph.errors import InputError
from fstmorph.evaluate.scores import Scores, score
from fstmorph.pipeline.from_sources import build_from_sources
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import step
from fstmorph.readers.lists import Lemma
from fstmorph.runtime.analyser import Analyser


def train_and_test(sources: Sources, test: Sequence[Table]) -> Scores:
    if sources.counts:
        # Text helps only the lemmas that a build is told of.
        wanted = (Lemma(table.lemma, (table.pos,)) for table in test)
        sources = replace(sources, lemmas=list(dict.fromkeys([*sources.lemmas, *wanted])))
    with tempfile.TemporaryDirectory() as folder:
        build_from_sources(sources, Path(folder))
        return score(Analyser(folder), test)


def cross_validate(sources: Sources, folds: int = 5, seed: int = 0) -> Scores:
    """Each lemma is held out once, with all its homographs. The order of the tables has no effect on the folds."""
    lemmas = sorted({table.lemma for table in sources.tables})
    if not 2 <= folds <= len(lemmas):
        raise InputError(f"Can't split {len(lemmas)} lemmas into {folds} folds. Give from 2 folds to one a lemma.")
    random.Random(seed).shuffle(lemmas)
    scores = Scores()
    for fold in range(folds):
        held_out = set(lemmas[fold::folds])
        train = [table for table in sources.tables if table.lemma not in held_out]
        with step(f"Fold {fold + 1} of {folds}"):
            test = [table for table in sources.tables if table.lemma in held_out]
            scores += train_and_test(replace(sources, tables=train), test)
    return scores
