"""Runs the product and the stock tools as a user would."""

import os
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FSTMORPH = str(Path(sys.executable).with_name("fstmorph"))
# hfst-lookup exits at once under a locale that does not exist, such as the LANG=de that make passes on.
ENV = {**os.environ, "LC_ALL": "C.UTF-8"}


def require(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        message = f"needs {', '.join(missing)}: apt-get install $(cat tests/debian-packages.txt)"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)


def run(*command, stdin="", **options):
    """The finished process. Its output is text if `stdin` is."""
    encoding = "utf-8" if isinstance(stdin, str) else None
    options = {"env": ENV, **options}
    return subprocess.run(list(map(str, command)), input=stdin, capture_output=True, encoding=encoding, **options)


def output(*command, stdin="", **options):
    done = run(*command, stdin=stdin, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def fstmorph(*arguments, stdin="", **options):
    return output(FSTMORPH, *arguments, stdin=stdin, **options)


def refusal(*arguments, stdin="", **options):
    """The last line of a command that must fail with a message and no traceback."""
    done = run(FSTMORPH, *arguments, stdin=stdin, **options)
    message = done.stderr if isinstance(stdin, str) else done.stderr.decode()
    assert done.returncode == 1, message
    assert "Traceback" not in message
    assert message.splitlines()[-1].startswith("fstmorph: ")
    return message.splitlines()[-1]


def lines(words):
    return "".join(f"{word}\n" for word in words)


def readings(listing):
    """Each query's (answer, weight) pairs, in order, from the layout of hfst-lookup."""
    found = defaultdict(list)
    for line in filter(None, listing.split("\n")):
        query, answer, weight = line.split("\t")
        if weight != "inf":
            found[query].append((answer, float(weight)))
    return found


def hfst_lookup(path, words, *options):
    return readings(output("hfst-lookup", "-q", *options, path, stdin=lines(words)))


def flookup(path, words):
    found = defaultdict(set)
    for line in filter(None, output("flookup", "-a", path, stdin=lines(words)).split("\n")):
        word, analysis = line.split("\t")
        if analysis != "+?":
            found[word].add(analysis)
    return found
