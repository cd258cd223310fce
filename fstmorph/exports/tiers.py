"""A model's compiled tiers, read back as transducers."""

from collections.abc import Iterator, Sequence

from fstmorph.compiler.decompile import decompiled
from fstmorph.core.formats import ANALYSER_FILE, GENERATOR_FILE
from fstmorph.core.fst import Fst
from fstmorph.core.tiers import LISTED
from fstmorph.errors import ModelError
from fstmorph.runtime.analyser import Analyser


def read_tiers(model: Analyser, generator: bool, names: Sequence[str] = ()) -> Iterator[tuple[str, Fst]]:
    """The named tiers, or all of them, in the order of the cascade."""
    role = "generator" if generator else "analyser"
    cascade = model.tools.cascade(GENERATOR_FILE if generator else ANALYSER_FILE)
    if not cascade:
        raise ModelError(f"{model.tools.path} has no {role}. Give a build folder that has one.")
    present = dict.fromkeys(tier.tier for tier in cascade)
    if missing := [name for name in names if name not in present]:
        raise ModelError(f"The {role} of {model.tools.path} has no tier '{missing[0]}'. It has: {', '.join(present)}.")
    start = 0
    for tier in cascade:
        if not names or tier.tier in names:
            yield tier.tier, decompiled(tier.layout.data[start : tier.layout.end])
        start = tier.layout.end


def listed_words(model: Analyser) -> Fst:
    """The listed tier, from analysis to form. A lone file is taken for an analyser, unless it says otherwise."""
    analyser, generator = (model.tools.cascade(name) for name in (ANALYSER_FILE, GENERATOR_FILE))
    from_generator = bool(generator) and (bool(model.tools.folder) or not analyser)
    _, fst = next(read_tiers(model, from_generator, [LISTED.name]))
    return fst if from_generator else fst.inverted()
