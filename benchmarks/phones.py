"""Accuracy, training time and speed of the learned phonetiser, as a Markdown table.

python benchmarks/phones.py DATA [BUILD], where DATA has pronunciation/de.{train,dev}.tsv and text/de-drama.txt.gz.
With a BUILD from de.train.tsv, nothing is trained.
"""

import gzip
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

FSTMORPH = Path(sys.executable).with_name("fstmorph")
SPEED_WORDS, ESPEAK_WORDS = 200_000, 4_000


def timed(command: list, words: list[str]) -> tuple[str, float, float]:
    """The output, and the seconds of wall and of CPU time."""
    text = "".join(f"{word}\n" for word in words).encode()
    wall, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout
    wall, cpu = time.perf_counter() - wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
    return output.decode(), wall, cpu


def accuracy(command: list, gold: dict[str, set[str]]) -> str:
    rows = [line.split("\t") for line in timed(command, list(gold))[0].splitlines() if line]
    return f"{100 * len({word for word, phones, *_ in rows if phones in gold[word]}) / len(gold):.1f}"


def speed(command: list, words: list[str]) -> str:
    _, wall, cpu = timed(command, words)
    return f"{len(words) / wall:,.0f} | {len(words) / cpu:,.0f}"


def report(data: Path, build: Path) -> None:
    gold = defaultdict(set)
    for line in (data / "pronunciation/de.dev.tsv").read_text("utf-8").splitlines():
        word, phones = line.split("\t")
        gold[word].add(phones)
    plays = gzip.decompress((data / "text/de-drama.txt.gz").read_bytes()).decode()
    words = list(dict.fromkeys(re.findall(r"[^\W\d_]+", plays)))[:SPEED_WORDS]
    weighted, transducer = [FSTMORPH, "phonetise", build], build / "phonetiser.hfstol"
    print("| command | words right, % | words a second | words a CPU second |\n|---|--:|--:|--:|")
    for name, command, sample in [
        ("phonetise BUILD", weighted, words),
        ("phonetise BUILD --best 5", [*weighted, "--best", "5"], words[::100]),
        ("phonetise phonetiser.hfstol", [FSTMORPH, "phonetise", transducer], words),
        ("hfst-lookup phonetiser.hfstol", ["hfst-lookup", "-q", transducer], words[::10]),
    ]:
        print(f"| `{name}` | {accuracy(command, gold)} | {speed(command, sample)} |")
    if shutil.which("espeak-ng"):
        sample = words[:: len(words) // ESPEAK_WORDS]
        print(f"| `espeak-ng -q --ipa -v de` | | {speed(['espeak-ng', '-q', '--ipa', '-v', 'de'], sample)} |")


def main() -> None:
    data = Path(sys.argv[1])
    if sys.argv[2:]:
        return report(data, Path(sys.argv[2]))
    with tempfile.TemporaryDirectory() as folder:
        command = [FSTMORPH, "build", "-o", folder, "--pronunciations", data / "pronunciation/de.train.tsv"]
        _, wall, cpu = timed(command, [])
        print(f"The build takes {wall:.0f} s, and {cpu:.0f} s of CPU.\n")
        report(data, Path(folder))


if __name__ == "__main__":
    main()
