"""Answers by word type. Most of a text repeats, and `map(memo.__getitem__, words)` runs no Python for a known word."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress, count
from operator import not_
from typing import Generic, TypeVar

MAX_ANSWERS = 1 << 17
# A longer string seldom comes again, and would undo the bound on memory.
LONGEST_KEY = 100

Key = TypeVar("Key", bound=str | bytes | tuple)
Answer = TypeVar("Answer")


class Memo(dict[Key, Answer]):
    """Starts afresh when it is full. Threads may share it: at worst, two work out the same answer."""

    __slots__ = ("_answer",)

    def __init__(self, answer: Callable[[Key], Answer]) -> None:
        self._answer = answer

    def __missing__(self, key: Key) -> Answer:
        answer = self._answer(key)
        if len(self) >= MAX_ANSWERS:
            self.clear()
        if len(key) <= LONGEST_KEY:
            self[key] = answer
        return answer

    def each(self, keys: Iterable[Key]) -> list[Answer]:
        return list(map(self.__getitem__, keys))


class BatchMemo(Generic[Key, Answer]):
    """Likewise, for answers that are quicker to find together, as lookups are. No answer is false."""

    def __init__(self, answers: Callable[[list[Key]], Iterable[Answer]]) -> None:
        self._answers = answers
        self._known: dict[Key, Answer] = {}

    def each(self, keys: Sequence[Key]) -> list[Answer]:
        found: list = list(map(self._known.get, keys))
        if not all(found):
            gaps = list(compress(count(), map(not_, found)))
            new = list(dict.fromkeys([keys[place] for place in gaps]))
            answers = dict(zip(new, self._answers(new), strict=True))
            for place in gaps:
                found[place] = answers[keys[place]]
            if len(self._known) >= MAX_ANSWERS:
                self._known.clear()
            self._known.update([pair for pair in answers.items() if len(pair[0]) <= LONGEST_KEY])
        return found
