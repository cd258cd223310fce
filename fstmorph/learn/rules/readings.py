"""Learns to analyse unseen forms from the way that known forms end.

Of the known capitalised forms that end in `asts`, nearly all lose their `s` and are genitives or plurals.
So `Podcasts` is a form of `Podcast`. Each ending's counts are smoothed towards those of the next shorter
one, and an ending is kept only as far as it reads the known forms better than that shorter one does.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from math import log
from operator import itemgetter
from typing import NamedTuple

from fstmorph.core.tags import Tags
from fstmorph.learn.align import shared_start
from fstmorph.learn.rules.phrases import first_words, learn_phrasing
from fstmorph.learn.rules.split import Split, head_parts
from fstmorph.learn.rules.tries import (
    Branch,
    EdgeTries,
    Endings,
    Line,
    Opening,
    Tracker,
    longest_prefix,
    without_repeats,
)
from fstmorph.progress import counted

LONGEST_ENDING = 12
MOST_HEADS = 300
# Forms that share a longer ending are often compounds of one word, so n of them count as n to this power.
DAMPING = 0.8
# How many forms' worth of trust the shorter ending gets.
SMOOTHING = 1.0
NEGLIGIBLE = 2e-4
LEAST_GAIN = 1e-6


@dataclass(frozen=True)
class ReadingSettings:
    """How much a guesser says about a word, and how large it may grow."""

    most_lines: int = 32
    most_lemmas: int = 12
    # A lemma after the first needs this probability.
    runner_up: float = 0.0005
    # A line needs this share of the probability of its lemma's best line.
    line_share: float = 0.001
    # Unless its best lemma has this probability, and it has this many letters after its head, a word stays as it is.
    confidence: float = 0.0
    shortest_word: int = 2
    # The tags of a word that stays as it is for want of evidence: in lower case, and capitalised.
    unknown_tags: Tags = ("X",)
    name_tags: Tags = ("X",)
    # Roughly the states of the automaton, each of which costs an arc or two for every common letter.
    most_states: int = 12_000
    # An ending needs this many forms.
    fewest_forms: int = 1
    with_spaces: bool = True


class _Head(NamedTuple):
    """`abge` to `ab` and `ge` to nothing are the same head: `ge` is dropped."""

    dropped: str
    added: str


class _Edit(NamedTuple):
    head: _Head
    strip: int
    add: str


class _Kind(NamedTuple):
    """Words that begin alike, as far as analysis goes. Each kind has a trie of endings."""

    capitalised: bool
    heads: tuple[_Head, ...]


_NO_HEAD = _Head("", "")
_UNCHANGED = _Edit(_NO_HEAD, 0, "")
# A way to read a form: an edit that gives the lemma, and all the cells that the form fills.
_Reading = tuple[_Edit, tuple[Tags, ...]]
_Decision = dict[_Edit, dict[Tags, float]]


def learn_readings(splits: Sequence[Split], settings: ReadingSettings) -> EdgeTries:
    # A form that leaves out the rest of a phrase is a form of the first word, and must not teach that rest.
    if settings.with_spaces and learn_phrasing(splits) == "drop":
        splits = first_words(splits, "drop")
    readings, forms = _read_forms(splits, settings.with_spaces)
    openings = _openings(_common_heads(splits), forms)
    kinds = {prefix: _Kind(prefix[:1].isupper(), tuple(sorted(heads))) for prefix, (_, heads) in openings.items()}
    samples: dict[_Kind, list[tuple[str, int]]] = {kind: [] for kind in kinds.values()}
    longest = max(map(len, openings))
    for form, reading in forms:
        prefix = longest_prefix(form[:longest], openings)
        strip, heads = openings[prefix]
        edit = readings[reading][0]
        if edit.head in heads and strip + edit.strip <= len(form):
            # In lower case, `Kämpfe` is evidence for `Stierkämpfe`.
            rest = form[strip:] if strip or edit.strip == len(form) else form[:1].lower()[:1] + form[1:]
            samples[kinds[prefix]].append((rest[::-1], reading))

    learner = _EndingLearner(readings, settings)
    headless = [sample for found in samples.values() for sample in found if readings[sample[1]][0].head == _NO_HEAD]
    found = {kind: learner.endings(kind, own, headless) for kind, own in counted(samples.items(), "Learning endings")}
    return _assemble(openings, kinds, _within_budget(found, settings.most_states), settings)


def _read_forms(splits: Sequence[Split], with_spaces: bool) -> tuple[list[_Reading], list[tuple[str, int]]]:
    """The distinct readings, and each form with its reading's number."""
    numbers: dict[_Reading, int] = {}
    known: dict[tuple[int, int, int], list[tuple[str, str, int]]] = {}
    forms = []
    for split in splits:
        key = id(split.cells), id(split.head), id(split.tail)
        if key not in known:
            cells: dict[tuple[str, str], list[Tags]] = defaultdict(list)
            for tags, head, tail in zip(split.cells, split.head.replacements, split.tail.replacements, strict=True):
                before, after = head_parts(head)
                cells[before, tail + after].append(tags)
            known[key] = []
            for (before, after), filled in cells.items():
                edit = _undo(before, split.head.letters, after, split.tail.letters)
                known[key].append((before, after, numbers.setdefault((edit, tuple(filled)), len(numbers))))
        stem = split.stem
        forms += [(before + stem + after, number) for before, after, number in known[key]]
    return list(numbers), forms if with_spaces else [item for item in forms if " " not in item[0]]


