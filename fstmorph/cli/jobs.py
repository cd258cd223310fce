"""`--jobs` and `--scheduler`: where a filter's pieces are worked on. The output is the same everywhere."""

import os
import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from typing import TypeVar

from fstmorph.cli.files import write
from fstmorph.runtime.analyser import Analyser

MAX_JOBS = 1024

Piece = TypeVar("Piece")
Answer = TypeVar("Answer")


def add_job_arguments(parser: ArgumentParser, cluster: bool) -> None:
    places = parser.add_mutually_exclusive_group()
    summary = "work in N processes, or in one for each core if N is left out"
    places.add_argument("-j", "--jobs", metavar="N", type=_job_count, nargs="?", const="all", default=1, help=summary)
    if cluster:
        places.add_argument("--scheduler", metavar="ADDRESS", help="work on a Dask cluster, such as tcp://host:8786")
    parser.set_defaults(scheduler=None)


def for_each_answer(
    options: Namespace,
    model: Analyser,
    work: Callable[[Analyser, Piece], Answer],
    pieces: Iterable[Piece],
    use: Callable[[Answer], object],
) -> None:
    if options.jobs == 1 and not options.scheduler:
        for piece in pieces:
            use(work(model, piece))
        return
    if options.scheduler:
        from fstmorph.integrations.dask import on_cluster

        answers = on_cluster(options.scheduler, model, work, pieces)
    else:
        from fstmorph.integrations.ordered import in_processes

        answers = in_processes(partial(work, model), pieces, options.jobs)
    # A pipe to a lost worker must not end the filter without a word, as one to its reader does.
    earlier = signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    try:
        with closing(answers):
            for answer in answers:
                use(answer)
    except BrokenPipeError:
        signal.signal(signal.SIGPIPE, earlier)
        signal.raise_signal(signal.SIGPIPE)
        raise


def write_answers(
    options: Namespace, model: Analyser, work: Callable[[Analyser, Piece], bytes], pieces: Iterable[Piece]
) -> None:
    for_each_answer(options, model, work, pieces, write)


def _job_count(text: str) -> int:
    if text in ("all", "0"):
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not text.isdecimal() or not 0 < int(text) <= MAX_JOBS:
        raise ArgumentTypeError(f"expected `all` or a number up to {MAX_JOBS}, and found {text!r}")
    return int(text)
