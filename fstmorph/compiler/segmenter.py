"""Compiles morphs into transducers that copy a word and write a space at each cut: `Abgebaut` to `Ab ge bau t`.

The best path of the guesser is the Viterbi segmentation. The stock tools follow every path, so the guesser has no loop
over morphs: it reads up to three known stems, or one new stem in a single way for each head.
"""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fstmorph.compiler.minimal import StandIns, minimal_transducer
from fstmorph.core.fst import ARC, WEIGHT_STEPS, Fst, FstBuilder
from fstmorph.core.letters import folded
from fstmorph.core.symbols import EPSILON, IDENTITY
from fstmorph.learn.morphs.grammar import CUT, MorphGrammar
from fstmorph.learn.morphs.model import JOINERS, MorphModel

MOST_STEMS = 3
# A joined word such as `E-Mail` that was given as a whole is lighter than its pieces.
JOINER_COST = 1.0
# Capitals that lower to these letters, though the letters do not raise to them.
_ODD_CAPITALS = {"i": "İ", "ß": "ẞ"}


def listed_segmenter(model: MorphModel) -> Fst:
    """The model's words in any letter case, alone or with joiners between them."""
    spelled = {word: CUT.join([morph.text for morph in morphs]) for word, morphs in model.words.items()}
    exact = {spelled.pop(word): 0.0 for word in list(spelled) if word != folded(word)}
    network = _Network()
    piece, end = network.state(), network.state(final=True)
    network.connect(0, piece)
    network.insert(piece, end, dict.fromkeys(spelled.values(), float(bool(exact))))
    network.join(end, piece)
    fst = _in_any_case(network.build(), True)
    return fst.union(_strings(exact)) if exact else fst


def guessing_segmenter(grammar: MorphGrammar) -> Fst:
    """Any string. Of pieces with joiners between them, all but the last are taken for new stems with a tail."""
    network = _Network()
    piece, earlier, headed, last_stem = (network.state() for _ in range(4))
    end = network.state(final=True)
    network.connect(0, piece)
    _add_new_stem(network, grammar, piece, piece, earlier)
    network.join(earlier, piece)
    _add_stray_joiners(network, piece, earlier, end)

    network.insert(piece, headed, grammar.heads)
    network.insert(headed, last_stem, grammar.stems)
    if grammar.links and grammar.parts:
        chain = [headed, *(network.state() for _ in range(2 * MOST_STEMS - 1))]
        for step, (source, target) in enumerate(pairwise(chain)):
            network.insert(source, target, grammar.links if step % 2 else grammar.parts)
            if step and not step % 2:
                network.connect(target, last_stem)
    network.insert(last_stem, end, grammar.tails)

    unheaded, prefixed, begun = (network.state() for _ in range(3))
    network.connect(piece, unheaded, grammar.heads[""])
    network.insert(piece, prefixed, {head: cost for head, cost in grammar.heads.items() if head})
    network.any_letter(prefixed, begun, grammar.letters, but=filter(unicodedata.combining, grammar.letters))
    network.connect(unheaded, begun)
    _add_new_stem(network, grammar, unheaded, begun, end)
    return _in_any_case(network.build(), False)


def _add_new_stem(network: "_Network", grammar: MorphGrammar, start: int, source: int, target: int) -> None:
    """Exactly one path for each string: by the longest context that ends it, or whole if it is a context itself."""
    endings = {context.replace(CUT, ""): cost for context, cost in grammar.contexts.items()}
    known = {letter for ending in endings for letter in ending}
    loop, deciding = network.state(), network.state()
    network.connect(source, loop, grammar.new_stem)
    network.any_letter(loop, loop, grammar.letters)
    network.connect(loop, deciding)
    rarest = max(grammar.letters.values(), default=0)
    # The letter before a context must not make a longer one.
    decisions = {
        letter + context: cost + grammar.letters.get(letter, rarest)
        for context, cost in grammar.contexts.items()
        for letter in known
        if letter + context.replace(CUT, "") not in endings
    }
    network.insert(deciding, target, decisions)
    other = network.state()
    network.any_letter(deciding, other, grammar.letters, but=known)
    network.insert(other, target, grammar.contexts)
    whole = {end: grammar.new_stem + sum(grammar.letters.get(letter, rarest) for letter in end) for end in endings}
    network.insert(start, target, {ending: cost for ending, cost in whole.items() if ending})


