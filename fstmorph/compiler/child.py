"""Work in a child process: HFST aborts on many errors, and a second core halves the wait."""

import multiprocessing
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from fstmorph.errors import BuildError

Result = TypeVar("Result")


class Child(Generic[Result]):
    """Starts at once. It is forked, so the arguments are not copied, and it ends when its parent does."""

    def __init__(self, function: Callable[..., Result], *arguments: Any) -> None:
        self._name = function.__name__
        context = multiprocessing.get_context("fork")
        self._answer, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(sender, function, arguments), daemon=True)
        self._process.start()
        sender.close()

    def result(self) -> Result:
        try:
            error, value = self._answer.recv()
        except EOFError:
            self._process.join()
            raise BuildError(
                f"The step {self._name!r} ended with status {self._process.exitcode}. "
                "If HFST printed no reason above, the machine may have run out of memory."
            ) from None
        finally:
            self._answer.close()
        self._process.join()
        if error:
            raise error
        return value


def _run(sender: Connection, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    # The parent reports an interruption, once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # multiprocessing lets no daemon have children of its own.
    multiprocessing.current_process().daemon = False
    try:
        answer = None, function(*arguments)
    except Exception as error:
        answer = error, None  # type: ignore[assignment]
    sender.send(answer)
