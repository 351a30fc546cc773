"""Reads and appends sessions. Several threads and processes may use one file at once."""

import asyncio
import logging
import sqlite3
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from threading import RLock
from typing import Self

import msgspec

from engine.errors import DamagedRecord, Interruption, UsageError, listing, quoted
from engine.journal import Commit, Entries
from engine.records import Attempt, ConditionRecord, Ending, FailedCall, Header, SessionLog, now
from engine.store.attempts import AttemptPacker, unpacked
from engine.store.connection import connect, explained, reading, writing

_decode_header = msgspec.json.Decoder(Header).decode
_decode_failed_call = msgspec.json.Decoder(FailedCall).decode
_decode_ending = msgspec.json.Decoder(Ending).decode

_SESSIONS = "sessions LEFT JOIN endings ON endings.session = sessions.number"
_PAGE = 500

log = logging.getLogger(__name__)


def _json(record: object) -> str:
    return msgspec.json.encode(record).decode()


def _insert_attempts(
    db: sqlite3.Connection, session: int | None, attempts: Sequence[Attempt], packer: AttemptPacker
) -> None:
    db.executemany("INSERT INTO attempts VALUES (?, ?, ?, ?, ?)", [(session, *packer.row(each)) for each in attempts])


def _append(db: sqlite3.Connection, session: str, entries: Entries, packer: AttemptPacker) -> None:
    found = db.execute(f"SELECT number, endings.record FROM {_SESSIONS} WHERE id = ?", (session,)).fetchone()
    if found is None or found[1] is not None:
        raise Interruption(f"Session {session} has {'ended' if found else 'been erased'} and takes no more answers.")
    number = found[0]
    try:
        _insert_attempts(db, number, entries.attempts, packer)
        db.executemany("INSERT INTO events VALUES (?, ?, ?)", [(number, *event) for event in entries.events])
    except sqlite3.IntegrityError as error:
        raise Interruption(
            f"Another process is playing session {session} and answered first. Go on in one place only."
        ) from error
    for call in entries.failed_calls:
        db.execute("INSERT INTO failed_calls VALUES (?, ?)", (number, _json(call)))
    if entries.interruption:
        db.execute("INSERT INTO interruptions VALUES (?, ?, ?)", (number, now(), entries.interruption))
    if entries.ending:
        db.execute("INSERT INTO endings VALUES (?, ?)", (number, _json(entries.ending)))


_Commit = tuple[str, Entries, AttemptPacker, Future[None]]


class StoreError(Interruption):
    """The store cannot be written, whichever session asks."""


@contextmanager
def leaving_out_if_damaged(session: str) -> Iterator[None]:
    """One damaged session must not lock up the others. The error is logged, which makes a command exit with 1."""
    try:
        yield
    except DamagedRecord as error:
        log.error("Session %s is left out. %s", session, error)


