"""Times the German build beside Snowball, flookup and hfst-lookup: wall time, best of three, taken in turns.

    python benchmarks/speed.py [DATA]

The text is DATA/text/de-drama.txt.gz. Without DATA it is ten million words drawn from the frequency list, which is
in lower case. Prints a Markdown table.
"""

import gzip
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import Stemmer

import fstmorph
from fstmorph.language import load_language
from fstmorph.pipeline.sources import fetch
from fstmorph.readers.material import read_material

FSTMORPH = Path(sys.executable).with_name("fstmorph")
BUILD = fstmorph.load("de").path
ENV = {**os.environ, "LC_ALL": "C.UTF-8"}
ROUNDS = 3

Job = Callable[[], object]


def running_text(data: list[str]) -> str:
    if data:
        return gzip.decompress(Path(data[0], "text/de-drama.txt.gz").read_bytes()).decode()
    german = load_language("de")
    source = next(source for source in german.sources if source.reader == "wordfreq")
    frequencies = read_material(source.reader, fetch(source, german.folder), german.code).frequencies
    return " ".join(random.Random(0).choices(list(frequencies), list(frequencies.values()), k=10_000_000))


def command(source: Path, *arguments: object) -> Job:
    def run() -> None:
        with source.open() as stdin:
            subprocess.run(list(map(str, arguments)), stdin=stdin, stdout=subprocess.DEVNULL, env=ENV, check=True)

    return run


def races(text: str, folder: Path) -> Iterator[tuple[str, Job, str, Job]]:
    def saved(name: str, lines: list[str]) -> Path:
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
        return folder / name

    words = re.findall(r"[^\W\d_]+", text)
    distinct = sorted(set(words))
    random.Random(0).shuffle(distinct)
    model = fstmorph.load("de")
    listed = [a for word in distinct[:50_000] for a in model.analyse(word)[:1] if a.tier == "listed"]
    tokens, types, some = saved("tokens", words), saved("types", distinct), saved("some", distinct[:50_000])
    prose, one = saved("prose", [text]), saved("one", ["Häusern"])
    analyses = saved("analyses", ["+".join([a.lemma, *a.tags]) for a in listed])

    snowball = command(tokens, "stemwords", "-l", "german")
    yield f"`stem`, {len(words):,} words, one a line", command(tokens, FSTMORPH, "stem", BUILD), "stemwords", snowball
    yield "`stem`, the same as running text", command(prose, FSTMORPH, "stem", BUILD), "stemwords", snowball
    yield (
        f"`analyse` with the lexicon, {len(distinct):,} distinct words",
        command(types, FSTMORPH, "analyse", BUILD / "lexicon.hfstol"),
        "flookup",
        command(types, "flookup", BUILD / "lexicon.foma"),
    )
    for name, verb, source, file in [
        ("`analyse`, 50,000 distinct words", "analyse", some, "analyser.hfstol"),
        ("`analyse`, one word", "analyse", one, "analyser.hfstol"),
        (f"`generate`, {len(listed):,} analyses", "generate", analyses, "generator.hfstol"),
    ]:
        stock = command(source, "hfst-lookup", "-q", "-C", "priority-union", BUILD / file)
        yield name, command(source, FSTMORPH, verb, BUILD), "hfst-lookup", stock
    for batch in words, words[:100_000]:
        yield (
            f"`stem_words`, {len(batch):,} words, from loading on",
            lambda batch=batch: fstmorph.load("de").stem_words(batch),
            "PyStemmer",
            lambda batch=batch: Stemmer.Stemmer("german").stemWords(batch),
        )


def seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main() -> None:
    print("| job | seconds | peer | seconds | times as fast |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, ours, peer, theirs in races(running_text(sys.argv[1:]), Path(folder)):
            our_time, their_time = map(
                min, zip(*[(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)], strict=True)
            )
            print(f"| {name} | {our_time:.2f} | {peer} | {their_time:.2f} | {their_time / our_time:.1f} |", flush=True)


if __name__ == "__main__":
    main()
