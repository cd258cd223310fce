import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings
from support import ROOT, fstmorph, require

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
# A shell makes its background jobs ignore Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def stock_tools():
    """Skips the test where Debian's tools are missing, except in CI, where it fails."""
    require("hfst-lookup", "hfst-txt2fst", "hfst-fst2fst", "flookup")


@pytest.fixture(scope="session")
def toy_definition(tmp_path_factory):
    """A folder with the toy language's words and German's rule files."""
    folder = shutil.copytree(ROOT / "tests/toy", tmp_path_factory.mktemp("toy") / "definition")
    for rules in (ROOT / "grammars/de").glob("*.xfst"):
        shutil.copy(rules, folder)
    return folder


@pytest.fixture(scope="session")
def toy(toy_definition):
    """The toy language's build folder."""
    folder = toy_definition.with_name("build")
    fstmorph("build", toy_definition / "language.toml", "-o", folder)
    return folder
