"""The recipes in the pages are run with the German build."""

import doctest
import os

import pytest
from support import ROOT


@pytest.fixture(autouse=True)
def german():
    if not (ROOT / "build/de/analyser.hfstol").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs a build: make analyser LANG=de")


def test_the_python_recipes():
    failed, attempted = doctest.testfile(str(ROOT / "docs/embedding.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed
