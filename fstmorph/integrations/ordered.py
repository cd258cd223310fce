"""Runs a filter's pieces side by side, and gives the answers in order, each as soon as it is ready."""

import multiprocessing
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from queue import Queue
from typing import Any, TypeVar

from fstmorph.errors import FstmorphError
from fstmorph.interrupts import end_with_parent

Piece = TypeVar("Piece")
Answer = TypeVar("Answer")

_work: Callable[[Any], Any]


def in_order(submit: Callable[[Piece], Any], pieces: Iterable[Piece], window: int) -> Iterator[Any]:
    """`submit` gives a future. About `window` pieces are under way at a time, so memory stays flat.

    A thread reads, so that a pause in the input holds back no answer. Its errors come in their turn.
    """
    futures: Queue[Any] = Queue(window)

    def read() -> None:
        try:
            for piece in pieces:
                futures.put(submit(piece))
        except Exception as error:
            failed: Future[None] = Future()
            failed.set_exception(error)
            futures.put(failed)
        futures.put(None)

    threading.Thread(target=read, daemon=True).start()
    while (future := futures.get()) is not None:
        yield future.result()


def in_processes(work: Callable[[Piece], Answer], pieces: Iterable[Piece], count: int) -> Generator[Answer, None, None]:
    """The processes are forked, so they share the model's pages, and `work` keeps its caches in each."""
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (work,))
    try:
        # The first task forks them all, which is safe only before there are threads.
        pool.submit(int).result()
        yield from in_order(lambda piece: pool.submit(_run, piece), pieces, 2 * count)
    except BrokenProcessPool:
        raise FstmorphError(
            "A job was killed, so the output is incomplete. If memory is short, lower --jobs."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()


def _run(piece: object) -> object:
    return _work(piece)
