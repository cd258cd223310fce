"""Times `index`, and the first page of each kind of query, beside SQLite's FTS5 and grep.

    python benchmarks/search.py DATA [MODEL]

The text is DATA/text/de-drama.txt.gz, and MODEL is `de` by default. The peers know only forms, so they are asked only
for those. Query times are the median of five. Prints Markdown tables. Memory is read from Linux's /proc.
"""

import gzip
import os
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import httpx

from fstmorph.search.corpus import Corpus

FSTMORPH = str(Path(sys.executable).with_name("fstmorph"))
ENV = {**os.environ, "LC_ALL": "C.UTF-8"}
PAGE = 50
# With the words that the peers look for. The last three have few hits or none, so the whole corpus is read.
QUERIES = {
    "der": "der",
    "lemma:Teil": "",
    "tags:N;DAT;PL": "",
    "morph:ge": "",
    "part:Haus": "",
    "sound:Meier": "",
    "*ung": "",
    "tags:DET tags:ADJ tags:N": "",
    "Xanthippe": "Xanthippe",
    "der der der der": "der der der der",
    "tags:N tags:V tags:N tags:V tags:ADJ tags:V tags:V": "",
}


def megabytes(pid: int) -> float:
    """Of the process and its children, with shared pages counted once."""
    with suppress(OSError, TypeError):
        own = int(re.search(r"Pss: *(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) / 1000
        return own + sum(
            megabytes(int(child)) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        )
    return 0


def index_row(name: str, command: list[object], index: Path) -> str:
    start, spent, peak = time.perf_counter(), sum(os.times()[2:4]), 0.0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.2)
    assert process.returncode == 0
    seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - spent
    return f"| {name} | {seconds:.1f} s | {cpu:.1f} s | {peak:.0f} MB | {index.stat().st_size / 1e6:.0f} MB |"


def make_fts5(text: str, index: str) -> None:
    with closing(sqlite3.connect(index)) as database, database, Path(text).open(encoding="utf-8") as lines:
        database.execute("CREATE VIRTUAL TABLE lines USING fts5(text, tokenize='unicode61 remove_diacritics 0')")
        database.executemany("INSERT INTO lines VALUES (?)", zip(lines))


def ask_fts5(index: Path, words: str) -> None:
    with closing(sqlite3.connect(index)) as database:
        statement = "SELECT rowid, snippet(lines, 0, '[', ']', '', 14) FROM lines(?) LIMIT ?"
        database.execute(statement, (f'"{words}"', PAGE)).fetchall()


def command(*arguments: object) -> Callable[[], object]:
    # Into a pipe, since grep stops at the first hit if its output is thrown away.
    return partial(subprocess.run, list(map(str, arguments)), capture_output=True, env=ENV, check=True)


def milliseconds(job: Callable[[], object]) -> str:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return f"{1000 * statistics.median(times):.1f}"


def query_row(query: str, corpus: Corpus, api: httpx.Client, text: Path, fts5: Path) -> str:
    words = QUERIES[query]
    jobs = [
        lambda: list(islice(corpus.hits(query), PAGE)),
        lambda: api.get("api/search", params={"q": query, "limit": PAGE}).raise_for_status(),
        command(FSTMORPH, "search", corpus.path, query, "--limit", PAGE),
        words and partial(ask_fts5, fts5, words),
        words and command("grep", "-niwE", "-m", PAGE, words.replace(" ", r"\W+"), text),
    ]
    return f"| `{query}` | {corpus.count(query):,} | {' | '.join(job and milliseconds(job) for job in jobs)} |"


def main(data: str, model: str = "de") -> None:
    with tempfile.TemporaryDirectory() as folder:
        text, index, fts5 = (Path(folder, name) for name in ("plays.txt", "plays.db", "fts5.db"))
        text.write_bytes(gzip.decompress(Path(data, "text/de-drama.txt.gz").read_bytes()))
        print("| indexing | time | processor time | peak memory | size |\n|---|--:|--:|--:|--:|")
        print(index_row("`fstmorph index`", [FSTMORPH, "index", model, text, "-o", index], index))
        print(index_row("FTS5, forms only", [sys.executable, __file__, "--fts5", text, fts5], fts5))
        corpus = Corpus(index)
        serve = [FSTMORPH, "serve", model, "--index", str(index), "--gold", f"{folder}/gold.tsv", "--port", "0"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
            try:
                api = httpx.Client(base_url=re.search(r"http\S+", server.stdout.readline())[0], trust_env=False)
                print(f"\n| first {PAGE} hits, in ms | all hits | Python | HTTP | command | FTS5 | grep |")
                print("|---" + "|--:" * 6 + "|")
                for query in QUERIES:
                    if corpus.contents().model["phonetiser"] or not query.startswith("sound:"):
                        print(query_row(query, corpus, api, text, fts5), flush=True)
            finally:
                server.terminate()


if __name__ == "__main__":
    make_fts5(*sys.argv[2:]) if sys.argv[1:2] == ["--fts5"] else main(*sys.argv[1:])
