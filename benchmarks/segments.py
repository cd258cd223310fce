"""The figures in docs/figures.md.

    python benchmarks/segments.py DATA [learners] [guidance] [speed] [morfessor]

DATA has segmentation/{ces.train,ces.dev,eng.dev}.tsv.gz and text/de-drama.txt.gz. `morfessor` adds that peer to
`speed`, and takes minutes.
"""

import argparse
import gzip
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import fstmorph
from fstmorph.evaluate.boundaries import boundary_scores
from fstmorph.learn.morphs import learn_morphs
from fstmorph.learn.signatures import learn_signatures
from fstmorph.pipeline.segmenter import segmenter_files
from fstmorph.readers.corpus import read_corpus

FSTMORPH = str(Path(sys.executable).with_name("fstmorph"))
Gold = dict[str, list[str]]
Result = TypeVar("Result")


def read_gold(data: Path, name: str) -> Gold:
    with gzip.open(data / f"segmentation/{name}.tsv.gz", "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file]
    return {row[0]: row[1].split(" @@") for row in rows if row[0].isalpha()}


def report(label: str, gold: Gold, learner: str | None = None, **sources: Iterable[str]) -> None:
    """Build from the sources, and score the words whose true morphs spell them."""
    with tempfile.TemporaryDirectory() as work:
        command = [FSTMORPH, "build", "-o", f"{work}/model", *(["--learner", learner] if learner else [])]
        for option, rows in sources.items():
            Path(work, option).write_text("".join(f"{row}\n" for row in rows), "utf-8")
            command += [f"--{option}", f"{work}/{option}"]
        subprocess.run(command, check=True, capture_output=True)
        model = fstmorph.load(f"{work}/model")
        scores = boundary_scores((model.segment(word), true) for word, true in gold.items() if "".join(true) == word)
    print(f"| {label} | {100 * scores.precision:.1f} | {100 * scores.recall:.1f} | {100 * scores.f1:.1f} |", flush=True)


def learners(data: Path) -> None:
    train, dev, english = (read_gold(data, name) for name in ("ces.train", "ces.dev", "eng.dev"))
    print("| words | learner | precision | recall | F1 |\n|---|---|--:|--:|--:|")
    for language, words, gold in ("Czech", train | dev, dev), ("English", english, english):
        for learner in None, "morphs", "signatures":
            report(f"{language} | {learner or 'default'}", gold, learner, words=words)
    report("Czech, unseen | default", dev, words=train)


def guidance(data: Path) -> None:
    train, dev, english = (read_gold(data, name) for name in ("ces.train", "ces.dev", "eng.dev"))
    print("| words | given | precision | recall | F1 |\n|---|---|--:|--:|--:|")
    for count in 100, 1000, len(train):
        rows = [f"{word}\t{' '.join(train[word])}" for word in random.Random(0).sample(list(train), count)]
        report(f"Czech | {count:,} segmentations", dev, words=train | dev, segmentations=rows)
    inflections = {"s", "es", "ed", "ing"}
    spelled = [morphs for word, morphs in english.items() if "".join(morphs) == word]
    headwords = ["".join(morphs[:-1] if morphs[1:] and morphs[-1] in inflections else morphs) for morphs in spelled]
    report("English | headwords", english, words=english, lemmas=headwords)


def timed(label: str, work: Callable[[], Result]) -> Result:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    print(f"| {label} | {time.perf_counter() - wall:.1f} | {time.process_time() - cpu:.1f} |", flush=True)
    return result


def speed(data: Path, with_peer: bool) -> None:
    totals: Counter[str] = Counter()
    for word, count in read_corpus(data / "text/de-drama.txt.gz").words.items():
        totals[word.lower()] += count
    counts = dict(totals.most_common(100_000))
    print("| 100,000 words | seconds | CPU seconds |\n|---|--:|--:|")
    model = timed("default, with signatures", lambda: learn_morphs(counts, hints=learn_signatures(counts).cuts()))
    timed("`--learner morphs`", lambda: learn_morphs(counts, method="recursive"))
    timed("compiling", lambda: segmenter_files(model))
    if with_peer:
        import morfessor

        random.seed(0)
        peer = morfessor.BaselineModel()
        timed("Morfessor 2", lambda: (peer.load_data([(1, word) for word in counts]), peer.train_batch()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["learners", "guidance", "speed"])
    arguments = parser.parse_args()
    if "learners" in arguments.parts:
        learners(arguments.data)
    if "guidance" in arguments.parts:
        guidance(arguments.data)
    if {"speed", "morfessor"} & set(arguments.parts):
        speed(arguments.data, "morfessor" in arguments.parts)
