"""The one way in which anything leaves a store."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.errors import Interruption
from engine.records import ConditionRecord, SessionLog, now
from engine.store.attempts import AttemptPacker
from engine.store.connection import connect, exclusively, explained, writing
from engine.store.derived import delete_derived
from engine.store.locking import BUSY_SECONDS
from engine.store.register import OWN_SESSIONS
from engine.store.store import load_log

_WITH_FORKS = f"""
    WITH RECURSIVE doomed (number, id) AS (
        SELECT number, id FROM sessions WHERE {OWN_SESSIONS} OR id IN (SELECT value FROM json_each(:lost))
            OR json_extract(record, '$.forked_from') IN (SELECT value FROM json_each(:shared))
        UNION SELECT sessions.number, sessions.id FROM sessions JOIN doomed
            ON json_extract(record, '$.forked_from') = doomed.id
    ) SELECT number FROM doomed"""

_SHARED = """SELECT sessions.number, sessions.id, seated.key, conditions.record
    FROM sessions JOIN conditions USING (fingerprint), json_each(sessions.record, '$.participants') AS seated
    WHERE instr(sessions.record, :pseudonym) AND seated.value = :pseudonym"""

_LOG_TABLES = ("attempts", "failed_calls", "events", "interruptions", "endings")

# Gives a shared session without the person in that chair, or None if it cannot be had without them.
Rewrite = Callable[[SessionLog, ConditionRecord, str], SessionLog | None]


class Erased(NamedTuple):
    # How many were deleted, forks included.
    sessions: int
    # The shared sessions that were rewritten without the person, and those that had to be deleted instead.
    kept: list[str]
    lost: list[str]


def pseudonym_hash(pseudonym: str) -> str:
    """What an erasure keeps, so that a merge cannot bring the person back."""
    return sha256(pseudonym.encode()).hexdigest()


def erase(path: Path, pseudonym: str, rewrite: Rewrite) -> Erased:
    """Deletes a participant, their own sessions, and all forks of any that they sat in. `scrub` must follow."""
    with closing(connect(path, write=True)) as db, explained(path, Interruption):
        db.execute("PRAGMA secure_delete = ON")
        with writing(db, path):
            kept, lost = [], []
            for number, session, chair, record in db.execute(_SHARED, {"pseudonym": pseudonym}).fetchall():
                condition = msgspec.json.decode(record, type=ConditionRecord)
                if log := rewrite(load_log(db, path, session), condition, chair):
                    _replace_log(db, number, log)
                    kept.append(session)
                else:
                    lost.append(session)
            doomed = {"pseudonym": pseudonym, "shared": _json(kept), "lost": _json(lost)}
            sessions = db.execute(_WITH_FORKS, doomed).fetchall()
            _delete_sessions(db, sessions)
            db.execute(
                "INSERT INTO erasures SELECT study, pilot, ?, ? FROM participants "
                "WHERE pseudonym = ? AND pseudonym IN (SELECT participant FROM steps)",
                (now(), pseudonym_hash(pseudonym), pseudonym),
            )
            for table, column in (("steps", "participant"), ("recruits", "participant"), ("participants", "pseudonym")):
                db.execute(f"DELETE FROM {table} WHERE {column} = ?", (pseudonym,))
    return Erased(len(sessions), kept, lost)


def _json(record: object) -> str:
    return msgspec.json.encode(record).decode()


def _replace_log(db: sqlite3.Connection, number: int, log: SessionLog) -> None:
    """No row of the log can be updated, so each is deleted and added anew. The session keeps its id and number."""
    db.execute("PRAGMA defer_foreign_keys = ON")
    delete_derived(db, [number])
    for table in _LOG_TABLES:
        db.execute(f"DELETE FROM {table} WHERE session = ?", (number,))
    place = db.execute("SELECT number, id, run_key, fingerprint FROM sessions WHERE number = ?", (number,)).fetchone()
    db.execute("DELETE FROM sessions WHERE number = ?", (number,))
    db.execute("INSERT INTO sessions VALUES (?, ?, ?, ?, ?)", (*place, _json(log.header)))
    packer = AttemptPacker()
    db.executemany(
        "INSERT INTO attempts VALUES (?, ?, ?, ?, ?)", ((number, *packer.row(each)) for each in log.attempts)
    )
    db.executemany("INSERT INTO events VALUES (?, ?, ?)", ((number, *each) for each in enumerate(log.events)))
    db.executemany("INSERT INTO failed_calls VALUES (?, ?)", ((number, _json(each)) for each in log.failed_calls))
    if log.ending:
        db.execute("INSERT INTO endings VALUES (?, ?)", (number, _json(log.ending)))


def _delete_sessions(db: sqlite3.Connection, numbers: list[tuple[int]]) -> None:
    delete_derived(db, (number for (number,) in numbers))
    for table in (*_LOG_TABLES, "run_names", "discards"):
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