def _add_stray_joiners(network: "_Network", piece: int, earlier: int, end: int) -> None:
    """Those with no letters on one side, as in `Haus-` or `a--b`."""
    for joiner in JOINERS:
        written = joiner.strip()
        network.arcs.add_path(piece, piece, joiner, written + CUT * bool(written), JOINER_COST)
        network.arcs.add_path(piece, end, joiner, written, JOINER_COST)
        network.arcs.add_path(earlier, end, joiner, CUT * bool(written) + written, JOINER_COST)


class _Network:
    """States that are linked by lists of strings. State 0 is the start."""

    def __init__(self) -> None:
        self.arcs = FstBuilder()
        self._lists: list[tuple[int, int, Fst]] = []
        self._wildcards: list[tuple[int, int, Mapping[str, float], set[str]]] = []

    def state(self, final: bool = False) -> int:
        state = self.arcs.add_state()
        if final:
            self.arcs.set_final(state)
        return state

    def connect(self, source: int, target: int, cost: float = 0.0) -> None:
        self.arcs.add_arc(source, target, EPSILON, EPSILON, _rounded(cost))

    def insert(self, source: int, target: int, costs: Mapping[str, float]) -> None:
        self._lists.append((source, target, _strings(costs)))

    def join(self, source: int, target: int) -> None:
        """A hyphen is a morph of its own, and a space is just a cut."""
        for joiner in JOINERS:
            self.arcs.add_path(source, target, joiner, CUT if joiner == CUT else CUT + joiner + CUT, JOINER_COST)

    def any_letter(self, source: int, target: int, costs: Mapping[str, float], but: Iterable[str] = ()) -> None:
        self._wildcards.append((source, target, costs, {*but, *JOINERS}))

    def build(self) -> Fst:
        # A wildcard needs an arc for each letter that any part of the network names.
        alphabet = {symbol for *_, strings in self._lists for symbol in strings.symbols if len(symbol) == 1}
        for source, target, costs, excluded in self._wildcards:
            rarest = max(costs.values(), default=0)
            for letter in [*sorted(alphabet - excluded), IDENTITY]:
                self.arcs.add_arc(source, target, letter, letter, _rounded(costs.get(letter, rarest)))
        fst = self.arcs.build()
        for source, target, strings in self._lists:
            first, finals = fst.state_count, np.flatnonzero(np.isfinite(strings.finals))
            seams = np.zeros(len(finals) + 1, ARC)
            seams["source"], seams["target"] = [source, *(finals + first)], [first, *[target] * len(finals)]
            seams["weight"][1:] = strings.finals[finals]
            fst = fst.beside(replace(strings, finals=np.full_like(strings.finals, np.inf)))
            fst = replace(fst, arcs=np.concatenate([fst.arcs, seams]))
        return fst


def _strings(costs: Mapping[str, float]) -> Fst:
    """Writes each string, and reads it without its spaces."""
    fst = minimal_transducer(((text, text, cost) for text, cost in costs.items()), StandIns())
    if CUT in fst.symbols:
        fst.arcs["input"][fst.arcs["input"] == fst.symbols.index(CUT)] = 0
    return fst


def _in_any_case(fst: Fst, shared_capitals: bool) -> Fst:
    """Beside each arc that copies a letter, one that copies its capital.

    With `shared_capitals`, `Σ` is also read as `ς`, at a cost. In a loop that would double the paths at each `Σ`.
    """
    capitals = [
        (number, capital)
        for number, letter in enumerate(fst.symbols)
        for capital in sorted({letter.upper(), letter.title(), *_ODD_CAPITALS.get(letter, "")} - {letter})
        if len(letter) == len(capital) == 1 and (shared_capitals or folded(capital) == letter)
    ]
    symbols = list(dict.fromkeys([*fst.symbols, *(capital for _, capital in capitals)]))
    copies = [fst.arcs]
    for number, capital in capitals:
        copies.append(fst.arcs[fst.arcs["input"] == number])
        copies[-1]["input"] = copies[-1]["output"] = symbols.index(capital)
        copies[-1]["weight"] += folded(capital) != fst.symbols[number]
    return Fst(tuple(symbols), np.concatenate(copies), fst.finals)


def _rounded(cost: float) -> float:
    return round(cost * WEIGHT_STEPS) / WEIGHT_STEPS