def _undo(before: str, lemma_head: str, after: str, lemma_tail: str) -> _Edit:
    kept = shared_start(after, lemma_tail)
    tail = len(after) - kept, lemma_tail[kept:]
    if before == lemma_head:
        return _Edit(_NO_HEAD, *tail)
    kept = shared_start(before, lemma_head)
    return _Edit(_Head(before[kept:], lemma_head[kept:]), *tail)


def _common_heads(splits: Sequence[Split]) -> list[tuple[str, _Head]]:
    """A change at the front that one word in hundreds has, as `fechten` has `focht`, would only mislead."""
    counts: Counter[tuple[str, _Head]] = Counter()
    for head, count in Counter(split.head for split in splits).items():
        for before in dict.fromkeys(head_parts(replacement)[0] for replacement in head.replacements):
            if before != head.letters:
                counts[before, _undo(before, head.letters, "", "").head] += count
    # Where tables are sparse or prefixes many, most heads are rare and all are needed.
    rare = sum(count for count in counts.values() if count < 3)
    fewest = 3 if len(splits) >= 200 and rare < len(splits) / 8 else 1
    return [key for key, count in counts.most_common(MOST_HEADS) if count >= fewest]


def _openings(heads: list[tuple[str, _Head]], forms: list[tuple[str, int]]) -> dict[str, tuple[int, dict[_Head, str]]]:
    """For each prefix: how many of its letters are rewritten, and what each head that fits makes of them."""
    capitals = sorted({form[0] for form, _ in forms if form[:1].isupper()})
    openings = {}
    for opening in ["", *capitals, *(prefix for prefix, _ in heads)]:
        fitting = sorted((prefix, head) for prefix, head in heads if opening.startswith(prefix))
        strip = max((len(prefix) for prefix, _ in fitting), default=0)
        written = {_NO_HEAD: opening[:strip]}
        for prefix, head in fitting:
            written[head] = prefix[: len(prefix) - len(head.dropped)] + head.added + opening[len(prefix) : strip]
        openings[opening] = strip, written
    return openings


class _Ending(NamedTuple):
    suffix: str
    gain: float
    decision: _Decision


class _Node(NamedTuple):
    counts: Counter[int]
    damped: dict[int, float]
    children: dict[str, "_Node"]


