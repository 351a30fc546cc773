"""The one way in which anything leaves a store."""

import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from engine.errors import Interruption
from engine.records import now
from engine.store.connection import connect, exclusively, explained, writing
from engine.store.derived import delete_derived
from engine.store.locking import BUSY_SECONDS
from engine.store.register import OWN_SESSIONS

_WITH_FORKS = f"""
    WITH RECURSIVE doomed (number, id) AS (
        SELECT number, id FROM sessions WHERE {OWN_SESSIONS}
        UNION SELECT sessions.number, sessions.id FROM sessions JOIN doomed
            ON json_extract(record, '$.forked_from') = doomed.id
    ) SELECT number FROM doomed"""


def pseudonym_hash(pseudonym: str) -> str:
    """What an erasure keeps, so that a merge cannot bring the person back."""
    return sha256(pseudonym.encode()).hexdigest()


def erase(path: Path, pseudonym: str) -> int:
    """Deletes a participant, their sessions and all forks of those, and counts the sessions. `scrub` must follow."""
    with closing(connect(path, write=True)) as db, explained(path, Interruption):
        db.execute("PRAGMA secure_delete = ON")
        with writing(db, path):
            sessions = db.execute(_WITH_FORKS, {"pseudonym": pseudonym}).fetchall()
            _delete_sessions(db, sessions)
            db.execute(
                "INSERT INTO erasures SELECT study, pilot, ?, ? FROM participants "
                "WHERE pseudonym = ? AND pseudonym IN (SELECT participant FROM steps)",
                (now(), pseudonym_hash(pseudonym), pseudonym),
            )
            for table, column in (("steps", "participant"), ("recruits", "participant"), ("participants", "pseudonym")):
                db.execute(f"DELETE FROM {table} WHERE {column} = ?", (pseudonym,))
    return len(sessions)


def _delete_sessions(db: sqlite3.Connection, numbers: list[tuple[int]]) -> None:
    delete_derived(db, (number for (number,) in numbers))
    for table in ("attempts", "failed_calls", "events", "interruptions", "endings", "run_names", "discards"):
        db.executemany(f"DELETE FROM {table} WHERE session = ?", numbers)
    db.executemany("DELETE FROM sessions WHERE number = ?", numbers)
    # A fork's own wording may quote the person.
    db.execute("DELETE FROM conditions WHERE fingerprint NOT IN (SELECT fingerprint FROM sessions)")


def scrub(path: Path) -> bool:
    """Rewrites the file and empties its write-ahead log, where deleted rows linger. A long read can prevent it."""
    with closing(connect(path, write=True)) as db, explained(path, Interruption), exclusively(db, path, "VACUUM"):
        db.execute(f"PRAGMA busy_timeout = {1000 * BUSY_SECONDS}")
        is_blocked, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_blocked
