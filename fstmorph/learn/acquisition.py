"""Learns from text as it comes, and notes when each pattern is learned: `-ing` at 180 days, `-ed` at 360.

All that the learners use of a text is counts that add up. So old text is never read again, and a build from the
memory is the same as one from all the text at once.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from fstmorph.core.contexts import Contexts
from fstmorph.learn.signatures import learn_signatures

# A pattern is learned from the time when it keeps at least this many stems.
LEAST_STEMS = 5
# Signatures are found again whenever the text has grown by this share, so the whole takes time in step with the text.
GROWTH = 0.1
LEAST_CHUNK = 500


class Stage(NamedTuple):
    """What was known on a date, after so many words of text: how many stems each pattern had."""

    date: str
    tokens: int
    stems: dict[str, int]


class Milestone(NamedTuple):
    pattern: str
    date: str
    tokens: int
    stems: int


@dataclass
class Memory:
    """`files` has the hashes of what was read."""

    counts: Counter[str] = field(default_factory=Counter)
    contexts: Contexts = field(default_factory=Contexts)
    stages: list[Stage] = field(default_factory=list)
    files: list[str] = field(default_factory=list)

    @property
    def next_chunk(self) -> int:
        """How many words to gather before learning again."""
        return max(LEAST_CHUNK, round(GROWTH * self.counts.total()))

    def stage(self, date: str) -> Stage:
        """What the counts teach as they stand."""
        folded: Counter[str] = Counter()
        for word, count in self.counts.items():
            folded[word.lower()] += count
        stems = {
            str(pattern): count for pattern, count in learn_signatures(folded).stem_counts().items() if any(pattern)
        }
        return Stage(date, self.counts.total(), stems)

    def milestones(self) -> list[Milestone]:
        """The patterns that are known now, in the order of learning."""
        found = []
        for pattern, stems in self.stages[-1].stems.items() if self.stages else ():
            lacking = [number for number, stage in enumerate(self.stages) if stage.stems.get(pattern, 0) < LEAST_STEMS]
            if stems >= LEAST_STEMS:
                first = self.stages[max(lacking, default=-1) + 1]
                found.append(Milestone(pattern, first.date, first.tokens, stems))
        return sorted(found, key=lambda milestone: (milestone.tokens, -milestone.stems, milestone.pattern))
