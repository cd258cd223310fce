"""Where builds are kept, and which files a MODEL stands for."""

import os
import re
import sys
from pathlib import Path

from fstmorph.core.formats import ANALYSER_FILE
from fstmorph.errors import ModelError

LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]+)*")
# The wheels of `fstmorph package` share this folder, which holds no code.
INSTALLED_BUILDS = "fstmorph_builds"


def builds_folder() -> Path:
    """FSTMORPH_HOME if it is set, else build/ in a checkout, else the user's data folder."""
    if home := os.environ.get("FSTMORPH_HOME"):
        return Path(home)
    checkout = Path(__file__).parents[2]
    if (checkout / "grammars").is_dir() and (checkout / "pyproject.toml").is_file():
        return checkout / "build"
    from platformdirs import user_data_path

    return user_data_path("fstmorph")


def locate(model: str | os.PathLike[str]) -> Path:
    """The file or build folder that a path or a language code names. A build made here hides an installed one."""
    path = Path(model)
    if isinstance(model, str) and LANGUAGE_CODE.fullmatch(model) and not (path / ANALYSER_FILE).exists():
        home = builds_folder()
        for folder in (home, *(Path(entry, INSTALLED_BUILDS) for entry in sys.path)):
            if os.path.exists(folder / model / ANALYSER_FILE):  # noqa: PTH110 (Path.exists raises on a closed folder)
                return folder / model
        raise ModelError(
            f"There is no build for {model!r} in {home}, and none is installed. Make it with: fstmorph build {model}"
        )
    if path.is_dir() and not (path / ANALYSER_FILE).exists():
        raise ModelError(f"{path} is not a build folder: it has no {ANALYSER_FILE}. Make one with `fstmorph build`.")
    return path
