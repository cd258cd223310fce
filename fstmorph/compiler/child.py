"""Work in a child process: HFST aborts on many errors, and a second core halves the wait."""

import multiprocessing
import signal
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar, cast

from fstmorph.errors import BuildError
from fstmorph.interrupts import end_with_parent, heeded_interrupts, interrupts_deferred
from fstmorph.progress import step

Result = TypeVar("Result")


class Child(Generic[Result]):
    """Starts at once. It is forked, so the arguments are not copied, and it ends when its parent does."""

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        context = multiprocessing.get_context("fork")
        self._answer, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(sender, function, arguments), daemon=True)
        # Python drops an interruption that comes during a fork.
        with interrupts_deferred():
            self._process.start()
        sender.close()

    def fileno(self) -> int:
        return self._answer.fileno()

    def result(self) -> Result:
        try:
            error, value = self._answer.recv()
        except (EOFError, OSError):
            self._process.join()
            raise BuildError(
                f"A child process ended with status {self._process.exitcode}. "
                "If no reason is printed above, the machine may have run out of memory."
            ) from None
        finally:
            self._answer.close()
        self._process.join()
        if error:
            raise error
        return value


def in_children(jobs: Mapping[str, Callable[[], Result]], at_once: int = 2) -> dict[str, Result]:
    """Run the named jobs in order, a few at a time, each in a process that gives its memory back when it ends."""
    waiting = list(jobs)
    running: dict[Any, str] = {}
    results = {}
    while waiting or running:
        while waiting and len(running) < at_once:
            name = waiting.pop(0)
            running[Child(_announced, name, jobs[name])] = name
        for child in list(wait(running)):
            results[running.pop(child)] = cast(Child[Result], child).result()
    return {name: results[name] for name in jobs}


def _announced(name: str, job: Callable[[], Result]) -> Result:
    with step(name):
        return job()


def _run(sender: Connection, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    # The parent reports an interruption, once.
    for kind in (*heeded_interrupts(), signal.SIGTERM):
        signal.signal(kind, signal.SIG_DFL)
    # multiprocessing lets no daemon have children of its own.
    multiprocessing.current_process().daemon = False
    end_with_parent()
    try:
        answer = None, function(*arguments)
    except Exception as error:
        answer = error, None  # type: ignore[assignment]
    sender.send(answer)
