"""Reads and appends sessions. Several threads and processes may use one file at once."""

import asyncio
import logging
import sqlite3
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from threading import RLock
from typing import Self

import msgspec

from engine.errors import DamagedRecord, Interruption, UsageError, listing, quoted
from engine.journal import Commit, Entries
from engine.records import Attempt, ConditionRecord, Ending, FailedCall, Header, SessionLog, now
from engine.store.attempts import AttemptPacker, unpacked
from engine.store.connection import FORMAT_VERSION, connect, damaged, explained, reading, writing
from engine.store.locking import when_free

_header_decoder = msgspec.json.Decoder(Header)
_decode_failed_call = msgspec.json.Decoder(FailedCall).decode
_decode_attempts = msgspec.json.Decoder(list[Attempt]).decode
_ending_decoder = msgspec.json.Decoder(Ending)

_SESSIONS = "sessions LEFT JOIN endings ON endings.session = sessions.number"
_PAGE = 500
_GATHERING_SECONDS = 0.008

log = logging.getLogger(__name__)


class Rewritten(Interruption):
    pass


def _json(record: object) -> str:
    return msgspec.json.encode(record).decode()


def _decode_header(record: str | bytes) -> Header:
    header = _header_decoder.decode(record)
    # Lists parse this date, and could not say whose it was.
    msgspec.convert(header.started_at, datetime)
    return header


def _decode_ending(record: str | bytes | None) -> Ending | None:
    return None if record is None else _ending_decoder.decode(record)


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[tuple[object, ...]]) -> None:
    """Many rows to a statement, since after each statement this thread must wait for the interpreter again."""
    for start in range(0, len(rows), _PAGE):
        page = rows[start : start + _PAGE]
        places = ", ".join([f"({', '.join('?' * len(page[0]))})"] * len(page))
        db.execute(f"INSERT INTO {table} VALUES {places}", [value for row in page for value in row])


def _append(db: sqlite3.Connection, group: Sequence[tuple[str, Entries, AttemptPacker]]) -> None:
    query = (
        "SELECT json_group_object(id, iif(endings.record IS NULL, number, NULL)), "
        f"json_group_object(id, json_array_length(sessions.record, '$.erased')) FROM {_SESSIONS} "
        "WHERE id IN (SELECT value FROM json_each(?))"
    )
    numbers, erasures = map(msgspec.json.decode, db.execute(query, (_json([each[0] for each in group]),)).fetchone())
    rows: dict[str, list[tuple[object, ...]]] = defaultdict(list)
    for session, entries, packer in group:
        if (number := numbers.get(session)) is None:
            state = "ended" if session in numbers else "been erased"
            raise Interruption(f"Session {session} has {state} and takes no more answers.")
        if (erasures[session] or 0) != packer.erasures:
            # What this writer has in memory, and would quote in its next prompts, has just been erased.
            raise Rewritten(f"Someone was erased from session {session} while it was played. Resume it.")
        rows["attempts"] += [(number, *packer.row(each)) for each in entries.attempts]
        rows["events"] += [(number, *event) for event in entries.events]
        rows["failed_calls"] += [(number, _json(call)) for call in entries.failed_calls]
        if entries.interruption:
            rows["interruptions"].append((number, now(), entries.interruption))
        if entries.ending:
            rows["endings"].append((number, _json(entries.ending)))
            numbers[session] = None
    try:
        for table, added in rows.items():
            _insert(db, table, added)
    except sqlite3.IntegrityError as error:
        # A group that fails is committed again one by one, so only a lone session's message is ever seen.
        raise Interruption(
            f"Another process is playing session {group[0][0]} and answered first. Go on in one place only."
        ) from error


def add_session(
    db: sqlite3.Connection,
    header: Header,
    condition: ConditionRecord,
    run_key: str | None = None,
    past: Sequence[Attempt] = (),
) -> None:
    """Within a transaction that the caller has begun."""
    db.execute("INSERT OR IGNORE INTO conditions VALUES (?, ?)", (header.fingerprint, _json(condition)))
    made = db.execute(
        "INSERT INTO sessions (id, run_key, fingerprint, record) VALUES (?, ?, ?, ?)",
        (header.id, run_key, header.fingerprint, _json(header)),
    )
    if header.retry_of:
        # Or choosing a run by its name would leave out its retries.
        query = "INSERT INTO run_names SELECT ?, name FROM run_names JOIN sessions ON number = session WHERE id = ?"
        db.execute(f"{query} ORDER BY run_names.rowid", (made.lastrowid, header.retry_of))
    packer = AttemptPacker()
    _insert(db, "attempts", [(made.lastrowid, *packer.row(each)) for each in past])


