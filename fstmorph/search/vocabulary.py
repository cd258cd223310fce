"""Numbers the distinct words of a corpus as they come. Their analysis, which is most of the work, follows behind."""

import gc
import os
from collections import deque

from fstmorph.compiler.child import Child
from fstmorph.runtime.analyser import Analyser
from fstmorph.search.database import Connection, word_count
from fstmorph.search.keys import packed, store_entries
from fstmorph.search.words import Described, describe_words

# This bounds the memory, however many distinct words there are.
MAX_REMEMBERED = 1 << 19
BATCH_WORDS = 16_000
MAX_CHILDREN = min(os.cpu_count() or 1, 4)


class Vocabulary:
    """For one transaction, since another run may add words between two."""

    def __init__(self, database: Connection, model: Analyser) -> None:
        self._database, self._model = database, model
        self._numbers: dict[bytes, int] = {}
        self._count = self._stored = word_count(database)
        # The last words to be numbered, which no child has been given yet.
        self._new: list[str] = []
        self._children: deque[Child[Described]] = deque()

    def numbers(self, forms: list[bytes]) -> bytes:
        """The packed number of each of these distinct forms."""
        if len(self._numbers) > MAX_REMEMBERED:
            self.store()
            self._numbers.clear()
        numbers: list = list(map(self._numbers.get, forms))
        for place in [place for place, number in enumerate(numbers) if number is None]:
            form = forms[place].decode()
            row = self._stored and self._database.execute("SELECT id FROM words WHERE form = ?", (form,)).fetchone()
            numbers[place] = self._numbers[forms[place]] = row[0] if row else self._count
            if not row:
                self._new.append(form)
                self._count += 1
        if len(self._new) >= BATCH_WORDS:
            if len(self._children) >= MAX_CHILDREN:
                self._insert(self._children.popleft().result())
            self._children.append(Child(_describe_in_child, self._model, *self._take_new()))
        return packed(numbers)

    def store(self) -> None:
        last = describe_words(self._model, *self._take_new())
        while self._children:
            self._insert(self._children.popleft().result())
        self._insert(last)
        self._stored = self._count

    def _take_new(self) -> tuple[list[str], int]:
        new, self._new = self._new, []
        return new, self._count - len(new)

    def _insert(self, described: Described) -> None:
        self._database.executemany("INSERT INTO words VALUES (?, ?, ?, ?)", described.rows)
        store_entries(self._database, described.entries)


def _describe_in_child(model: Analyser, forms: list[str], first_number: int) -> Described:
    gc.disable()  # The process ends with its batch.
    return describe_words(model, forms, first_number)
