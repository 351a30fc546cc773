"""Opens a store's file, checks its format, and puts SQLite's errors into plain words."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import SquidError, UsageError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"SQUI", "big")
BUSY_SECONDS = 60

# Each `record` is the JSON of a struct in engine/records.py, of a game's event, or of a study's terms or step.
_TABLES = {
    "conditions": "fingerprint TEXT PRIMARY KEY, record TEXT NOT NULL",
    "sessions": """number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, run_key TEXT UNIQUE,
        fingerprint TEXT NOT NULL REFERENCES conditions, record TEXT NOT NULL""",
    "attempts": """session INTEGER NOT NULL REFERENCES sessions, ask TEXT NOT NULL, attempt INTEGER NOT NULL,
        record TEXT NOT NULL, UNIQUE (session, ask, attempt)""",
    "events": """session INTEGER NOT NULL REFERENCES sessions, number INTEGER NOT NULL, record TEXT NOT NULL,
        UNIQUE (session, number)""",
    "interruptions": """session INTEGER NOT NULL REFERENCES sessions, at TEXT NOT NULL, problem TEXT NOT NULL,
        UNIQUE (session, at) ON CONFLICT IGNORE""",
    "endings": "session INTEGER PRIMARY KEY REFERENCES sessions, record TEXT NOT NULL",
    "terms": "number INTEGER PRIMARY KEY, study TEXT NOT NULL, record TEXT NOT NULL",
    "participants": "pseudonym TEXT PRIMARY KEY, study TEXT NOT NULL, pilot INTEGER NOT NULL",
    "steps": """participant TEXT NOT NULL REFERENCES participants, number INTEGER NOT NULL, record TEXT NOT NULL,
        UNIQUE (participant, number)""",
    # All that ties a pseudonym to a person. No export reads it.
    "recruits": """participant TEXT PRIMARY KEY REFERENCES participants, study TEXT NOT NULL, token_hash TEXT UNIQUE,
        recruiter_id TEXT, submission TEXT, UNIQUE (study, recruiter_id), UNIQUE (study, submission)""",
    "erasures": "study TEXT NOT NULL, pilot INTEGER NOT NULL, at TEXT NOT NULL",
}


def connect(path: Path, *, write: bool) -> sqlite3.Connection:
    with explained(path, UsageError):
        db = sqlite3.connect(
            _address(path, write),
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        try:
            is_blank = _check_format(db, path)
            if write:
                _prepare_for_writing(db, path, is_blank)
            elif is_blank:
                db.close()
                db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                _create_tables(db)
        except BaseException:
            db.close()
            raise
    return db


def _address(path: Path, write: bool) -> str:
    path = path.resolve()
    if write:
        return f"{path.as_uri()}?mode=rwc"
    # Even a reader makes a file beside the store, unless it promises that nobody is writing.
    is_archived = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    return f"{path.as_uri()}?{'immutable=1' if is_archived else 'mode=rw'}"


def _check_format(db: sqlite3.Connection, path: Path) -> bool:
    """Returns whether the file is still blank."""
    application, version, objects = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if (application, objects) == (0, 0):
        return True
    if application != APPLICATION_ID:
        raise UsageError(f"{path} is a database of another program, not a store. Name another file with --db.")
    if version > FORMAT_VERSION:
        raise UsageError(
            f"{path} has store format {version}, newer than this release's {FORMAT_VERSION}. "
            "Upgrade squid-tui to open it."
        )
    return False


def _prepare_for_writing(db: sqlite3.Connection, path: Path, is_blank: bool) -> None:
    # SQLite's own busy timeout does not cover a change of journal mode.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA foreign_keys = ON")
    with transaction(db):
        if is_blank and _check_format(db, path):
            _create_tables(db)


def _create_tables(db: sqlite3.Connection) -> None:
    for table, columns in _TABLES.items():
        db.execute(f"CREATE TABLE {table} ({columns})")
        db.execute(
            f"CREATE TRIGGER {table}_append_only BEFORE UPDATE ON {table} "
            "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
        )
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


@contextmanager
def transaction(db: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[None]:
    db.execute(f"BEGIN {mode}")
    with db:
        yield


@contextmanager
def explained(path: Path, error_type: type[SquidError]) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise error_type(_explanation(path, error)) from error


def _explanation(path: Path, error: sqlite3.DatabaseError) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return f"{path} is not a squid-tui store. Name another file with --db."
        case sqlite3.SQLITE_CORRUPT:
            return f"The store {path} is damaged. Restore it from a copy, or name another file with --db."
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return f"Cannot write to {path}: the disk is full or failing. Free some space; what was saved is safe."
        case sqlite3.SQLITE_BUSY:
            return f"Another program has kept {path} locked for {BUSY_SECONDS} seconds. Close it and try again."
        case sqlite3.SQLITE_CANTOPEN if path.is_dir():
            return f"{path} is a folder. Name a file with --db."
        case sqlite3.SQLITE_CANTOPEN if not path.parent.is_dir():
            return f"The folder {path.parent} does not exist. Create it, or name another file with --db."
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
            return f"Cannot write to {path}: the file or its folder is read-only. Name another file with --db."
    return f"Cannot use the store {path}: {error}."
