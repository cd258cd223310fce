"""What the adapters take as a model."""

import os

from fstmorph.runtime.analyser import Analyser

Model = str | os.PathLike[str] | Analyser


def opened(model: Model) -> Analyser:
    """A language code, a build folder, an .hfstol file, or what `fstmorph.load` gave for one."""
    return model if isinstance(model, Analyser) else Analyser(model)
