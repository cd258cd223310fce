"""Chooses among the tables that a lemma might have by which of their forms occur in a text.

The model prefers `ringte, geringt` for `ringen`, but a text has `rang, gerungen`, and so that table wins.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import log

from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.learn.rules.model import Model, Prediction
from fstmorph.progress import counted

CANDIDATES = 24
# What an attested form is worth against the model, in nats: this much, and more with the log of its count.
FIRST_SIGHTING = 3.0
PER_LOG_COUNT = 0.5


def predict_tables(model: Model, lemmas: Sequence[tuple[str, Tags]], counts: Mapping[str, int]) -> list[Table]:
    """A table for each lemma whose known features some training table had. `counts` may be empty."""
    predicted = counted(model.predict_all(lemmas, CANDIDATES if counts else 1), "Predicting tables", len(lemmas))
    if not counts:
        return [ranked[0].table for ranked in predicted if ranked]
    lower_case = all(word == word.lower() for word in counts)

    def count_of(form: str) -> int:
        return min((counts.get(word.lower() if lower_case else word, 0) for word in form.split()), default=0)

    # A form that another lemma explains is no evidence: `band` is of `binden`, whatever `bänden` might give.
    claims = Counter(form for split in model.splits for form in set(split.forms()))
    for ranked in model.predict_all(lemmas):
        claims.update(_forms(ranked[:1]))

    def choose(ranked: list[Prediction]) -> Table:
        own = _forms(ranked[:1])
        seen = {form: count_of(form) for form in _forms(ranked) if claims[form] <= (form in own)}
        # No form counts for more than the lemma's undisputed forms do, or `sah` would vouch for `sähen`.
        ceiling = sum(seen.get(form, 0) for form in own.intersection(*(_forms([other]) for other in ranked[:3]))) + 1
        worth = {
            form: max(FIRST_SIGHTING + PER_LOG_COUNT * (log(min(count, ceiling)) - 2 * log(max(count / ceiling, 1))), 0)
            for form, count in seen.items()
            if count
        }

        def cost(prediction: Prediction) -> float:
            weight = min(prediction.weight, ranked[1].weight) if prediction is ranked[0] else prediction.weight
            return weight - sum(sorted(worth.get(form, 0.0) for form in _forms([prediction])))

        return min(ranked, key=cost).table if len(ranked) > 1 else ranked[0].table

    return [choose(ranked) for ranked in predicted if ranked]


def _forms(predictions: Iterable[Prediction]) -> set[str]:
    return {forms[0] for prediction in predictions for forms in prediction.table.cells.values()}
