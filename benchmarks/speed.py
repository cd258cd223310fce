"""Times every command, Python call and HTTP call on one item, a usual input and ten times that, beside its peer.

    python benchmarks/speed.py [DATA] [--only PATTERN]

Without DATA the German text is drawn from the frequency list, and the jobs that need tables, pronunciations or
spellings are left out. Prints a Markdown table.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from speed_jobs import JOBS, Job

import fstmorph

SIZES = ("one", "usual", "large")
ROUNDS = 3
# A job that takes longer than this is timed only once.
PATIENCE = 2.0
ENV = {
    **os.environ,
    "LC_ALL": "C.UTF-8",
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "DE": str(fstmorph.load("de").path),
}


class Cost(NamedTuple):
    """`megabytes` is the peak of the largest process."""

    seconds: float
    megabytes: float


def run(command: str, source: Path) -> Cost:
    env = {**ENV, "IN": source.name, "SIZE": source.suffix[1:]}
    with source.open() as stdin, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, shell=True, cwd=source.parent, env=env, stdin=stdin, stdout=subprocess.DEVNULL, stderr=messages
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        messages.seek(0)
        said = messages.read()
    if process.returncode:
        sys.exit(f"{command} failed on {source.name}:\n{said}")
    own = re.search(r"seconds (\S+)\n$", said)
    return Cost(float(own[1]) if own else seconds, usage.ru_maxrss / 1024)


def race(job: Job, source: Path) -> list[Cost]:
    """The best run of ours and of any peer, taken in turns."""
    runs: list[list[Cost]] = []
    while len(runs) < ROUNDS and not (runs and runs[0][0].seconds > PATIENCE):
        if job.before:
            run(job.before, source)
        runs.append([run(command, source) for command in (job.ours, job.peer) if command])
    return list(map(min, zip(*runs, strict=True)))


def row(job: Job, folder: Path) -> str:
    one, usual, large = (race(job, folder / f"{job.source}.{size}") for size in SIZES)
    times = [
        f"{costs[0].seconds:.3f}" if costs[0].seconds < 1 else f"{costs[0].seconds:.1f}"
        for costs in (one, usual, large)
    ]
    memory = "" if job.name.startswith("HTTP") else f"{large[0].megabytes:.0f}"
    ratios = " / ".join(f"{costs[1].seconds / costs[0].seconds:.1f}" for costs in (one, usual, large) if job.peer)
    growth = f"{large[0].seconds / usual[0].seconds:.1f}"
    return "| " + " | ".join([job.name, job.source, *times, growth, memory, job.peer_name, ratios]) + " |"


@contextmanager
def served(folder: str) -> Iterator[None]:
    command = [Path(sys.executable).with_name("fstmorph"), "serve", "de", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            ENV["API"] = re.findall(r"http\S+", server.stdout.readline())[0] + "api/"
            yield
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="?")
    parser.add_argument("--only", default="", metavar="PATTERN", help="a regular expression for the names of jobs")
    options = parser.parse_args()
    print("| job | input | one, s | a tenth, s | all, s | growth | MB | peer | times as fast |")
    print("|---|---|--:|--:|--:|--:|--:|---|--:|")
    with tempfile.TemporaryDirectory() as folder, served(folder):
        # In a process of its own, since a child's peak memory starts from that of its parent.
        writing = [sys.executable, Path(__file__).with_name("speed_inputs.py"), folder]
        subprocess.run(writing + [options.data] * bool(options.data), check=True)
        for job in JOBS:
            if re.search(options.only, job.name) and Path(folder, f"{job.source}.one").exists():
                print(row(job, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
