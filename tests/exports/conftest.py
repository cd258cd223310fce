import pytest
from support import ROOT, fstmorph


@pytest.fixture(scope="session")
def english(tmp_path_factory):
    """The build of the manual's grammar."""
    folder = tmp_path_factory.mktemp("grammar") / "en-mini"
    fstmorph("build", "--grammar", ROOT / "docs/examples/english.xfst", "-o", folder)
    return folder
