"""Learns which word of a lemma with spaces inflects.

In `give up`, `gave up` it is the first, and the rest is kept. Some tables leave the rest out: `ottaa kiinni`,
`otan`. In `ice cream`, `ice creams` it is the last, which needs no special treatment.
"""

from collections import Counter
from collections.abc import Sequence

from fstmorph.core.tables import Table
from fstmorph.learn.rules.split import Split, split_tables
from fstmorph.learn.rules.tries import Phrasing, inflecting_part


def learn_phrasing(splits: Sequence[Split]) -> Phrasing:
    votes = Counter(_phrasing(split) for split in splits if " " in split.lemma.strip())
    return votes.most_common(1)[0][0] if votes else "whole"


def _phrasing(split: Split) -> Phrasing:
    first, _, rest = split.lemma.partition(" ")
    changed = [form for form in split.forms() if form != split.lemma]
    if not changed:
        return "whole"
    if sum(form.endswith(" " + rest) and not form.endswith(split.lemma) for form in changed) > len(changed) / 2:
        return "keep"
    return "drop" if sum(" " not in form and form[:1] == first[:1] for form in changed) > len(changed) / 2 else "whole"


def first_words(splits: Sequence[Split], phrasing: Phrasing) -> Sequence[Split]:
    """The tables to learn from: where only first words inflect, a phrase is cut down to its first word."""
    if phrasing == "whole":
        return splits
    words = [split for split in splits if " " not in split.lemma]
    tables = {}
    for split in splits:
        first, rest = inflecting_part(split.lemma, "keep")
        if first and rest:
            forms = zip(reversed(split.cells), reversed(split.forms()), strict=True)
            cells = {tags: (form.removesuffix(rest),) for tags, form in forms}
            tables[first] = Table(first, {tags: cells[tags] for tags in split.cells})
    known = {split.lemma for split in words}
    return words + split_tables([table for first, table in tables.items() if first not in known])
