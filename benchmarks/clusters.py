"""The figures in docs/figures.md.

    python benchmarks/clusters.py DATA [bibles] [speed] [plays]

DATA has clustering/ and text/de-drama.txt.gz. `speed` needs the package `linguistica`. `plays` needs the German
build, and takes minutes.
"""

import argparse
import gzip
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from segments import timed

import fstmorph
from fstmorph.evaluate.conflation import best_match, pair_scores
from fstmorph.evaluate.reference import derived_reference
from fstmorph.learn.conflation.vocabulary import Vocabulary
from fstmorph.learn.signatures import learn_signatures
from fstmorph.readers.corpus import read_corpus

FSTMORPH = str(Path(sys.executable).with_name("fstmorph"))
WINNER = {"english": 90.14, "maltese": 29.62, "persian": 53.61, "portuguese": 90.03}
PLAYS = "text/de-drama.txt.gz"
COMMONEST = 100_000


def bibles(data: Path) -> None:
    print("| learner |", " | ".join(map(str.title, WINNER)), "| mean |\n|---" + "|--:" * (len(WINNER) + 1) + "|")
    for learner in None, "signatures", "morphs":
        _row(f"`--learner {learner}`" if learner else "default", [_bible(data, name, learner) for name in WINNER])
    _row("the shared task's winner", list(WINNER.values()))


def _bible(data: Path, name: str, learner: str | None) -> float:
    text = gzip.decompress((data / f"clustering/{name}.txt.gz").read_bytes()).decode().lower()
    gold = [block.split() for block in (data / f"clustering/{name}.gold.txt").read_text("utf-8").split("\n\n")]
    with tempfile.TemporaryDirectory() as work:
        command = [FSTMORPH, "build", "--corpus", "-", "-o", work, *(["--learner", learner] if learner else [])]
        subprocess.run(command, input=text.encode(), check=True, capture_output=True)
        return 100 * best_match(fstmorph.load(work).conflate(text.split()), gold).f1


def _row(label: str, scores: list[float]) -> None:
    print(f"| {label} |", " | ".join(f"{score:.1f}" for score in [*scores, mean(scores)]), "|", flush=True)


def speed(data: Path) -> None:
    import linguistica

    counts = dict(Vocabulary(read_corpus(data / PLAYS).words).counts.most_common(COMMONEST))
    print("| 100,000 words | seconds | CPU seconds |\n|---|--:|--:|")
    timed("fstmorph", lambda: learn_signatures(counts).listed())
    timed("Linguistica 5", lambda: linguistica.from_wordlist(list(counts)).signatures())


def plays(data: Path) -> None:
    import Stemmer

    with tempfile.TemporaryDirectory() as work:
        start = time.perf_counter()
        build = subprocess.Popen([FSTMORPH, "build", "--corpus", data / PLAYS, "-o", work], stdout=sys.stderr)
        peak = 0
        while build.poll() is None:
            peak = max(peak, _memory(build.pid))
            time.sleep(0.5)
        if build.returncode:
            sys.exit("The build failed.")
        print(f"The build took {time.perf_counter() - start:.0f} s, and its processes {peak / 1e9:.2f} GB together.\n")
        words = [word for word, _ in read_corpus(data / PLAYS).words.most_common(COMMONEST)]
        gold = derived_reference(fstmorph.load("de"), words).classes
        known = [word for found in gold for word in found]
        snowball, stemmer = defaultdict(list), Stemmer.Stemmer("german")
        for word in known:
            snowball[stemmer.stemWord(word.lower())].append(word)
        print("| stemmer | pair precision | pair recall | pair F1 | best-match F1 |\n|---|--:|--:|--:|--:|")
        for label, found in ("from the plays", fstmorph.load(work).conflate(known)), ("Snowball", [*snowball.values()]):
            pairs = pair_scores(found, gold)
            scores = pairs.precision, pairs.recall, pairs.f1, best_match(found, gold).f1
            print(f"| {label} |", " | ".join(f"{100 * score:.1f}" for score in scores), "|")


def _memory(process: int) -> int:
    """The bytes of a Linux process and its descendants, with shared pages counted once."""
    try:
        own = Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    except (OSError, IndexError):
        return 0
    return 1024 * int(own) + sum(_memory(int(child)) for child in children)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["bibles", "speed", "plays"])
    arguments = parser.parse_args()
    for part in bibles, speed, plays:
        if part.__name__ in arguments.parts:
            part(arguments.data)