def load_log(db: sqlite3.Connection, path: Path, session: str, *, with_prompts: bool = True) -> SessionLog:
    query = f"SELECT number, sessions.record, endings.record FROM {_SESSIONS} WHERE id = ?"
    if (found := db.execute(query, (session,)).fetchone()) is None:
        raise UsageError(f"Session {session} is no longer in {path}; it has been erased.")
    number, header, ending = found
    is_format_1 = db.execute("PRAGMA user_version").fetchone() == (1,)

    def rows(columns: str, table: str) -> sqlite3.Cursor:
        return db.execute(f"SELECT {columns} FROM {table} WHERE session = ? ORDER BY rowid", (number,))

    problems = rows("problem", "interruptions").fetchall()
    if with_prompts:
        attempts = unpacked(rows("record, NULL" if is_format_1 else "record, prompt", "attempts"))
    else:
        # As one JSON array, which is decoded twice as fast as its rows are one by one.
        query = "SELECT CAST('[' || group_concat(record) || ']' AS BLOB) FROM ({})"
        ordered = "SELECT record FROM attempts WHERE session = ? ORDER BY rowid"
        attempts = _decode_attempts(db.execute(query.format(ordered), (number,)).fetchone()[0] or b"[]")
    return SessionLog(
        _decode_header(header),
        attempts,
        [event for (event,) in rows("record", "events")],
        _decode_ending(ending),
        problems[-1][0] if problems else None,
        [] if is_format_1 else [_decode_failed_call(call) for (call,) in rows("record", "failed_calls")],
    )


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

    @property
    def is_current(self) -> bool:
        """Opening it for writing would not upgrade it."""
        with self.reading() as db:
            return bool(db.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,))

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
            add_session(db, header, condition, run_key, past)
        return header.id

    def append(self, session: str, entries: Entries) -> None:
        with self.writing() as db:
            _append(db, [(session, entries, AttemptPacker())])

    def committer(self, session: str, erasures: int = 0) -> Commit:
        """Commits off the event loop, so that a slow disk holds up no screen and no other call's clock.

        `erasures` is how many people had been erased from the session when it was read.
        """
        packer = AttemptPacker(erasures)

        def commit(entries: Entries) -> asyncio.Future[None]:
            done: Future[None] = Future()
            # An answer that has been given is written even if its session is cancelled meanwhile.
            done.set_running_or_notify_cancel()
            self._waiting.append((session, entries, packer, done))
            # With others before it, the writer has been called already and will take them all.
            if len(self._waiting) == 1:
                self._writer.submit(self._commit_waiting)
            return asyncio.wrap_future(done)

        return commit

    def _commit_waiting(self) -> None:
        """All that has gathered shares one wait for the disk."""
        while group := [self._waiting.popleft() for _ in range(len(self._waiting))]:
            self._commit(group)
            if len(group) > 1:
                # Under load, fewer and larger commits leave the interpreter to the calls.
                time.sleep(_GATHERING_SECONDS)

    def _commit(self, group: list[_Commit]) -> None:
        try:
            with self.writing() as db:
                _append(db, [each[:3] for each in group])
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

    def load(self, session: str, *, with_prompts: bool = True) -> SessionLog:
        with self.reading() as db:
            return load_log(db, self.path, session, with_prompts=with_prompts)

    def events(self, session: str) -> list[str]:
        with self._lock, explained(self.path, UsageError):
            query = (
                "SELECT record FROM events WHERE session = (SELECT number FROM sessions WHERE id = ?) ORDER BY number"
            )
            return [event for (event,) in when_free(self.path, lambda: self._db.execute(query, (session,)))]

    def condition(self, fingerprint: str) -> ConditionRecord:
        with self.reading() as db:
            row = db.execute("SELECT record FROM conditions WHERE fingerprint = ?", (fingerprint,)).fetchone()
            if row is None:
                raise damaged(self.path, f"the condition {fingerprint} is missing")
            return msgspec.json.decode(row[0], type=ConditionRecord)

    def sessions(
        self, *, newest_first: bool = False, among: Sequence[str] | None = None
    ) -> Iterator[tuple[Header, Ending | None]]:
        """All, or those with these ids. Streams a page at a time, and holds no lock between pages."""
        test = "" if among is None else "WHERE id IN (SELECT value FROM json_each(:ids))"
        with self.reading() as db:
            chosen = db.execute(f"SELECT number FROM sessions {test}", {"ids": _json(among)})
            numbers = sorted((number for (number,) in chosen), reverse=newest_first)
        # As bytes, or one record that is not text would fail its whole page.
        query = (
            f"SELECT id, CAST(sessions.record AS BLOB), CAST(endings.record AS BLOB) FROM {_SESSIONS} "
            f"WHERE number IN (SELECT value FROM json_each(?)) ORDER BY number {'DESC' if newest_first else 'ASC'}"
        )
        for start in range(0, len(numbers), _PAGE):
            with self.reading() as db:
                rows = db.execute(query, (_json(numbers[start : start + _PAGE]),)).fetchall()
            for session, header, ending in rows:
                with leaving_out_if_damaged(session):
                    with explained(self.path, UsageError):
                        found = _decode_header(header), _decode_ending(ending)
                    yield found

    def ended_run(self, run_key: str) -> tuple[str, Ending] | None:
        """The id and ending of the session with this key, if it has ended."""
        with self.reading() as db:
            row = db.execute(f"SELECT id, endings.record FROM {_SESSIONS} WHERE run_key = ?", (run_key,)).fetchone()
        try:
            return (row[0], ending) if row and (ending := _decode_ending(row[1])) else None
        except msgspec.DecodeError as error:
            raise damaged(self.path, f"the ending of session {row[0]}") from error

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
