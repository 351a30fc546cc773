"""Finds the attempts whose text holds a substring, by an index of three-character pieces where there is one.

The index only narrows a search. Every hit is checked against the log, and a session that it lacks is read whole.
"""

import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

import msgspec

from engine.records import Attempt
from engine.store.connection import has_table
from engine.store.store import Store

# A row of the index is numbered by its session, shifted by this, plus its attempt's place in that session.
_SHIFT = 24
_PIECES_USED = 24
_SESSIONS_A_COMMIT = 50
_TABLES = {
    "indexed_sessions": "TABLE IF NOT EXISTS indexed_sessions (session INTEGER PRIMARY KEY)",
    "search_index": "VIRTUAL TABLE IF NOT EXISTS search_index USING "
    "fts5(text, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1')",
}
_decode_attempt = msgspec.json.Decoder(Attempt).decode


def drop_index(db: sqlite3.Connection) -> None:
    for table in _TABLES:
        db.execute(f"DROP TABLE IF EXISTS {table}")


def folded(text: str) -> str:
    """Letter case, width, composed forms and the kind of white space make no difference to a search."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\0", " ").split())


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def searched_texts(attempt: Attempt) -> Iterator[tuple[str, str]]:
    """Each text with the name of its place. JSON may escape words, so what was read from a reply counts too."""
    if call := attempt.exchange:
        yield from (("reply", call.reply), ("thinking", call.thinking))
    yield "reasoning", attempt.reasoning
    for name, value in (attempt.values or {}).items():
        yield from ((name, text) for text in _strings(value))


def _indexed_text(record: str) -> str:
    parts: list[str] = []
    for _, text in searched_texts(_decode_attempt(record)):
        if (text := folded(text)) and not (parts and text in parts[0]):
            parts.append(text)
    return "\n".join(parts)


def _records(db: sqlite3.Connection, session: int, places: list[int] | None = None) -> list[str]:
    """By place rather than by rowid, which a VACUUM may change."""
    rows = sorted(each for (each,) in db.execute("SELECT rowid FROM attempts WHERE session = ?", (session,)))
    chosen = rows if places is None else [rows[place] for place in places if place < len(rows)]
    query = "SELECT record FROM attempts WHERE rowid IN (SELECT value FROM json_each(?)) ORDER BY rowid"
    return [each for (each,) in db.execute(query, (str(chosen),))]


def unindexed_sessions(store: Store) -> dict[int, str]:
    """The id, by its number, of each that has ended. An unfinished one may yet grow."""
    with store.reading() as db:
        known = " EXCEPT SELECT session FROM indexed_sessions" if has_table(db, "indexed_sessions") else ""
        return dict(db.execute(f"SELECT number, id FROM sessions WHERE number IN (SELECT session FROM endings{known})"))


def update_index(store: Store, among: Collection[str] | None = None) -> None:
    """In short transactions, so that others can write meanwhile."""
    missing = [number for number, session in unindexed_sessions(store).items() if among is None or session in among]
    for start in range(0, len(missing), _SESSIONS_A_COMMIT):
        with store.writing() as db:
            for statement in _TABLES.values():
                db.execute(f"CREATE {statement}")
            for session in missing[start : start + _SESSIONS_A_COMMIT]:
                try:
                    rows = list(enumerate(map(_indexed_text, _records(db, session)), session << _SHIFT))
                except (msgspec.DecodeError, sqlite3.OperationalError):
                    # A damaged session stays out of the index, and is reported by the search that reads it.
                    continue
                if db.execute("INSERT OR IGNORE INTO indexed_sessions VALUES (?)", (session,)).rowcount:
                    db.executemany("INSERT INTO search_index (rowid, text) VALUES (?, ?)", rows)


class Search:
    def __init__(self, store: Store, text: str) -> None:
        self._store, self.wanted = store, folded(text)
        # By session: its number, and the places of the attempts that may hit. None where all must be read.
        self._candidates: dict[str, tuple[int, list[int] | None]] = {}
        pieces = list(dict.fromkeys(self.wanted[start : start + 3] for start in range(len(self.wanted) - 2)))
        with store.reading() as db:
            indexed: set[int] = set()
            places: dict[int, list[int]] = defaultdict(list)
            if pieces and has_table(db, "search_index"):
                # Each piece is quoted, so nothing that was typed is read as an operator.
                used = pieces[:: len(pieces) // _PIECES_USED + 1]
                query = " AND ".join('"' + piece.replace('"', '""') + '"' for piece in used)
                for (row,) in db.execute("SELECT rowid FROM search_index WHERE search_index MATCH ?", (query,)):
                    places[row >> _SHIFT].append(row & (1 << _SHIFT) - 1)
                indexed = {each for (each,) in db.execute("SELECT session FROM indexed_sessions")}
            for number, session in db.execute("SELECT number, id FROM sessions ORDER BY number"):
                if number in places or number not in indexed:
                    self._candidates[session] = number, places.get(number)

    @property
    def sessions(self) -> list[str]:
        """The ids of those that may have a hit, oldest first."""
        return list(self._candidates)

    def hits(self, session: str) -> Iterator[tuple[Attempt, str, str]]:
        """Each attempt that holds the text, with the name of the first place that does and the text there."""
        number, places = self._candidates[session]
        with self._store.reading() as db:
            attempts = list(map(_decode_attempt, _records(db, number, places)))
        for attempt in attempts:
            if hit := next((each for each in searched_texts(attempt) if self.wanted in folded(each[1])), None):
                yield attempt, *hit
