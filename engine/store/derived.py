"""Records that are made from a session after it was played, such as labels. They change nothing in its log."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from engine.asks import AskKey
from engine.records import Effort, Response, SeatSpec
from engine.store.connection import has_table
from engine.store.search_index import drop_index
from engine.store.store import Store

RecordT = TypeVar("RecordT")


class Reasked(Struct, frozen=True, kw_only=True):
    """One call of `reask`."""

    key: AskKey
    seat: SeatSpec
    is_control: bool
    at: str
    response: Response


class Label(Struct, frozen=True, kw_only=True):
    """One label from `annotate`."""

    key: AskKey
    recipient: str | None
    rubric: str
    rubric_hash: str
    # All that the rubric offered.
    labels: list[str]
    labeller: str
    labeller_id: str
    labeller_kind: Literal["model", "human"]
    at: str
    # None if the labeller gave none of the rubric's, and then `problem` says why.
    label: str | None
    problem: str | None = None
    reply: str = ""
    efforts: list[Effort] = []


class DerivedTable(Generic[RecordT]):
    """Each record has a session, and a key within it by which a repeated command knows it."""

    def __init__(self, store: Store, table: Literal["reasks", "labels"], record_type: type[RecordT]) -> None:
        self._store, self._table = store, table
        self._decode = msgspec.json.Decoder(record_type).decode

    def of_session(self, session: str) -> dict[str, RecordT]:
        with self._store.reading() as db:
            if not has_table(db, self._table):
                return {}
            query = (
                f"SELECT key, record FROM {self._table} WHERE session = (SELECT number FROM sessions WHERE id = ?) "
                "ORDER BY rowid"
            )
            return {key: self._decode(record) for key, record in db.execute(query, (session,))}

    def add(self, rows: Sequence[tuple[str, str, RecordT]]) -> None:
        """Takes (session, key, record). One that is there already stays, and an erased session takes none."""
        encoded = msgspec.json.encode(
            [(session, key, msgspec.json.encode(each).decode()) for session, key, each in rows]
        )
        with self._store.writing() as db:
            # One statement, since after each this thread must wait for the interpreter again.
            db.execute(
                f"INSERT OR IGNORE INTO {self._table} SELECT number, json_extract(value, '$[1]'), "
                "json_extract(value, '$[2]') FROM json_each(?) AS added "
                "JOIN sessions ON sessions.id = json_extract(value, '$[0]') ORDER BY added.key",
                (encoded.decode(),),
            )


def delete_derived(db: sqlite3.Connection, sessions: Iterable[int]) -> None:
    """All that may quote these sessions, by their numbers. The search index is made again when it is next needed."""
    numbers = [(number,) for number in sessions]
    for table in ("reasks", "labels"):
        db.executemany(f"DELETE FROM {table} WHERE session = ?", numbers)
    drop_index(db)
