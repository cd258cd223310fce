"""The two commands, and what becomes of an index when files change or runs go wrong."""

import csv
import gzip
import io
import json
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing

import psutil
import pytest
from support import ENV, FSTMORPH, fstmorph, lines, refusal, run

from fstmorph import InputError, ModelError, load
from fstmorph.search import vocabulary
from fstmorph.search.corpus import Corpus
from fstmorph.search.indexing import index_files

LONG_TEXT = "Die kleinen Plätze und die Zeitungen.\n" * 70_000


@pytest.fixture
def corpus(toy, tmp_path, monkeypatch):
    """An index of a.txt in the current folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("Die Häuser\nund das Haus.\n", "utf-8")
    index_files(load(toy), ["a.txt"], "corpus.db")
    return Corpus("corpus.db")


def start_indexing(toy, *files):
    command = [FSTMORPH, "index", toy, *files, "-o", "corpus.db"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command, env=ENV, encoding="utf-8", **pipes)


def change(statement, *values):
    with closing(sqlite3.connect("corpus.db")) as database, database:
        database.execute(statement, values)


def test_each_format(corpus):
    assert fstmorph("search", "corpus.db", "--lemma", "Haus", "--width", 6).splitlines() == [
        "a.txt:1:5:          Die [Häuser] und d",
        "a.txt:2:9:        d das [Haus].",
    ]
    assert fstmorph("search", "corpus.db", "der", "Haus", "--count") == "2\n"
    assert fstmorph("search", "corpus.db", "*", "--count-by", "lemma", "--limit", 2) == "Haus\t2\nder\t2\n"
    hit = json.loads(fstmorph("search", "corpus.db", "Haus", "--format", "json", "--skip", 1, "--width", 4))
    assert hit == {
        "file": "a.txt",
        "line": 2,
        "column": 9,
        "left": "das ",
        "match": "Haus",
        "right": ".\n",
        "lemma": "Haus",
    }
    assert "either" in refusal("search", "corpus.db")


def test_text_stays_text_in_csv_and_on_a_terminal(corpus, toy, tmp_path):
    (tmp_path / "=b.txt").write_text('=1+1 Platz=cmd|"x", \x1b[2J', "utf-8")
    index_files(load(toy), ["=b.txt"], "corpus.db")
    rows = list(csv.reader(io.StringIO(fstmorph("search", "corpus.db", "Platz", "--format", "csv"))))
    assert rows[1] == ["'=b.txt", "1", "6", "'=1+1 ", "Platz", '\'=cmd|"x", \x1b[2J', "Platz"]
    assert "\x1b" not in fstmorph("search", "corpus.db", "Platz")


def test_files_are_added_replaced_and_removed(corpus, toy, tmp_path):
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress("\ufeffHaus".encode()))
    summary = fstmorph("index", toy, "./a.txt", "b.txt.gz", "corpus.db", "-o", "corpus.db")
    assert summary == "corpus.db: 6 words in 2 files (1 added, 1 unchanged)\n"
    (tmp_path / "a.txt").write_text("Ein Platz", "utf-8")
    assert index_files(load(toy), [tmp_path / "a.txt"], "corpus.db").updated == 1
    assert [hit[:3] for hit in corpus.hits("Haus|Platz")] == [("a.txt", 1, 5), ("b.txt.gz", 1, 1)]
    assert "(1 removed)" in fstmorph("index", toy, "-o", "corpus.db", "--remove", "b.txt.gz")
    assert corpus.count("Haus") == 0
    assert {path.name for path in tmp_path.glob("corpus*")} == {"corpus.db"}


def test_one_pipe_does_not_replace_another(corpus, toy):
    for text in ("ein Platz", "zwei Plätze"):
        fstmorph("index", toy, "-o", "corpus.db", stdin=text)
    assert corpus.count("Platz") == 2


def test_a_bad_file_keeps_its_earlier_version_and_stops_no_other(corpus, toy, tmp_path):
    (tmp_path / "a.txt").write_bytes(LONG_TEXT.encode() + "Häuser".encode("latin-1"))
    (tmp_path / "b.txt").write_text("Haus", "utf-8")
    done = run(FSTMORPH, "index", toy, "a.txt", "lost.txt", "b.txt", "-o", "corpus.db")
    assert done.returncode == 1
    assert "a.txt, line " in done.stderr and "not UTF-8" in done.stderr and "Can't read lost.txt" in done.stderr
    assert corpus.counts("*", "file") == [("a.txt", 5), ("b.txt", 1)]


def test_another_model_analyses_the_stored_text_again(corpus, toy, tmp_path):
    (tmp_path / "b.txt").write_text("die Hauszeitungen", "utf-8")
    index_files(load(toy), ["b.txt"], "corpus.db")
    assert corpus.count("lemma:Hauszeitung") == 1
    before = [hit[:6] for hit in corpus.hits("*")]
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).unlink()
    assert index_files(load(toy / "lexicon.hfstol"), [], "corpus.db").reanalysed == 2
    assert corpus.count("lemma:Hauszeitung") == 0
    assert [hit[:6] for hit in corpus.hits("*")] == before


def test_sounds(toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = ["Mai\tm aɪ", "Mei\tm aɪ", "Meier\tm aɪ ɐ", "Maier\tm aɪ ɐ", "Mayer\tm aɪ ɐ", "Maus\tm aʊ s", "Haus\th aʊ s"]
    (tmp_path / "sounds.tsv").write_text(lines(rows), "utf-8")
    (tmp_path / "a.txt").write_text("Meier, Maus und Maier", "utf-8")
    fstmorph("build", "--pronunciations", "sounds.tsv", "-o", "model")
    index_files(load("model"), ["a.txt"], "corpus.db")
    corpus = Corpus("corpus.db")
    for query in ("sound:Meier", "sound:Mayer", "phones:maɪɐ", "phones:*ɐ"):
        assert [hit.match for hit in corpus.hits(query)] == ["Meier", "Maier"]
    shutil.rmtree("model")
    assert corpus.count("sound:Meier") == 2
    with pytest.raises(ModelError, match="changed or moved"):
        corpus.count("sound:Mayer")


@pytest.mark.parametrize("kind", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_a_usable_index(corpus, toy, kind):
    with start_indexing(toy) as process:
        # Once this has gone through the pipe, the run is in the middle of its file.
        process.stdin.write(" ".join(map(str, range(vocabulary.BATCH_WORDS))) + " " + LONG_TEXT)
        process.stdin.flush()
        assert corpus.count("*") == 5
        # The new words are with a child, which holds standard error open for as long as it lives.
        assert psutil.Process(process.pid).children()
        process.send_signal(kind)
        assert "Traceback" not in process.communicate()[1]
    assert corpus.count("*") == 5
    assert index_files(load(toy), ["a.txt"], "corpus.db").unchanged == 1


def test_a_full_disk_loses_nothing(corpus, toy, tmp_path):
    (tmp_path / "a.txt").write_text(LONG_TEXT, "utf-8")
    limit = (1 << 20,) * 2
    message = refusal(
        "index", toy, "a.txt", "-o", "corpus.db", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    assert "room on the disk" in message
    assert (corpus.count("Haus"), corpus.count("*")) == (2, 5)


def test_a_full_disk_during_a_change_of_model_keeps_the_earlier_analyses(corpus, toy, tmp_path):
    (tmp_path / "b.txt").write_text("Hauszeitungen " + LONG_TEXT[:500_000], "utf-8")
    index_files(load(toy), ["b.txt"], "corpus.db")
    arguments = "index", toy / "lexicon.hfstol", "a.txt", "-o", "corpus.db"
    message = refusal(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 18,) * 2))
    assert "room on the disk" in message
    assert corpus.count("lemma:Hauszeitung") == 1


def test_a_second_run_waits_for_the_first(corpus, toy, tmp_path):
    (tmp_path / "b.txt").write_text("Zeitungen und Blumen", "utf-8")
    with start_indexing(toy) as first:
        first.stdin.write(LONG_TEXT)
        first.stdin.flush()
        with start_indexing(toy, "b.txt") as second:
            assert "Waiting" in second.stderr.readline()
            first.communicate()
            second.communicate()
    assert (first.returncode, second.returncode) == (0, 0)
    assert corpus.counts("Zeitung|Blume|Haus", "lemma") == [("Zeitung", 70_001), ("Haus", 2), ("Blume", 1)]


def test_other_files_are_left_alone(corpus, toy, tmp_path):
    with closing(sqlite3.connect("other.db")) as database:
        database.execute("CREATE TABLE mine (x)")
    change("PRAGMA user_version = 2")
    for name, message in {"a.txt": "not an index", "other.db": "not an index", "corpus.db": "Upgrade"}.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=message):
            index_files(load(toy), ["a.txt"], name)
        with pytest.raises(InputError, match=message):
            Corpus(name).count("Haus")
        assert (tmp_path / name).read_bytes() == before
    assert "no index" in refusal("search", "lost.db", "Haus")
    assert not (tmp_path / "lost.db").exists()


def test_damage_is_reported_and_never_crashes(corpus):
    chance, faults = random.Random(0), 0
    shutil.copy("corpus.db", "sound.db")
    for table, column in [("keys", "entries"), ("blocks", "vocabulary"), ("blocks", "tokens"), ("passages", "text")]:
        shutil.copy("sound.db", "corpus.db")
        for size in (0, 3, 8, 40, 5000):
            change(f"UPDATE {table} SET {column} = ?", chance.randbytes(size))
            try:
                list(corpus.hits("der *"))
                corpus.counts("*")
            except InputError as error:
                assert "damaged" in str(error)
                faults += 1
    assert faults > 10
