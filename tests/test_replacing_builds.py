"""A build that is replaced, killed or run twice never leaves a mixture, a stray process or a stray file."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from support import ENV, FSTMORPH, ROOT, fstmorph, refusal

import fstmorph as package
from fstmorph.errors import BuildError
from fstmorph.pipeline import from_sources
from fstmorph.pipeline.folder import STAGING, check_destination, read_build, write_build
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


def killed(step, work, *arguments):
    """Whether the work came to so many changes on the disk. If so, it is killed before that one."""
    if not (child := os.fork()):
        changes = count()

        def watch(event, _):
            if event in ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir") and next(changes) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(watch)
            work(*arguments)
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return bool(status)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("next_use", [package.load, read_build, check_destination])
def test_a_kill_at_any_step_leaves_the_old_build_or_the_new(builds, tmp_path, next_use):
    first, second = map(read_build, builds)
    write_build(tmp_path / "old", replace(first, notes={**first.notes, "gone": b"old", "found.tsv": b"old"}))
    (tmp_path / "old/found.tsv").write_text("corrected")
    (tmp_path / "old/mine").write_text("mine")
    second = replace(second, notes={**second.notes, "added": b"new", "found.tsv": b"new"})
    write_build(shutil.copytree(tmp_path / "old", tmp_path / "new"), second)
    wholes = [contents(tmp_path / "old"), contents(tmp_path / "new")]
    assert (wholes[1]["mine"], wholes[1]["found.edited-1.tsv"], "gone" in wholes[1]) == (b"mine", b"corrected", False)

    outcomes = []
    for step in count():
        folder = shutil.copytree(tmp_path / "old", tmp_path / str(step))
        if not killed(step, write_build, folder, second):
            break
        # Whoever completes it may be killed too.
        killed(step % 12, next_use, folder)
        next_use(folder)
        outcomes.append(wholes.index({p.name: p.read_bytes() for p in folder.iterdir() if p.name != STAGING}))
        write_build(folder, second)
        assert contents(folder) == wholes[1]
    assert outcomes == sorted(outcomes)
    assert min(outcomes.count(0), outcomes.count(1)) > len(wholes[0])


def test_the_current_folder_can_be_replaced(builds, folder, monkeypatch):
    monkeypatch.chdir(folder)
    write_build(Path(), read_build(builds[1]))
    assert contents(Path()) == contents(builds[1])


def test_a_reader_that_cannot_move_a_waiting_build_in_says_so(builds, folder, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    shutil.copytree(builds[1], folder / ".fstmorph-pending")
    with monkeypatch.context() as patch, pytest.raises(package.ModelError, match=r"waits in .* Permission denied"):
        patch.setattr(Path, "replace", refuse)
        package.load(folder)
    assert package.load(folder).normalise("vnd") == "wind"


def test_loading_moves_no_files_from_another_folder(builds, folder, tmp_path):
    (folder / ".fstmorph-pending").symlink_to(other := shutil.copytree(builds[1], tmp_path / "other"))
    with pytest.raises(package.ModelError, match="is a link"):
        package.load(folder)
    assert contents(other) == contents(builds[1])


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
