"""What users say of sessions after the fact: the names of the runs that they belong to, and that they are discarded."""

from collections import defaultdict
from collections.abc import Iterable

from engine.records import now
from engine.store.connection import has_table
from engine.store.store import Store


def name_sessions(store: Store, name: str, sessions: Iterable[str]) -> None:
    with store.writing() as db:
        query = "INSERT OR IGNORE INTO run_names SELECT number, ? FROM sessions WHERE id = ?"
        db.executemany(query, ((name, each) for each in sessions))


def run_names(store: Store) -> dict[str, list[str]]:
    """By session, in the order given."""
    names = defaultdict(list)
    with store.reading() as db:
        query = "SELECT id, name FROM run_names JOIN sessions ON number = session ORDER BY run_names.rowid"
        for session, name in db.execute(query) if has_table(db, "run_names") else ():
            names[session].append(name)
    return dict(names)


def set_discarded(store: Store, sessions: Iterable[str], reason: str | None) -> None:
    """No reason undoes it. Either way a row is added, so that a merge can tell which decision came last."""
    with store.writing() as db:
        query, at = "INSERT INTO discards SELECT number, ?, ? FROM sessions WHERE id = ?", now()
        db.executemany(query, ((at, reason, each) for each in sessions))


def discard_reasons(store: Store) -> dict[str, str]:
    """By session, for those that are discarded now."""
    with store.reading() as db:
        query = "SELECT id, reason FROM discards JOIN sessions ON number = session ORDER BY at, discards.rowid"
        latest = dict(db.execute(query)) if has_table(db, "discards") else {}
    return {session: reason for session, reason in latest.items() if reason is not None}
