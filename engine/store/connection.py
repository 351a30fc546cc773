"""Opens a store's file, checks its format, and puts SQLite's errors into plain words."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec

from engine.errors import DamagedRecord, SquidError, UsageError, listing
from engine.store.locking import BUSY_SECONDS, SILENT_SECONDS, sole_writer, when_free

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"SQUI", "big")

_LOCKED = f"Another program has kept {{}} locked for {BUSY_SECONDS} seconds. Close it and try again."
_READ_ONLY = "Cannot write to {}: the file or its folder is read-only. Name another file with --db."

# Format 1. Each `record` is the JSON of a struct in engine/records.py, a game's event, or a study's terms or step.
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


def _creating(table: str, columns: str) -> tuple[str, str]:
    refusal = "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
    return f"CREATE TABLE {table} ({columns})", f"CREATE TRIGGER {table}_append_only BEFORE UPDATE ON {table} {refusal}"


_DERIVED = (
    "session INTEGER NOT NULL REFERENCES sessions, key TEXT NOT NULL, record TEXT NOT NULL, UNIQUE (session, key)"
)

# By format: what brings the one before up to it. A new store is made as format 1 and taken through them all.
_MIGRATIONS = {
    2: (
        "ALTER TABLE attempts ADD COLUMN prompt TEXT",
        *_creating("failed_calls", "session INTEGER NOT NULL REFERENCES sessions, record TEXT NOT NULL"),
        "CREATE INDEX failed_calls_by_session ON failed_calls (session)",
        *_creating("reasks", _DERIVED),
        *_creating("labels", _DERIVED),
        *_creating(
            "run_names", "session INTEGER NOT NULL REFERENCES sessions, name TEXT NOT NULL, UNIQUE (session, name)"
        ),
        # A session's latest row counts. One without a reason undoes the discard.
        *_creating("discards", "session INTEGER NOT NULL REFERENCES sessions, at TEXT NOT NULL, reason TEXT"),
        "ALTER TABLE erasures ADD COLUMN pseudonym_hash TEXT",
    ),
}


def connect(path: Path, *, write: bool) -> sqlite3.Connection:
    """A writer brings an older store up to this format. A reader takes it as it is."""
    with explained(path, UsageError):
        db = _open(path, write)
        try:
            version = when_free(path, lambda: _format_of(db, path))
            if write:
                _prepare_for_writing(db, path)
            elif not version:
                db.close()
                db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                _migrate(db, 0)
        except BaseException:
            db.close()
            raise
    return db


def has_table(db: sqlite3.Connection, name: str) -> bool:
    """A reader takes an older store as it is, without the tables that were added since."""
    return db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone() is not None


def _open(path: Path, write: bool) -> sqlite3.Connection:
    real = path.resolve()
    wal, index = Path(f"{real}-wal"), Path(f"{real}-shm")

    def opened(options: str) -> sqlite3.Connection:
        address = f"{real.as_uri()}?{options}"
        return sqlite3.connect(address, SILENT_SECONDS, isolation_level=None, check_same_thread=False, uri=True)

    if not real.is_file() or (os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)):
        return opened("mode=rwc" if write else "mode=rw")
    if write:
        raise UsageError(_READ_ONLY.format(path))
    # Even a reader makes files beside the store. They would be read-only like it, and block later writes.
    if not wal.exists():
        return opened("immutable=1")
    if index.exists():
        return opened("mode=ro")
    # A copy with its write-ahead log, which nobody has open. SQLite indexes that in memory if it need share nothing.
    db = opened(f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none")
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    return db


def _read_only_side_files(path: Path) -> list[str]:
    """Other programs leave these when they read a read-only store."""
    files = (Path(f"{path.resolve()}-{suffix}") for suffix in ("wal", "shm"))
    return [each.name for each in files if os.access(each, os.F_OK) and not os.access(each, os.W_OK)]


def _format_of(db: sqlite3.Connection, path: Path) -> int:
    """The store's format, or 0 if the file is still blank."""
    application, version, objects = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if (application, objects) == (0, 0):
        return 0
    if application != APPLICATION_ID:
        raise UsageError(f"{path} is a database of another program, not a store. Name another file with --db.")
    if version > FORMAT_VERSION:
        raise UsageError(
            f"{path} has store format {version}, newer than this release's {FORMAT_VERSION}. "
            "Upgrade squid-tui to open it."
        )
    return int(version)


