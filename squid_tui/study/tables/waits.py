"""Keeps the time for which a server is down out of the waits in its lobby."""

from collections.abc import Iterable

from engine.store.store import Store
from squid_tui.study.admission import Admission
from squid_tui.study.records import Records
from squid_tui.study.steps import Dequeued, Queued, Step, StillQueued


def note_for_all(store: Store, pseudonyms: Iterable[str], step: Step) -> None:
    """In one transaction, and not for anyone who has been erased."""
    with store.writing() as db:
        records = Records(db)
        for pseudonym in filter(records.entry, pseudonyms):
            records.note(pseudonym, step)


def close_open_waits(admission: Admission) -> None:
    """Those that a killed server left. Each ends when that server last noted it."""
    for each in admission.participants():
        if each.in_lobby:
            last = max(step.at for step in each.steps if isinstance(step, Queued | StillQueued))
            note_for_all(admission.store, [each.pseudonym], Dequeued(at=last))
