"""Copies one session's rows from a store into another, as they stand."""

import sqlite3
from typing import Any

from engine.store.connection import has_table

Rows = dict[str, list[tuple[Any, ...]]]

# By table, the columns beside `session`. Two copies of a log agree until one of them is played on.
LOG_COLUMNS = {
    "attempts": ("ask", "attempt", "record", "prompt"),
    "events": ("number", "record"),
    "failed_calls": ("record",),
    "interruptions": ("at", "problem"),
    "endings": ("record",),
}
# What is added to a session afterwards, in either copy and in any order.
NOTE_COLUMNS = {
    "run_names": ("name",),
    "discards": ("at", "reason"),
    "labels": ("key", "record"),
    "reasks": ("key", "record"),
}
_COLUMNS = LOG_COLUMNS | NOTE_COLUMNS


def session_rows(db: sqlite3.Connection, session: str) -> Rows:
    """Format 1 lacks some tables, and has each prompt inside its attempt's record."""
    is_format_1 = db.execute("PRAGMA user_version").fetchone() == (1,)
    found: Rows = {}
    for table, columns in _COLUMNS.items():
        names = ", ".join("NULL" if is_format_1 and each == "prompt" else each for each in columns)
        query = f"SELECT {names} FROM {table} WHERE session = (SELECT number FROM sessions WHERE id = ?) ORDER BY rowid"
        found[table] = db.execute(query, (session,)).fetchall() if has_table(db, table) else []
    return found


def is_start_of(earlier: Rows, later: Rows) -> bool:
    """Whether `later` is the same play, perhaps carried further."""
    return all(later[table][: len(earlier[table])] == earlier[table] for table in ("attempts", "events", "endings"))


def add_rows(db: sqlite3.Connection, session: str, rows: Rows, present: Rows) -> int:
    """Adds those that are not `present`, and counts them. Of two labels with one key, the first stays."""
    (number,) = db.execute("SELECT number FROM sessions WHERE id = ?", (session,)).fetchone()
    added = 0
    for table, given in rows.items():
        known, columns = set(present.get(table, ())), _COLUMNS[table]
        query = f"INSERT OR IGNORE INTO {table} (session, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})"
        added += db.executemany(query, [(number, *row) for row in given if row not in known]).rowcount
    return added
