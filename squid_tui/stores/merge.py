"""Brings another store's sessions and studies into this one. Nothing that this one holds is changed or removed."""

import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from engine.records import Header
from engine.store.copying import NOTE_COLUMNS, add_rows, is_start_of, session_rows
from engine.store.erasure import pseudonym_hash
from engine.store.store import Store, leaving_out_if_damaged
from squid_tui.stores.merge_studies import MergedPeople, merge_studies

Fate = Literal["added", "continued", "present", "set_aside", "erased"]


@dataclass
class Merged:
    people: MergedPeople
    sessions: Counter[Fate] = field(default_factory=Counter)


def _barred(header: Header, people: MergedPeople, fates: dict[str, Fate]) -> Fate | None:
    """Why a session that is new here may not come in."""
    players = header.pseudonyms
    if any(pseudonym_hash(each) in people.erased_hashes for each in players):
        return "erased"
    if fates.get(header.forked_from or "") == "erased":
        return "erased"
    if people.set_aside.intersection(players) or fates.get(header.retry_of or "") == "set_aside":
        return "set_aside"
    return None


def _merge_session(db: sqlite3.Connection, source: Store, header: Header, barred: Fate | None) -> Fate:
    # Reading it whole keeps damage out of this store.
    source.load(header.id)
    source.condition(header.fingerprint)
    with source.reading() as theirs:
        query = "SELECT run_key, sessions.record, conditions.record FROM sessions JOIN conditions USING (fingerprint)"
        run_key, record, condition = theirs.execute(f"{query} WHERE id = ?", (header.id,)).fetchone()
        rows = session_rows(theirs, header.id)
    if barred == "erased":
        return barred
    if known := db.execute("SELECT record FROM sessions WHERE id = ?", (header.id,)).fetchone():
        ours = session_rows(db, header.id)
        # An erasure rewrites a shared session, header and all.
        if known != (record,) or not (is_start_of(ours, rows) or is_start_of(rows, ours)):
            return "set_aside"
        add_rows(db, header.id, {table: rows[table] for table in NOTE_COLUMNS}, ours)
        log = {table: each for table, each in rows.items() if table not in NOTE_COLUMNS}
        return "continued" if not ours["endings"] and add_rows(db, header.id, log, ours) else "present"
    if rival := db.execute("SELECT id FROM sessions WHERE run_key = ?", (run_key,)).fetchone():
        # As when `run --name` finds a session, so that the colleague's run can still be selected whole.
        add_rows(db, rival[0], {"run_names": rows["run_names"]}, {})
        return "set_aside"
    if barred:
        return barred
    db.execute("INSERT OR IGNORE INTO conditions VALUES (?, ?)", (header.fingerprint, condition))
    query = "INSERT INTO sessions (id, run_key, fingerprint, record) VALUES (?, ?, ?, ?)"
    db.execute(query, (header.id, run_key, header.fingerprint, record))
    add_rows(db, header.id, rows, {})
    return "added"


def merge(target: Store, source: Store) -> Merged:
    """In one transaction, so that a kill leaves the target as it was. The source is only read."""
    with target.writing() as db:
        # Listed first, so that each session's participant is among those that are read next.
        headers = [header for header, _ in source.sessions()]
        with source.reading() as theirs:
            merged = Merged(merge_studies(db, theirs, source.path))
        fates: dict[str, Fate] = {}
        for header in headers:
            with leaving_out_if_damaged(header.id):
                fates[header.id] = _merge_session(db, source, header, _barred(header, merged.people, fates))
        merged.sessions.update(fates.values())
    return merged