class Store:
    def __init__(self, path: Path, *, write: bool = True) -> None:
        if not write and not path.exists():
            raise UsageError(f"There is no store at {path}. Play or run a game first, or name one with --db.")
        self.path = path
        self._db = connect(path, write=write)
        self._lock = RLock()
        self._waiting: deque[_Commit] = deque()
        self._writer = ThreadPoolExecutor(1, "store")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._writer.shutdown()
        with self._lock:
            self._db.close()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, explained(self.path, StoreError), writing(self._db, self.path):
            yield self._db

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock, explained(self.path, UsageError), reading(self._db, self.path):
            yield self._db

    def create(
        self, header: Header, condition: ConditionRecord, run_key: str | None = None, past: Sequence[Attempt] = ()
    ) -> str:
        """Returns the new session's id, or that of the session that already has this `run_key`."""
        with self.writing() as db:
            if known := db.execute("SELECT id FROM sessions WHERE run_key = ?", (run_key,)).fetchone():
                return str(known[0])
            db.execute("INSERT OR IGNORE INTO conditions VALUES (?, ?)", (header.fingerprint, _json(condition)))
            made = db.execute(
                "INSERT INTO sessions (id, run_key, fingerprint, record) VALUES (?, ?, ?, ?)",
                (header.id, run_key, header.fingerprint, _json(header)),
            )
            _insert_attempts(db, made.lastrowid, past, AttemptPacker())
        return header.id

    def append(self, session: str, entries: Entries) -> None:
        with self.writing() as db:
            _append(db, session, entries, AttemptPacker())

    def committer(self, session: str) -> Commit:
        """Commits off the event loop, so that a slow disk holds up no screen and no other call's clock."""
        packer = AttemptPacker()

        def commit(entries: Entries) -> asyncio.Future[None]:
            done: Future[None] = Future()
            # An answer that has been given is written even if its session is cancelled meanwhile.
            done.set_running_or_notify_cancel()
            self._waiting.append((session, entries, packer, done))
            self._writer.submit(self._commit_waiting)
            return asyncio.wrap_future(done)

        return commit

    def _commit_waiting(self) -> None:
        """All that has gathered shares one wait for the disk."""
        if group := [self._waiting.popleft() for _ in range(len(self._waiting))]:
            self._commit(group)

    def _commit(self, group: list[_Commit]) -> None:
        try:
            with self.writing() as db:
                for session, entries, packer, _ in group:
                    _append(db, session, entries, packer)
        except Exception as error:
            for _, _, packer, _ in group:
                packer.forget()
            if len(group) == 1 or isinstance(error, StoreError):
                for *_, done in group:
                    done.set_exception(error)
            else:
                # One session's refusal is not the others'.
                for each in group:
                    self._commit([each])
        else:
            for *_, done in group:
                done.set_result(None)

    def load(self, session: str) -> SessionLog:
        with self.reading() as db:
            query = f"SELECT number, sessions.record, endings.record FROM {_SESSIONS} WHERE id = ?"
            number, header, ending = db.execute(query, (session,)).fetchone()

            is_format_1 = db.execute("PRAGMA user_version").fetchone() == (1,)

            def rows(columns: str, table: str) -> sqlite3.Cursor:
                return db.execute(f"SELECT {columns} FROM {table} WHERE session = ? ORDER BY rowid", (number,))

            problems = rows("problem", "interruptions").fetchall()
            return SessionLog(
                _decode_header(header),
                unpacked(rows("record, NULL" if is_format_1 else "record, prompt", "attempts")),
                [event for (event,) in rows("record", "events")],
                _decode_ending(ending) if ending else None,
                problems[-1][0] if problems else None,
                [] if is_format_1 else [_decode_failed_call(call) for (call,) in rows("record", "failed_calls")],
            )

    def condition(self, fingerprint: str) -> ConditionRecord:
        with self.reading() as db:
            row = db.execute("SELECT record FROM conditions WHERE fingerprint = ?", (fingerprint,)).fetchone()
            return msgspec.json.decode(row[0], type=ConditionRecord)

    def sessions(self, *, newest_first: bool = False) -> Iterator[tuple[Header, Ending | None]]:
        """Streams a page at a time, and holds no lock between pages."""
        beyond, direction, last = ("<", "DESC", 2**63 - 1) if newest_first else (">", "ASC", 0)
        query = (
            f"SELECT number, id, sessions.record, endings.record FROM {_SESSIONS} "
            f"WHERE number {beyond} ? ORDER BY number {direction} LIMIT {_PAGE}"
        )
        while True:
            with self.reading() as db:
                rows = db.execute(query, (last,)).fetchall()
            if not rows:
                return
            for _, session, header, ending in rows:
                with leaving_out_if_damaged(session):
                    with explained(self.path, UsageError):
                        found = _decode_header(header), _decode_ending(ending) if ending else None
                    yield found
            last = rows[-1][0]

    def ended_run(self, run_key: str) -> tuple[str, Ending] | None:
        """The id and ending of the session with this key, if it has ended."""
        with self.reading() as db:
            row = db.execute(f"SELECT id, endings.record FROM {_SESSIONS} WHERE run_key = ?", (run_key,)).fetchone()
            return (row[0], _decode_ending(row[1])) if row and row[1] else None

    def find(self, prefix: str) -> str:
        """The id of the one session that starts with `prefix`."""
        wanted = prefix.strip().lower()
        with self.reading() as db:
            query = "SELECT id FROM sessions WHERE substr(id, 1, ?) = ? ORDER BY number DESC LIMIT 6"
            ids = [each for (each,) in db.execute(query, (len(wanted), wanted))] if wanted.isalnum() else []
            starts = (
                {} if ids else {each[: max(4, len(wanted))]: each for (each,) in db.execute("SELECT id FROM sessions")}
            )
        if not ids:
            near = [starts[start] for start in get_close_matches(wanted[:40], starts)]
            remedy = f"Did you mean {listing(near)}?" if near else "See `squid-tui list`."
            raise UsageError(f"No session in {self.path} starts with {quoted(prefix)}. {remedy}")
        if len(ids) > 1:
            raise UsageError(f"{quoted(prefix)} could be {listing(ids)}. Give more of the session's id.")
        return str(ids[0])
