"""A table as a field of strings: the marginal of any cell, given any others.

    field.marginals({LEMMA: "springen", ("V", "PST", "3", "SG"): "sprang"}, [("V", "PST", "3", "PL")])

gives `sprangen` first and `springten` far behind. Each cell is linked to the lemma, and an unknown cell also to the
known cells that best predict it. Known cells cut every loop, so what is left is a tree with the lemma at its root.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import islice
from math import log, log1p

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.mrf.edits import Alphabet
from fstmorph.learn.mrf.factors import LemmaFactor
from fstmorph.learn.mrf.links import LEMMA, Ballot, Links
from fstmorph.learn.mrf.propagation import Tree, probabilities
from fstmorph.learn.mrf.spelling import Spelling
from fstmorph.learn.mrf.transducer import Example
from fstmorph.learn.mrf.zones import find_kinds

# In nats: the worth of a form that some table's change from the lemma gives, and of the ballots one by one and pooled.
PRECEDENT, EACH_BALLOT, ALL_BALLOTS = 0.2, 1.0, 1.4
# What the ballots count for among single forms, where most of their model pairs are borrowed.
SPARSE_BALLOTS = 0.45
# A pooled vote of this much is hardly ever overturned by the lemma.
DECISIVE = 0.85
MOST_LEMMAS, LEAST_LEMMA = 4, 0.01
# An unknown lemma is judged by no more than this many forms, which mostly repeat each other.
MOST_WITNESSES = 8


class Field:
    def __init__(self, tables: Sequence[Table], factor: LemmaFactor, alphabet: Alphabet) -> None:
        self.tables, self.factor = tables, factor
        self.links = Links(tables, alphabet)
        self._trust = SPARSE_BALLOTS if tables and not find_kinds(tables)[0].dense else 1.0

    def marginals(
        self, known: Mapping[Tags, str], wanted: Iterable[Tags], lemmas: Iterable[str] = ()
    ) -> dict[Tags, dict[str, float]]:
        """The likeliest strings first. If LEMMA is not known it may be wanted, and `lemmas` may suggest some."""
        witnesses = {}
        if LEMMA in known:
            prior, factor = {known[LEMMA]: 1.0}, self._adapted(known)
        else:
            prior, factor = self._lemma_prior(known, lemmas), self.factor
            witnesses = dict(list({form: tags for tags, form in known.items()}.items())[:MOST_WITNESSES])
        tree = Tree(LEMMA, prior, MOST_LEMMAS, LEAST_LEMMA)
        for form, tags in witnesses.items():
            tree.link(LEMMA, tags, partial(self._conditional, factor, {}, tags, [], [form]))
            tree.observe(tags, form)
        found = {}
        for tags in wanted:
            if tags != LEMMA and tags not in known:
                tree.link(
                    LEMMA, tags, partial(self._conditional, factor, known, tags, [*self.links.ballots(known, tags)], [])
                )
            found[tags] = {known[tags]: 1.0} if tags in known else tree.marginal(tags)
        return found

    def best_forms(self, known: Mapping[Tags, str], wanted: Iterable[Tags]) -> dict[Tags, str]:
        """For a known lemma. It is quicker than `marginals`, as it takes a decisive vote at its word."""
        factor: Callable[[], LemmaFactor] = cache(lambda: self._adapted(known))
        found = {}
        for tags in wanted:
            coming = self.links.ballots(known, tags)
            ballots = list(islice(coming, 2))
            if max(pooled(ballots).values(), default=0) < DECISIVE:
                ballots += coming
            ranked = pooled(ballots)
            if max(ranked.values(), default=0) < DECISIVE:
                ranked = self._conditional(factor(), known, tags, ballots, [], known[LEMMA])
            found[tags] = max(ranked, key=ranked.__getitem__, default="")
        return found

    def _adapted(self, known: Mapping[Tags, str]) -> LemmaFactor:
        examples = [Example(known[LEMMA], tags, form) for tags, form in known.items() if tags != LEMMA]
        return self.factor.adapted(examples) if examples else self.factor

    def _conditional(
        self,
        factor: LemmaFactor,
        known: Mapping[Tags, str],
        tags: Tags,
        ballots: list[Ballot],
        rivals: list[str],
        lemma: str,
    ) -> dict[str, float]:
        """The product of the cell's factors, for one lemma."""
        precedents = self.links.ballot({**known, LEMMA: lemma}, LEMMA, tags).shares
        weights = factor.weigh(lemma, tags, [*precedents, *pooled(ballots), *rivals])
        votes = _support(weights, ballots)
        return probabilities(
            {form: w + PRECEDENT * (form in precedents) + self._trust * votes[form] for form, w in weights.items()}
        )

    def _lemma_prior(self, known: Mapping[Tags, str], suggested: Iterable[str]) -> dict[str, float]:
        """The lemmas that the links lead back to, weighed by how much they look like lemmas."""
        sources = list({form: tags for tags, form in known.items()}.values())[:MOST_WITNESSES]
        lemmas = [*suggested, *(lemma for tags in sources for lemma in self.links.ballot(known, tags, LEMMA).shares)]
        return probabilities({lemma: self._lemma_spelling.log_probability(lemma) for lemma in lemmas})

    @cached_property
    def _lemma_spelling(self) -> Spelling:
        return Spelling((table.lemma for table in self.tables), order=3)


def pooled(ballots: Sequence[Ballot]) -> dict[str, float]:
    """Each form's share of all the votes. The lemma has a strength of 1, and abstains."""
    total = 1 + sum(ballot.strength for ballot in ballots)
    shares: dict[str, float] = defaultdict(float)
    for ballot in ballots:
        for form, share in ballot.shares.items():
            shares[form] += share * ballot.strength / total
    return shares


def _support(forms: Iterable[str], ballots: Sequence[Ballot]) -> dict[str, float]:
    """The log weight that the ballots give each form."""
    shares, total = pooled(ballots), 1 + sum(ballot.strength for ballot in ballots)
    return {
        form: ALL_BALLOTS * log(shares.get(form, 0) + 0.02)
        + EACH_BALLOT * sum(strength / total * log1p(20 * votes.get(form, 0)) for votes, strength in ballots)
        for form in forms
    }
