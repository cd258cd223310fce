"""Ctrl-C and `kill`: put off where they would do harm or get lost, and passed on to child processes."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_PR_SET_PDEATHSIG = 1


def heeded_interrupts() -> list[signal.Signals]:
    """Not those that are ignored, as a hang-up is under `nohup`."""
    kinds = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    return [kind for kind in kinds if signal.getsignal(kind) != signal.SIG_IGN]


def end_with_parent() -> None:
    """For a child of `multiprocessing`. A parent that is killed can't stop its children, which would wait for ever."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    if sys.platform == "linux":
        from ctypes import CDLL

        # No thread runs during a call into HFST, which may take minutes.
        CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def interrupts_deferred() -> Iterator[None]:
    # Masking would not do: another thread, such as one of NumPy's, would take the signal instead.
    in_main_thread = threading.current_thread() is threading.main_thread()
    heeded = heeded_interrupts() if in_main_thread else []
    arrived: list[int] = []
    handlers = {kind: signal.signal(kind, lambda number, _: arrived.append(number)) for kind in heeded}
    try:
        yield
    finally:
        for kind, handler in handlers.items():
            signal.signal(kind, handler)
        for number in arrived:
            signal.raise_signal(number)
