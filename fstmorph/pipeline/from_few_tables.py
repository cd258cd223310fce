"""Learning from a few tables, and any text, what a build is to list and to guess by.

The field predicts the tables of the listed lemmas, and the sampler corrects them by the text and finds more. The rule
learner's route then turns those tables into guessers. So `sprang`, which no seed had, is listed under `springen`, and
`zersprang` is guessed.
"""

import hashlib
import json
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

from fstmorph.atomic import replacing
from fstmorph.compiler.guesser import guessing_generator
from fstmorph.compiler.guesser.transducer import compile_tries
from fstmorph.core.formats import FORMAT_VERSION
from fstmorph.core.fst import Fst
from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags, format_tags
from fstmorph.learn.mrf.store import DISCOVERED_FILE, FIELD_FILE, FIELD_VERSION, write_field
from fstmorph.learn.mrf.teaching import Teacher
from fstmorph.learn.mrf.tries import distil_cells
from fstmorph.learn.mrf.zones import find_kinds
from fstmorph.learn.rules.inflection import InflectionSettings
from fstmorph.learn.rules.model import Model, ModelSettings
from fstmorph.learn.rules.split import Split, split_tables
from fstmorph.learn.rules.tries import EdgeTries
from fstmorph.learn.text.mixture import ROUNDS, Found, Mixture
from fstmorph.learn.text.words import Words
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import step

PROGRESS_FILE = ".fstmorph-sampler.json"
# The rule learner is chosen for more tables than this, if they have this share of their forms.
FEW_TABLES, WHOLE = 300, 0.9
MOST_LESSON_FORMS = 60_000
MOST_SINGLE_LESSONS = 5000
MOST_SINGLE_HEADS = 60
PROBES = 20_000


class Learned(NamedTuple):
    """`listed` has the given tables with their gaps filled, and then the predicted ones. Guessers learn `lessons`."""

    listed: list[Table]
    lessons: Sequence[Table]
    notes: dict[str, bytes]
    # The generator's guesser, where there are too few whole tables for the rule learner to make one.
    tries: list[EdgeTries]

    def splits(self) -> list[Split]:
        """The lessons. Among single forms, a rare change at the head costs an analyser much time and tells little."""
        splits = split_tables(self.lessons)
        if not self.tries:
            return splits
        heads = [[(split.head.letters, new) for new in split.head.replacements] for split in splits]
        usual = {head for head, _ in Counter(chain.from_iterable(heads)).most_common(MOST_SINGLE_HEADS)}
        return [split for split, own in zip(splits, heads, strict=True) if usual.issuperset(own)] or splits

    def generator(self, lessons: Sequence[Split]) -> Fst:
        if self.tries:
            return compile_tries(self.tries, "generate")
        return guessing_generator(Model(lessons, ModelSettings()), InflectionSettings(samples=PROBES))


def needs_field(tables: Sequence[Table], learner: str | None) -> bool:
    if learner or not tables:
        return learner == "mrf" and bool(tables)
    return len(tables) <= FEW_TABLES or find_kinds(tables[:: len(tables) // 2000 + 1])[0].fullness < WHOLE


def learn_from_few(
    tables: Sequence[Table], lemmas: Sequence[tuple[str, Tags]], sources: Sources, folder: Path
) -> Learned:
    kinds = find_kinds(tables)
    with step("Learning edit transducers"):
        teacher = Teacher(tables, kinds, (lemma for lemma, _ in lemmas))
        completed = teacher.without_gaps(tables)
    wanted = [(lemma, kind) for lemma, tags in lemmas if (kind := teacher.kind_of(lemma, tags)) is not None]
    notes = {FIELD_FILE: write_field(tables, teacher.transducers)}
    if sources.counts:
        mixture = Mixture(tables, kinds, Words(sources.counts, sources.tagged_counts))
        found = _sample(mixture, wanted, folder / PROGRESS_FILE, _fingerprint(tables, wanted, sources))
        predicted = [Table(entry.lemma, {tags: (form,) for tags, form in entry.forms.items()}) for entry in found]
        notes[DISCOVERED_FILE] = _discovered(found)
    else:
        with step("Predicting tables"):
            predicted = [table for lemma, kind in wanted if (table := teacher.predict(lemma, kind)).cells]
    listed = [*completed, *predicted]
    whole = kinds[0].dense if len(tables) <= FEW_TABLES else kinds[0].fullness >= WHOLE
    taught = _first(listed, MOST_LESSON_FORMS if whole else MOST_SINGLE_LESSONS)
    with step("Distilling the transducers"):
        if whole:
            lessons = teacher.lessons(sum(len(table.cells) for table in taught))
            return Learned(listed, [*taught, *lessons], notes, [])
        labelled = [*_first(listed, MOST_LESSON_FORMS), *teacher.single_lessons()]
        return Learned(listed, taught, notes, distil_cells(labelled, teacher.transducers[0].alphabet))


def _first(tables: Sequence[Table], forms: int) -> Sequence[Table]:
    """The tables up to about so many forms."""
    return tables[: bisect(list(accumulate(len(table.cells) for table in tables)), forms) + 1]


def forget_progress(folder: Path) -> None:
    (folder / PROGRESS_FILE).unlink(missing_ok=True)


def _sample(mixture: Mixture, listed: Sequence[tuple[str, int]], progress: Path, fingerprint: str) -> list[Found]:
    done, found = _resumed(progress, fingerprint) or (0, mixture.start(listed))
    for number in range(done, ROUNDS):
        with step(f"Finding tables in the text, round {number + 1} of {ROUNDS}"):
            found = mixture.round(found, number)
        rows = [entry._replace(forms=list(entry.forms.items())) for entry in found]  # type: ignore[arg-type]
        with replacing(progress) as file:
            file.write(json.dumps([fingerprint, number + 1, rows]).encode())
    return found


def _resumed(progress: Path, fingerprint: str) -> tuple[int, list[Found]] | None:
    """The rounds that an interrupted build of the same sources finished, and what they found."""
    try:
        theirs, done, rows = json.loads(progress.read_bytes())
        found = [
            Found(lemma, kind, listed, {tuple(tags): form for tags, form in forms}, seen, [*map(tuple, shown)], changed)
            for lemma, kind, listed, forms, seen, shown, changed in rows
        ]
    except (OSError, ValueError, TypeError):
        return None
    return (done, found) if theirs == fingerprint else None


def _fingerprint(tables: Sequence[Table], listed: Sequence[tuple[str, int]], sources: Sources) -> str:
    inputs = FORMAT_VERSION, FIELD_VERSION, tables, listed, sources.counts.items(), sources.tagged_counts.items()
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()


def _discovered(found: Sequence[Found]) -> bytes:
    """Rows that `--tables` reads back, since it skips a column called `notes`."""
    rows = [
        f"{entry.lemma}\t{form}\t{format_tags(tags)}\t{'seen' if form in entry.seen else 'predicted'}\n"
        for entry in found
        for tags, form in entry.forms.items()
    ]
    return "".join(["lemma\tform\ttags\tnotes\n", *rows]).encode()
