import pytest
from hypothesis import HealthCheck, settings
from support import require

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def stock_tools():
    """Skips the test where Debian's tools are missing, except in CI, where it fails."""
    require("hfst-lookup", "hfst-txt2fst", "hfst-fst2fst", "flookup")
