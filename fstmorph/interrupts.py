"""Puts off Ctrl-C and `kill` for the moments in which they would do harm or get lost."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupts_deferred() -> Iterator[None]:
    # Masking would not do: another thread, such as one of NumPy's, would take the signal instead.
    in_main_thread = threading.current_thread() is threading.main_thread()
    kinds = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if in_main_thread else ()
    arrived: list[int] = []
    handlers = {kind: signal.signal(kind, lambda number, _: arrived.append(number)) for kind in kinds}
    try:
        yield
    finally:
        for kind, handler in handlers.items():
            signal.signal(kind, handler)
        for number in arrived:
            signal.raise_signal(number)
