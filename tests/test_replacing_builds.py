"""A build that is replaced, killed or run twice never leaves a mixture, a stray process or a stray file."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from support import ENV, FSTMORPH, ROOT, fstmorph, refusal, run

import fstmorph as package
from fstmorph.errors import BuildError
from fstmorph.pipeline import from_sources
from fstmorph.pipeline.folder import read_build, write_build
from fstmorph.pipeline.user_sources import Choices, read_sources
from fstmorph.runtime import snapshot

GRAMMAR = ROOT / "docs/examples/english.xfst"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Two builds with side files that disagree about `vnd`."""
    folder = tmp_path_factory.mktemp("builds")
    for name, phones, modern in ("first", "v n d", "und"), ("second", "f n t", "wind"):
        (folder / "sounds").write_text(f"vnd\t{phones}\n")
        (folder / "old").write_text(f"vnd\t{modern}\n")
        fstmorph("build", "--pronunciations", "sounds", "--spellings", "old", "-o", name, cwd=folder)
    return folder / "first", folder / "second"


@pytest.fixture
def folder(builds, tmp_path):
    return shutil.copytree(builds[0], tmp_path / "build")


def answers(model):
    return model.phonetise("vnd"), model.normalise("vnd"), model.segment("vnd")


def test_a_loaded_model_keeps_the_files_that_it_has_not_used_yet(builds, folder):
    loaded = package.load(folder)
    write_build(folder, read_build(builds[1]))
    assert answers(package.load(folder)) == (["f", "n", "t"], "wind", ["vnd"])
    shutil.rmtree(folder)
    assert answers(loaded) == (["v", "n", "d"], "und", ["vnd"])


def test_files_that_are_replaced_while_they_are_opened_are_opened_again(builds, folder):
    waiting = [read_build(builds[1])]

    def opened(path):
        data = path.read_bytes()
        if waiting:
            write_build(folder, waiting.pop())
        return data

    assert snapshot.opened_together(folder, dict.fromkeys(contents(folder), opened)) == contents(builds[1])


def test_a_kill_between_two_renames_is_reported_and_the_next_build_mends_it(builds, folder, monkeypatch):
    script = """
import os, sys
from fstmorph.pipeline.folder import *
rename = Path.replace
Path.replace = lambda *paths: os._exit(9) if paths[0].name == "analyser.hfstol" else rename(*paths)
write_build(Path(sys.argv[1]), read_build(Path(sys.argv[2])))
"""
    assert run(sys.executable, "-c", script, folder, builds[1]).returncode == 9
    monkeypatch.setattr(snapshot, "_PAUSE_SECONDS", 0)
    with pytest.raises(package.ModelError, match="killed while it replaced"):
        package.load(folder)
    write_build(folder, read_build(builds[1]))
    assert contents(folder) == contents(builds[1])


def test_two_builds_that_add_to_one_folder_lose_no_words(builds, folder, monkeypatch):
    def overtaken(*arguments):
        write_build(folder, read_build(builds[1]))
        write_build(*arguments)

    monkeypatch.setattr(from_sources, "write_build", overtaken)
    sources = read_sources(Choices(base=str(folder), spellings=[builds[0].with_name("old")]))
    with pytest.raises(BuildError, match="Another build has replaced"):
        from_sources.build_from_sources(sources, folder)
    assert contents(folder) == contents(builds[1])


def test_a_full_disk_leaves_the_earlier_build(builds, folder):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "unchanged" in refusal("build", "--grammar", GRAMMAR, "-o", folder, preexec_fn=limit_file_size)
    assert contents(folder) == contents(builds[0])


@contextmanager
def compiling(script, folder, ignored=None):
    """A build whose child is inside HFST, with its scratch folder."""

    def set_signals():
        for kind in signal.SIGINT, signal.SIGHUP:
            signal.signal(kind, signal.SIG_IGN if kind == ignored else signal.SIG_DFL)

    (scratch := folder.with_name("scratch")).mkdir()
    (grammar := folder.with_name("slow.xfst")).write_text(script)
    command = [FSTMORPH, "build", "--grammar", grammar, "-o", folder]
    options = {"env": {**ENV, "TMPDIR": str(scratch)}, "start_new_session": True, "preexec_fn": set_signals}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            while not any("rules.xfst" in names for *_, names in os.walk(scratch)):
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.01)
            yield process, scratch
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a child ends once HFST returns")
@pytest.mark.parametrize("kind", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_child_outlives_a_stopped_build(builds, folder, kind):
    with compiling("regex [a|b]* a [a|b]^24 ;", folder) as (process, scratch):
        time.sleep(0.2)
        process.send_signal(kind)
        # The pipes end only once the child has gone too.
        assert "Traceback" not in process.communicate(timeout=20)[1]
    assert contents(folder) == contents(builds[0])
    assert kind == signal.SIGKILL or not any(scratch.iterdir())


def test_a_build_under_nohup_outlives_its_terminal(folder):
    script = 'define Slow [a|b]* a [a|b]^12 ;\nregex a "+N":0 ;'
    with compiling(script, folder, ignored=signal.SIGHUP) as (process, _):
        os.killpg(process.pid, signal.SIGHUP)
        assert process.wait(timeout=60) == 0
    assert package.load(folder).analyse("a")[0].tags == ("N",)
