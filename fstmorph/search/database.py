"""The index's SQLite file: its tables, its version, and its transactions.

Each distinct word is analysed once and gets a number. `keys` leads from a lemma, a morph or a sound to those
numbers, `blocks` spells the files in them, and `passages` holds the text.
"""

import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from fstmorph.errors import FstmorphError, InputError, too_new

INDEX_VERSION = 1
APPLICATION_ID = int.from_bytes(b"FSTM")

PASSAGE_WORDS = 128
MAX_PHRASE_WORDS = 32
# A block begins with the end of the one before, so that no phrase is cut. With that, it has under 65,536 words.
BLOCK_WORDS = 480 * PASSAGE_WORDS
OVERLAP = MAX_PHRASE_WORDS - 1
# The id of a block or a passage is the file's id times this, plus the place of its first word in the file.
FILE_SPAN = 1 << 36

_SCHEMA = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, name TEXT UNIQUE NOT NULL, sha256 TEXT, words INTEGER)",
    "CREATE TABLE words (id INTEGER PRIMARY KEY, form TEXT UNIQUE NOT NULL, lemma TEXT, phones TEXT)",
    "CREATE TABLE keys (id INTEGER PRIMARY KEY, field TEXT, bucket INTEGER, entries BLOB)",
    "CREATE INDEX keys_by_bucket ON keys (field, bucket)",
    "CREATE TABLE blocks (id INTEGER PRIMARY KEY, vocabulary BLOB, tokens BLOB)",
    "CREATE TABLE passages (id INTEGER PRIMARY KEY, line INTEGER, col INTEGER, text BLOB)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {INDEX_VERSION}",
)

Connection = sqlite3.Connection


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """The index as it is now, whatever is written to it meanwhile."""
    if not path.is_file():
        raise InputError(f"There is no index at {path}. Make one with `fstmorph index`.")
    # After a crash, the first reader may have a journal to play back.
    with _connected(path, "rw") as database:
        # A search reads most pages once, and a small cache spares it fresh memory.
        database.execute("PRAGMA cache_size = 32")
        database.execute("BEGIN")
        if not _has_tables(database, path):
            raise InputError(f"Nothing has been indexed in {path} yet. Run `fstmorph index`.")
        yield database


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """While it is written, the index has a write-ahead log, so that searches go on. At rest it is one file."""
    with _connected(path, "rwc") as database:
        _has_tables(database, path)
        database.execute("PRAGMA page_size = 16384")
        database.execute("PRAGMA cache_size = -65536")
        database.execute("PRAGMA busy_timeout = 500")
        _patiently(database, "PRAGMA journal_mode = WAL", path)
        try:
            with transaction(database, path):
                for statement in () if _has_tables(database, path) else _SCHEMA:
                    database.execute(statement)
            yield database
        finally:
            # With another program still attached, or a full disk, the log stays, and is as good.
            with suppress(sqlite3.OperationalError):
                database.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def transaction(database: Connection, path: Path) -> Iterator[None]:
    _patiently(database, "BEGIN IMMEDIATE", path)
    with database:
        yield


def settings(database: Connection) -> dict[str, str]:
    return dict(database.execute("SELECT name, value FROM settings"))


def rows_of(file: int) -> tuple[int, int]:
    """The first and the last id that a file's blocks and passages can have."""
    return file * FILE_SPAN, (file + 1) * FILE_SPAN - 1


def word_count(database: Connection) -> int:
    """Words are numbered from 0."""
    return database.execute("SELECT coalesce(max(id) + 1, 0) FROM words").fetchone()[0]


def damage(problem: str) -> sqlite3.DatabaseError:
    """For what SQLite can't notice, since it lies inside a value."""
    error = sqlite3.DatabaseError(problem)
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error


@contextmanager
def _connected(path: Path, mode: str) -> Iterator[Connection]:
    address = f"{path.absolute().as_uri()}?mode={mode}"
    try:
        # A generator of hits may be resumed by another thread, but never by two at once.
        with closing(
            sqlite3.connect(address, uri=True, isolation_level=None, timeout=30, check_same_thread=False)
        ) as database:
            yield database
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise _not_an_index(path) from None
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
            raise InputError(f"{path} is damaged ({error}). Delete it, and index the files again.") from None
        raise FstmorphError(
            f"Can't use {path}: {error}. Check its folder, its permissions and the room on the disk. "
            "What was indexed before is kept."
        ) from None


def _has_tables(database: Connection, path: Path) -> bool:
    """False for an empty database. One that is someone else's, or newer, is refused."""
    owner, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID and (owner or tables):
        raise _not_an_index(path)
    if version > INDEX_VERSION:
        raise InputError(too_new(path, version, INDEX_VERSION))
    return bool(tables)


def _not_an_index(path: Path) -> InputError:
    return InputError(f"{path} is not an index from `fstmorph index`. Give another name.")


def _patiently(database: Connection, statement: str, path: Path) -> None:
    """Wait for the lock in short spells, between which Ctrl-C works."""
    attempts = 0
    while True:
        try:
            database.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
        if (attempts := attempts + 1) == 3:
            print(f"Waiting for another program to finish with {path} ...", file=sys.stderr)
        time.sleep(0.1)
