"""Every command's --help has an example, and the example works. The toy language stands in for German."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from made_up_text import sentences
from support import ENV, FSTMORPH, ROOT, fstmorph, lines, run

from fstmorph.cli.main import COMMANDS, main

FILES = {
    "novel.txt plays.txt plays/one.txt articles.txt friday.txt": "Ein Teil der Häuser ging. Die Plätze, das Haus.\n",
    "old.tsv": "vnd\tund\nTheil\tTeil\n",
    "sounds.tsv": "Teil\tt a i l\nHaus\th a u s\n",
    "gold.tsv": "Häuser\tHäus er\n",
    "utterances.tsv": "1\tthe dogs bark\n2\tthe dog barks\n",
    "tests/words.yaml": "Accept: [was]\n",
    "LICENSE": "Free for all.\n",
    "bible.txt": lines(sentences()[:1500]),
}
# What one example makes and another needs under a different name.
COPIES = {"build/bible": ["build/mine", "build/plays"]}


def examples(command, capsys):
    """With those of its subcommands."""
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    text = capsys.readouterr().out
    found = [line.strip() for line in text.partition("\nexample:\n")[2].splitlines()]
    assert found and all("fstmorph " + " ".join(command) in line for line in found), command
    for tool in re.findall(r"^    (\w+)", text.partition("\n  TOOL\n")[2].partition("\n\n")[0], re.MULTILINE):
        found += examples([*command, tool], capsys)
    return found


def test_every_example_works(toy, tmp_path, capsys):
    for names, text in FILES.items():
        for path in map(tmp_path.joinpath, names.split()):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8")
    for name in "verbs.tsv", "more-verbs.tsv":
        verbs = (ROOT / "docs/examples/german-verbs.csv").read_text("utf-8").splitlines()
        (tmp_path / name).write_text(lines(verbs[:12]).replace(",", "\t"), "utf-8")
    fstmorph("build", "--base", toy, "--pronunciations", "sounds.tsv", "-o", "home/de", cwd=tmp_path)
    path = f"{Path(FSTMORPH).parent}{os.pathsep}{ENV['PATH']}"
    options = {"cwd": tmp_path, "env": {**ENV, "PATH": path, "FSTMORPH_HOME": str(tmp_path / "home")}}

    names = [name for names in COMMANDS.values() for name in names if not name.endswith("ze")]
    found = dict.fromkeys(example for name in names for example in examples([name], capsys))
    # `make analyser` runs this one.
    del found["fstmorph build de"]
    assert any("paradigms lexc" in example for example in found)
    for example in found:
        if " serve " in example:
            command = [FSTMORPH, *shlex.split(example)[1:], "--port", "0"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
                greeting = server.stdout.readline()
                server.terminate()
            assert "The workbench is at" in greeting
            continue
        done = run("bash", "-o", "pipefail", "-c", example, **options)
        assert done.returncode == 0, f"$ {example}\n{done.stderr}"
        for copy in COPIES.get(example.split()[-1], ()):
            shutil.copytree(tmp_path / example.split()[-1], tmp_path / copy)
