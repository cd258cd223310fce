"""What a build has learned, from the notes in its folder: rules, signatures and the tree of inflection classes."""

from collections import Counter, defaultdict
from functools import cache, cached_property
from itertools import islice

from fstmorph.core.analysis import Form
from fstmorph.core.findings import read_findings
from fstmorph.core.tables import Table
from fstmorph.core.tags import Tags
from fstmorph.core.tiers import LISTED
from fstmorph.errors import InputError
from fstmorph.learn.paradigms.classes import classify
from fstmorph.learn.paradigms.dendrogram import to_svg
from fstmorph.learn.rules.record import RECORD_FILE, Inflection, read_record
from fstmorph.learn.rules.split import Edge, Split, head_parts
from fstmorph.runtime.analyser import Analyser
from fstmorph.search.keys import tidied
from fstmorph.workbench.analyses import Json
from fstmorph.workbench.grids import grids

EXAMPLES = 8
# Clustering takes time by the square of the patterns, so a large lexicon is sampled.
MAX_TREE_TABLES = 1000
TREE_ROWS = 40


class Learned:
    def __init__(self, model: Analyser) -> None:
        folder = model.path if model.path.is_dir() else model.path.parent
        # Read now, since the folder may get another build while this one is served.
        self._record = (folder / RECORD_FILE).read_bytes() if (folder / RECORD_FILE).is_file() else b""
        self._signatures = findings.signatures if (findings := read_findings(folder)) else []
        self.dendrogram = cache(self._draw_dendrogram)

    def parts_of_speech(self) -> list[Json]:
        sizes = Counter({pos: sum(len(rule.lemmas) for rule in rules) for pos, rules in self._rules.items()})
        return [{"pos": pos, "tables": size, "drawn": min(size, MAX_TREE_TABLES)} for pos, size in sizes.most_common()]

    def rules(self, pos: str, lemma: str, skip: int, limit: int) -> Json:
        """Those with the most lemmas first."""
        lemma = tidied(lemma).strip()
        found = [rule for name, rules in self._rules.items() if pos in ("", name) for rule in rules]
        found = sorted((rule for rule in found if not lemma or lemma in rule.lemmas), key=lambda r: -len(r.lemmas))
        return {"total": len(found), "rules": [_described(rule, lemma) for rule in found[skip : skip + limit]]}

    def signatures(self, text: str, skip: int, limit: int) -> Json:
        """Those with the most stems first. `text` is a stem or an affix that they must have."""
        text = tidied(text).strip()
        found = [
            signature
            for signature in self._signatures
            if not text
            or text in signature.stems
            or text.strip("-") in (name.strip("-") for name in signature.patterns)
        ]
        page = [
            {"count": len(one.stems), "patterns": one.patterns, "stems": list(islice(one.stems, 2 * EXAMPLES))}
            for one in found[skip : skip + limit]
        ]
        return {"total": len(found), "signatures": page}

    @cached_property
    def _rules(self) -> dict[str, list[Inflection]]:
        rules = defaultdict(list)
        for rule in read_record(self._record) if self._record else ():
            rules[_pos(rule)].append(rule)
        return rules

    def _draw_dendrogram(self, pos: str) -> str:
        if pos not in self._rules:
            raise InputError(f"The build has no tables of '{pos}'. It has: {', '.join(self._rules) or 'none'}.")
        members = [(rule, lemma) for rule in self._rules[pos] for lemma in rule.lemmas]
        return to_svg(classify([_table(*member) for member in _spread(members, MAX_TREE_TABLES)]), TREE_ROWS)


def _described(rule: Inflection, lemma: str) -> Json:
    examples = sorted(_spread(rule.lemmas, EXAMPLES), key=len)
    table = _table(rule, lemma or examples[0])
    return {
        "pos": _pos(rule),
        "count": len(rule.lemmas),
        "start": _changes(rule.head, ["… ".join(filter(None, head_parts(new))) for new in rule.head.replacements]),
        "end": _changes(rule.tail, list(rule.tail.replacements)),
        "examples": examples,
        "lemma": table.lemma,
        "grids": grids(Form(form, tags, 0, LISTED.name) for tags, forms in table.cells.items() for form in forms),
    }


def _changes(edge: Edge, replacements: list[str]) -> Json:
    return {"old": edge.letters, "new": list(dict.fromkeys(replacements))}


def _table(rule: Inflection, lemma: str) -> Table:
    cells: dict[Tags, tuple[str, ...]] = {}
    for tags, form in zip(rule.cells, Split(lemma, "", rule.cells, rule.head, rule.tail).forms(), strict=True):
        cells[tags] = (*cells.get(tags, ()), form)
    return Table(lemma, cells)


def _pos(rule: Inflection) -> str:
    return rule.cells[0][0].partition(".")[0]


def _spread(items: list, most: int) -> list:
    """An even sample."""
    return items if len(items) <= most else [items[(2 * i + 1) * len(items) // (2 * most)] for i in range(most)]