class _EndingLearner:
    def __init__(self, readings: list[_Reading], settings: ReadingSettings) -> None:
        self._readings = readings
        self._settings = settings

    def endings(self, kind: _Kind, own: list[tuple[str, int]], headless: list[tuple[str, int]]) -> list[_Ending]:
        """Every ending that reads its forms better than the next shorter one. Samples are spelled backwards."""
        # A few forms of other kinds stand in for what this kind has had no chance to show: `ge` may be part of a stem.
        borrowed = headless[:: max(1, len(headless) // 300) | 1] if len(own) < 3000 else []
        weight = min(1.0, 0.1 * (len(own) + 1) / (len(borrowed) + 1))
        roots = [(self._trie(sorted(own)), 1.0), (self._trie(sorted(borrowed)), weight)]
        return list(self._descend(kind, "", roots, {}, None))

    def _trie(self, samples: list[tuple[str, int]]) -> _Node:
        words, labels = [word for word, _ in samples], [label for _, label in samples]

        def node(start: int, end: int, depth: int, settled: int) -> _Node:
            counts = Counter(labels[start:end])
            # Three endings in a row with a single reading outweigh the smoothing, so longer ones add nothing.
            settled += len(counts) == 1 and self._readings[labels[start]][0].strip <= depth
            if settled == 3 or depth == LONGEST_ENDING:
                return _Node(counts, {label: count**DAMPING for label, count in counts.items()}, {})
            children = {}
            damped: dict[int, float] = defaultdict(float)
            while start < end:
                if len(words[start]) == depth:
                    damped[labels[start]] += 1
                    start += 1
                    continue
                ending = words[start][: depth + 1]
                stop = bisect_left(words, ending + "\U0010ffff", start + 1, end)
                if stop - start < self._settings.fewest_forms:
                    for label in labels[start:stop]:
                        damped[label] += 1
                else:
                    child = children[ending[-1]] = node(start, stop, depth + 1, settled)
                    for label, count in child.damped.items():
                        damped[label] += count**DAMPING
                start = stop
            return _Node(counts, damped, children)

        return node(0, len(samples), 0, 0)

    def _descend(
        self,
        kind: _Kind,
        suffix: str,
        nodes: list[tuple[_Node, float]],
        shorter: dict[int, float],
        inherited: _Decision | None,
    ) -> Iterator[_Ending]:
        masses = {label: SMOOTHING * probability for label, probability in shorter.items()}
        for node, weight in nodes:
            for label, count in node.damped.items():
                if self._readings[label][0].strip <= len(suffix):
                    masses[label] = masses.get(label, 0.0) + weight * count
        total = sum(masses.values())
        probabilities = {label: mass / total for label, mass in masses.items() if mass > NEGLIGIBLE * total}
        merit, best_possible = self._merit(inherited, nodes) if inherited else 0.0, self._ceiling(suffix, nodes)
        if inherited is None or merit < best_possible - LEAST_GAIN:
            # With no letter to go by, a cautious guesser knows nothing.
            decision = self._decide(kind, probabilities if suffix or not self._settings.confidence else {})
            gain = self._merit(decision, nodes) - merit if inherited else float("inf")
            if gain > LEAST_GAIN:
                yield _Ending(suffix, gain, decision)
                inherited = decision
        elif merit > sum(weight * node.counts.total() for node, weight in nodes) - LEAST_GAIN:
            return
        for letter in sorted({letter for node, _ in nodes for letter in node.children}):
            children = [(node.children[letter], weight) for node, weight in nodes if letter in node.children]
            yield from self._descend(kind, letter + suffix, children, probabilities, inherited)

    def _decide(self, kind: _Kind, probabilities: dict[int, float]) -> _Decision:
        """The lines to give and their probabilities, by edit, the likeliest edit first."""
        settings = self._settings
        by_edit: dict[_Edit, float] = defaultdict(float)
        for label, probability in probabilities.items():
            by_edit[self._readings[label][0]] += probability
        edits = nlargest(settings.most_lemmas, by_edit, key=by_edit.__getitem__)
        if not edits or by_edit[edits[0]] < settings.confidence:
            return {_UNCHANGED: {_unknown(kind, settings): 1.0}}
        cells: _Decision = {e: defaultdict(float) for e in edits if e == edits[0] or by_edit[e] >= settings.runner_up}
        for label, probability in probabilities.items():
            edit, filled = self._readings[label]
            if edit in cells:
                for tags in filled:
                    cells[edit][tags] += probability
        # A lemma's best line has the lemma's probability, so that the order of lines is the order of lemmas.
        lines = []
        for edit, found in cells.items():
            best = max(found.values())
            lines += [
                (by_edit[edit] * p / best, edit, tags) for tags, p in found.items() if p >= settings.line_share * best
            ]
        decision: _Decision = defaultdict(dict)
        for probability, edit, tags in nlargest(settings.most_lines, lines, key=itemgetter(0)):
            decision[edit][tags] = probability
        return dict(decision)

    def _ceiling(self, suffix: str, nodes: list[tuple[_Node, float]]) -> float:
        """The merit that no decision at this ending can pass."""
        by_edit: dict[_Edit, float] = defaultdict(float)
        for node, weight in nodes:
            for label, count in node.counts.items():
                if (edit := self._readings[label][0]).strip <= len(suffix):
                    by_edit[edit] += weight * count
        return (max(by_edit.values(), default=0) + sum(by_edit.values())) / 2

    def _merit(self, decision: _Decision, nodes: list[tuple[_Node, float]]) -> float:
        """For each form, half a point if its lemma comes first, and up to half a point for its cells."""
        first = next(iter(decision))
        merit = 0.0
        for node, weight in nodes:
            for label, count in node.counts.items():
                edit, filled = self._readings[label]
                if lines := decision.get(edit):
                    merit += weight * count * ((edit == first) + sum(map(lines.__contains__, filled)) / len(filled))
        return merit / 2


def _unknown(kind: _Kind, settings: ReadingSettings) -> Tags:
    return settings.name_tags if kind.capitalised else settings.unknown_tags


def _within_budget(found: dict[_Kind, list[_Ending]], most_states: int) -> dict[_Kind, dict[str, _Decision]]:
    """The endings that gain most. Each costs a state for every prefix of it, once for every head that it uses."""
    kept: dict[_Kind, dict[str, _Decision]] = {kind: {} for kind in found}
    states: set[tuple[_Kind, _Head, str]] = set()
    ranked = [(kind, ending) for kind, endings in found.items() for ending in endings]
    for kind, (suffix, _, decision) in sorted(ranked, key=lambda item: (-item[1].gain, len(item[1].suffix))):
        if suffix and len(states) >= most_states:
            break
        kept[kind][suffix] = decision
        states.update((kind, edit.head, suffix[: end + 1]) for edit in decision for end in range(len(suffix)))
    return kept


def _assemble(
    openings: dict[str, tuple[int, dict[_Head, str]]],
    kinds: dict[str, _Kind],
    decisions: dict[_Kind, dict[str, _Decision]],
    settings: ReadingSettings,
) -> EdgeTries:
    numbers: dict[tuple[_Kind, _Head], int] = {}
    endings: list[Endings] = []
    for kind, by_suffix in decisions.items():
        for head in kind.heads:
            trie = without_repeats({suffix: _lines(decision, head) for suffix, decision in by_suffix.items()})
            too_short = {"": _lines({_UNCHANGED: {_unknown(kind, settings): 1.0}}, head)}
            numbers[kind, head] = len(endings)
            name = {"": _lines({_UNCHANGED: {settings.name_tags: 1.0}}, head)}
            cautious = settings.confidence > 0 and not kind.capitalised
            endings.append((*[too_short] * settings.shortest_word, trie, name if cautious else trie))
    branches = {
        prefix: Opening(strip, tuple(Branch(before, numbers[kinds[prefix], head]) for head, before in heads.items()))
        for prefix, (strip, heads) in openings.items()
    }
    # The tracker counts letters up to the shortest word. Its last state is for a capital inside, as in `iPhone`.
    enough = settings.shortest_word
    moves = [(min(length + 1, enough), enough + 1 if length else 1) for length in range(enough + 1)]
    capitals = {prefix: 1 for prefix in openings if len(prefix) == 1 and prefix.isupper() and settings.confidence}
    return EdgeTries(branches, endings, Tracker(capitals, (*moves, (enough + 1, enough + 1))))


def _lines(decision: _Decision, head: _Head) -> tuple[Line, ...]:
    """Weights go in halves, which lets many endings share an exit. The best lemma keeps a lead in any case."""
    return tuple(
        Line(edit.strip, edit.add, tags, round(-2 * log(min(probability, 1.0))) / 2 + (rank > 0) / 16)
        for rank, (edit, cells) in enumerate(decision.items())
        if edit.head == head
        for tags, probability in cells.items()
    )