def _prepare_for_writing(db: sqlite3.Connection, path: Path) -> None:
    when_free(path, lambda: db.execute("PRAGMA journal_mode = WAL"))
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA foreign_keys = ON")
    # In one transaction, so that a kill leaves the old format whole.
    with writing(db, path):
        _migrate(db, _format_of(db, path))


def _migrate(db: sqlite3.Connection, version: int) -> None:
    if not version:
        for table, columns in _TABLES.items():
            for statement in _creating(table, columns):
                db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    for newer in range(max(1, version) + 1, FORMAT_VERSION + 1):
        for statement in _MIGRATIONS[newer]:
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {newer}")


@contextmanager
def exclusively(db: sqlite3.Connection, path: Path, statement: str) -> Iterator[sqlite3.Cursor]:
    """Runs a statement that writes, once the store is free, and keeps our other processes out until the block ends."""

    def begin() -> tuple[sqlite3.Cursor, ExitStack]:
        with ExitStack() as stack:
            stack.enter_context(sole_writer(path))
            return db.execute(statement), stack.pop_all()

    cursor, lock = when_free(path, begin)
    with lock:
        yield cursor


@contextmanager
def writing(db: sqlite3.Connection, path: Path) -> Iterator[None]:
    """Within another, it can be undone alone, and is committed with that one."""
    if not db.in_transaction:
        with exclusively(db, path, "BEGIN IMMEDIATE"), db:
            yield
        return
    db.execute("SAVEPOINT inner")
    try:
        yield
    except BaseException:
        if db.in_transaction:
            db.execute("ROLLBACK TO inner")
        raise
    finally:
        if db.in_transaction:
            db.execute("RELEASE inner")


@contextmanager
def reading(db: sqlite3.Connection, path: Path) -> Iterator[None]:
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN")
    with db:
        when_free(path, lambda: db.execute("PRAGMA schema_version").fetchone())
        yield


@contextmanager
def explained(path: Path, error_type: type[SquidError]) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        # Python's module gives this one no code, and quotes the whole record.
        if str(error).startswith("Could not decode to UTF-8"):
            raise damaged(path, "it is not text") from error
        raise error_type(_explanation(path, error)) from error
    except BlockingIOError as error:
        raise error_type(_LOCKED.format(path)) from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(path, str(error)) from error


def damaged(path: Path, how: str) -> DamagedRecord:
    return DamagedRecord(f"A record in {path} is damaged ({how}). Restore the store from a copy.")


def _explanation(path: Path, error: sqlite3.DatabaseError) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return f"{path} is not a squid-tui store. Name another file with --db."
        case sqlite3.SQLITE_CORRUPT:
            return f"The store {path} is damaged. Restore it from a copy, or name another file with --db."
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return f"Cannot write to {path}: the disk is full or failing. Free some space; what was saved is safe."
        case sqlite3.SQLITE_BUSY:
            return _LOCKED.format(path)
        case sqlite3.SQLITE_CANTOPEN if path.is_dir():
            return f"{path} is a folder. Name a file with --db."
        case sqlite3.SQLITE_CANTOPEN if not path.parent.is_dir():
            return f"The folder {path.parent} does not exist. Create it, or name another file with --db."
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY if stuck := _read_only_side_files(path):
            return f"Cannot write to {path} until you make {listing(stuck, 'and')}, beside it, writable."
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
            return _READ_ONLY.format(path)
    return f"Cannot use the store {path}: {error}."
