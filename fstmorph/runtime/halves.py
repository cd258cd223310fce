"""Shares a long job between two cores. The search releases the GIL, and mostly waits for memory."""

from collections.abc import Callable
from functools import cached_property, partial
from threading import Thread
from typing import TypeVar

from fstmorph.runtime.lookup import Lookup

# Fewer are looked up in less time than a thread takes to start.
LEAST_WORDS = 256

Job = TypeVar("Job")
Answer = TypeVar("Answer")


def in_two_threads(first: Callable[[], Answer], second: Callable[[], Answer]) -> tuple[Answer, Answer]:
    """With a bare thread, since importing `concurrent.futures` takes longer than stemming a short text."""
    answers: list[Answer] = []
    errors: list[Exception] = []

    def run_second() -> None:
        try:
            answers.append(second())
        except Exception as error:
            errors.append(error)

    other = Thread(target=run_second)
    other.start()
    try:
        answer = first()
    finally:
        other.join()
    if errors:
        raise errors[0]
    return answer, answers[0]


class Halves:
    """For one thread. The second lasts only as long as a job, so a process may fork at any time between jobs."""

    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup

    @cached_property
    def spare(self) -> Lookup:
        return Lookup(self.lookup.tiers, self.lookup.make_normaliser)

    def run(self, work: Callable[[Lookup, Job], Answer], first: Job, second: Job) -> tuple[Answer, Answer]:
        return in_two_threads(partial(work, self.lookup, first), partial(work, self.spare, second))

    def best_lemmas(self, words: list[bytes]) -> list[tuple[bytes, float, int]]:
        """As `Lookup.best_lemmas`."""
        if len(words) < LEAST_WORDS:
            return self.lookup.best_lemmas(words)
        first, second = self.run(Lookup.best_lemmas, words[::2], words[1::2])
        lemmas = first + second
        lemmas[::2], lemmas[1::2] = first, second
        return lemmas
