import os
import pickle
import random
import shutil
import signal
import socket
import subprocess
import threading
from collections import Counter

import dask.bag
import psutil
import pytest
from distributed import Client, LocalCluster
from support import ENV, FSTMORPH, fstmorph, refusal

import fstmorph as package
from fstmorph.integrations.dask import send, total
from fstmorph.integrations.ordered import in_processes
from fstmorph.runtime import counting

PIPES = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)


def prose(words):
    """No two pieces are alike, so that a change of order shows."""
    chance = random.Random(0)
    stock = ["Häuser", "ging.", "Die", "machte auf.", "Straßenbahnen,", "z.B.", "😀\n", *map(str, range(300))]
    return " ".join(chance.choices(stock, [50] * 7 + [1] * 300, k=words)) + "\n"


@pytest.mark.parametrize(
    "command", ["stem", "stem --format tsv", "analyse", "analyse --format conllu", "analyse --format apertium"]
)
def test_jobs_print_what_one_process_does(toy, command):
    text = prose(25_000).replace(" ", "\n" if command == "analyse" else " ")
    assert fstmorph(*command.split(), toy, "--jobs", "3", stdin=text) == fstmorph(*command.split(), toy, stdin=text)


def test_count_agrees_with_the_tokens(toy):
    text = prose(2000)
    tokens = package.load(toy).tokens(text)
    for options, counts in [("--jobs", Counter(t.lemma for t in tokens)), ("--words", Counter(t.word for t in tokens))]:
        rows = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
        assert fstmorph("count", toy, options, stdin=text) == "".join(f"{word}\t{count}\n" for word, count in rows)
    assert fstmorph("count", toy) == ""


def test_counts_add_up_when_the_tally_starts_afresh(toy, monkeypatch):
    for name, size in {"MAX_TALLY_BYTES": 500, "PIECE_STRETCHES": 7, "BATCH_BYTES": 20}.items():
        monkeypatch.setattr(counting, name, size)
    model, pieces = package.load(toy), [prose(500) + "„Haus“\0Ha\u0308user\u00a0ging", "", "Haus", " " + "x" * 3000]
    tokens = model.tokens(" ".join(pieces))
    assert counting.count_text(model, map(str.encode, pieces), True) == Counter(token.lemma for token in tokens)
    assert counting.count_text(model, map(str.encode, pieces), False) == Counter(token.word for token in tokens)


def test_many_distinct_stretches_are_tallied_exactly():
    chance = random.Random(0)
    pieces = [b" ".join(b"%x" % chance.randrange(60_000) for _ in range(50_000)) for _ in range(3)]
    assert total(counting.tallied(pieces)) == Counter(b" ".join(pieces).split())


def test_jobs_read_only_a_little_ahead():
    read = []
    pieces = (read.append(number) or number for number in range(300))
    for number, answer in enumerate(in_processes(str, pieces, 2)):
        assert answer == str(number)
        assert len(read) <= number + 7


def test_an_error_in_the_input_comes_after_the_answers_before_it(toy):
    done = subprocess.run([FSTMORPH, "analyse", toy, "-j2"], input=b"ging\n\xe4\n", capture_output=True, env=ENV)
    assert (done.returncode, done.stdout[:10]) == (1, b"ging\tgehen")
    assert b"line 2: this is not UTF-8" in done.stderr


@pytest.mark.parametrize("lost", ["reader", "job", "filter"])
def test_jobs_answer_while_the_pipe_is_open_and_leave_no_process_behind(toy, lost):
    with subprocess.Popen([FSTMORPH, "stem", toy, "-j2"], env=ENV, bufsize=0, **PIPES) as process:
        process.stdin.write(b"ging\n")
        assert process.stdout.readline() == b"gehen\n"
        jobs = psutil.Process(process.pid).children()
        assert len(jobs) == 2
        if lost == "filter":
            process.kill()
        else:
            process.stdout.close() if lost == "reader" else jobs[0].kill()
            process.stdin.write(b"ging\n" * 1000)
        # The jobs hold standard error open for as long as they live.
        if lost == "job":
            threading.Timer(0.3, process.stdin.close).start()
        message = process.stderr.read().decode()
        status = {"reader": -signal.SIGPIPE, "job": 1, "filter": -signal.SIGKILL}[lost]
        assert process.wait() == status
        assert message.startswith("fstmorph: A job was killed") if lost == "job" else not message


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path_factory.mktemp("dask"))}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


def test_a_bag_is_stemmed_and_counted_with_one_copy_on_each_worker(client, toy, tmp_path):
    model = package.load(shutil.copy(toy / "analyser.hfstol", tmp_path))
    model.path.unlink()
    lines = prose(3000).splitlines()
    bag = dask.bag.from_sequence(lines, npartitions=8)
    with send(client, model) as remote:
        assert len(pickle.dumps(remote)) < 200
        assert bag.map(remote.stem_text).compute() == list(map(model.stem_text, lines))
        assert bag.reduction(remote.count, total).compute() == Counter(t.lemma for t in model.tokens(" ".join(lines)))
        assert len(set(bag.map(lambda _: str(remote.here().path)).compute())) <= 2
    with pytest.raises(package.ModelError, match="inside `with send`"):
        client.submit(remote.stem_text, "ging").result()


def test_the_workers_read_old_spellings_too(client, toy, tmp_path):
    (tmp_path / "old.tsv").write_text("heusser\tHäuser\ngieng\tging\nvnd\tund\n" * 5, "utf-8")
    fstmorph("build", "--base", toy, "--spellings", tmp_path / "old.tsv", "-o", tmp_path / "model")
    with send(client, tmp_path / "model") as remote:
        assert client.submit(remote.stem_text, "heusser vnd").result() == "Haus und"


def test_the_cluster_prints_what_one_process_does_when_a_worker_is_killed_half_way(client, toy, tmp_path):
    text, address = prose(400_000).encode(), client.scheduler.address
    assert fstmorph("count", toy, "--scheduler", address, stdin=text) == fstmorph("count", toy, stdin=text)
    expected = fstmorph("stem", toy, stdin=text)
    (tmp_path / "text").write_bytes(text * 3)
    victim = next(iter(client.run(os.getpid).values()))
    command = [FSTMORPH, "stem", toy, tmp_path / "text", "--scheduler", address]
    with subprocess.Popen(command, env=ENV, stdout=subprocess.PIPE) as process:
        # The filter waits for us here, with pieces under way on both workers and more to send.
        start = process.stdout.read(3 * len(expected) // 2)
        os.kill(victim, signal.SIGKILL)
        assert start + process.stdout.read() == expected * 3
    assert process.returncode == 0


def test_a_scheduler_that_does_not_answer_is_named(toy):
    env = {**ENV, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"}
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}" in refusal("stem", toy, "--scheduler", address, env=env)
