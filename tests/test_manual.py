"""The transcripts in these pages are run, and must print what the pages show."""

import doctest
import os
import re
import shutil
from pathlib import Path

import pytest
from support import ENV, FSTMORPH, ROOT, output, require


def words(text):
    return [line.split() for line in text.splitlines() if line.strip()]


@pytest.mark.parametrize("page", ["tutorial.md", "paradigms.md", "exporting.md", "own-grammars.md", "streams.md"])
def test_commands_print_what_the_page_shows(page, tmp_path, stock_tools):
    require("hfst-lexc", "foma")
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    env = {**ENV, "PATH": f"{Path(FSTMORPH).parent}{os.pathsep}{ENV['PATH']}"}
    transcripts = re.findall(r"```console\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(transcripts), re.MULTILINE)
    assert len(steps) > 4
    if any(" de " in command for command, _ in steps) and not (ROOT / "build/de/analyser.hfstol").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs a build: make analyser LANG=de")
    for command, shown in steps:
        printed = output("bash", "-c", command, cwd=tmp_path, env=env)
        # `...` stands for what varies with the learner's weights.
        expected, found = ("\n".join(map(" ".join, words(text))) for text in (shown, printed))
        assert doctest.OutputChecker().check_output(expected, found, doctest.ELLIPSIS), f"$ {command}\n{printed}"


def test_the_python_transcript(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile(str(ROOT / "docs/paradigms.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed
