"""The part of a merge that concerns studies: their terms, their participants, and who has been erased."""

import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from engine.errors import UsageError
from engine.store.erasure import pseudonym_hash
from engine.store.register import Entry
from squid_tui.study.lock import game_changes
from squid_tui.study.records import Records
from squid_tui.study.steps import Consented, Step, decode_step

_Erasure = tuple[str, int, str, str | None]


@dataclass
class MergedPeople:
    added: int = 0
    # Of those erased from the target.
    erased_hashes: set[str] = field(default_factory=set)
    # Pseudonyms whose way through the study differs between the stores, or whose recruiter's id the target has.
    set_aside: set[str] = field(default_factory=set)
    # Pseudonyms that the target has, and that were erased from the source.
    to_erase: list[str] = field(default_factory=list)
    # Erasures in either store from before hashes were kept, which therefore keep nobody out.
    unknown_erasures: int = 0


def _erasures(db: sqlite3.Connection) -> list[_Erasure]:
    """Format 1 has no hash."""
    rows = db.execute("SELECT * FROM erasures ORDER BY rowid")
    return [(study, pilot, at, hashed[0] if hashed else None) for study, pilot, at, *hashed in rows]


def _merge_erasures(db: sqlite3.Connection, theirs: sqlite3.Connection, merged: MergedPeople) -> None:
    ours, given = _erasures(db), _erasures(theirs)
    merged.erased_hashes = {each[3] for each in ours if each[3]}
    living = {pseudonym_hash(each): each for (each,) in db.execute("SELECT pseudonym FROM participants")}
    for erasure in (Counter(given) - Counter(ours)).elements():
        if erasure[3] in living:
            merged.to_erase.append(living[erasure[3]])
        elif erasure[3] not in merged.erased_hashes:
            db.execute("INSERT INTO erasures VALUES (?, ?, ?, ?)", erasure)
    merged.unknown_erasures = sum(each[3] is None for each in _erasures(db))


def _has_begun(records: Records, study: str) -> bool:
    return any(each.consent and not each.is_pilot for each in records.participants(study))


def _merge_terms(db: sqlite3.Connection, theirs: sqlite3.Connection, study: str, source: Path) -> dict[int, int]:
    """Returns the target's number for each of the source's versions of the study."""
    ours, given = Records(db), Records(theirs)
    has_begun = _has_begun(ours, study), _has_begun(given, study)
    if all(has_begun):
        # Seeds may have been added to either.
        first, second = sorted((each.current(study)[1] for each in (ours, given)), key=lambda each: len(each.seeds))
        if changes := game_changes(first, second):
            raise UsageError(
                f"Both stores have a study named {study}, with different games: {'; '.join(changes[:3])}. "
                f"Their participants must not be pooled, so nothing of {source} was merged. Report on each by itself."
            )
    query = "SELECT number, record FROM terms WHERE study = ? ORDER BY number"
    versions, known = theirs.execute(query, (study,)).fetchall(), db.execute(query, (study,)).fetchall()
    numbers = {record: number for number, record in reversed(known)}
    for _, record in versions:
        if record not in numbers:
            ours.add_terms(study, record)
            numbers[record] = ours.current(study)[0]
    # The latest terms are the ones in force. Those stay the target's, unless only the source's are binding on anyone.
    in_force = (known if known and has_begun != (False, True) else versions)[-1][1]
    if ours.terms(ours.current(study)[0]) != in_force:
        ours.add_terms(study, in_force)
    return {number: numbers[record] for number, record in versions}


def _steps(entry: Entry, terms: dict[int, int]) -> list[Step]:
    steps = map(decode_step, entry.steps)
    return [
        msgspec.structs.replace(each, terms=terms[each.terms]) if isinstance(each, Consented) else each
        for each in steps
    ]


def _same_step(first: Step, second: Step) -> bool:
    return (type(first), first.at) == (type(second), second.at)


def _merge_participant(
    ours: Records, given: Records, entry: Entry, terms: dict[int, int], merged: MergedPeople
) -> None:
    steps, known = _steps(entry, terms), ours.entry(entry.pseudonym)
    if known is None:
        (recruit,) = given.recruits(participant=entry.pseudonym)
        ids = {
            name: value for name in ("recruiter_id", "submission", "token_hash") if (value := getattr(recruit, name))
        }
        if any(ours.recruits(study=entry.study, **{name: value}) for name, value in ids.items()):
            merged.set_aside.add(entry.pseudonym)
            return
        ours.add_participant(recruit, pilot=entry.pilot)
    taken = list(map(decode_step, known.steps)) if known else []
    if not all(map(_same_step, taken, steps)):
        merged.set_aside.add(entry.pseudonym)
        return
    merged.added += bool(steps and not taken)
    for step in steps[len(taken) :]:
        ours.note(entry.pseudonym, step)


def merge_studies(db: sqlite3.Connection, theirs: sqlite3.Connection, source: Path) -> MergedPeople:
    merged, ours, given = MergedPeople(), Records(db), Records(theirs)
    _merge_erasures(db, theirs, merged)
    for study in given.studies():
        terms = _merge_terms(db, theirs, study, source)
        for entry in given.entries(study):
            if pseudonym_hash(entry.pseudonym) not in merged.erased_hashes:
                _merge_participant(ours, given, entry, terms, merged)
    return merged
