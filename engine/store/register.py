"""The tables of studies and their participants. Records come and go as JSON, since the engine knows no study."""

import sqlite3
from typing import NamedTuple

import msgspec

from engine.records import Ending


class Entry(NamedTuple):
    pseudonym: str
    study: str
    pilot: bool
    steps: list[str]


class Recruit(NamedTuple):
    participant: str
    study: str
    token_hash: str | None = None
    recruiter_id: str | None = None
    submission: str | None = None


class Played(NamedTuple):
    session: str
    ending: Ending | None
    answered_at: str | None


# A participant's session has the run key PSEUDONYM/PART, and "0" is the character after "/".
OWN_SESSIONS = "run_key > :pseudonym || '/' AND run_key < :pseudonym || '0'"


def run_key(pseudonym: str, part: str) -> str:
    return f"{pseudonym}/{part}"


class Register:
    """Lives for one of a store's transactions."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def studies(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT study FROM terms GROUP BY study ORDER BY min(number)")]

    def latest_terms(self, study: str) -> int | None:
        number: int | None = self._db.execute("SELECT max(number) FROM terms WHERE study = ?", (study,)).fetchone()[0]
        return number

    def terms(self, number: int) -> str:
        return str(self._db.execute("SELECT record FROM terms WHERE number = ?", (number,)).fetchone()[0])

    def add_terms(self, study: str, record: str) -> None:
        self._db.execute("INSERT INTO terms (study, record) VALUES (?, ?)", (study, record))

    def add_participant(self, recruit: Recruit, *, pilot: bool) -> None:
        self._db.execute("INSERT INTO participants VALUES (?, ?, ?)", (recruit.participant, recruit.study, pilot))
        self._db.execute("INSERT INTO recruits VALUES (?, ?, ?, ?, ?)", recruit)

    def add_step(self, pseudonym: str, record: str) -> None:
        query = "INSERT INTO steps SELECT :who, count(*), :record FROM steps WHERE participant = :who"
        self._db.execute(query, {"who": pseudonym, "record": record})

    def entry(self, pseudonym: str) -> Entry | None:
        return next(iter(self._entries("pseudonym = ?", pseudonym)), None)

    def entries(self, study: str) -> list[Entry]:
        return self._entries("study = ?", study)

    def entries_without(self, study: str, step_prefix: str) -> list[Entry]:
        """Much quicker, if most steps begin so."""
        return self._entries("study = ?", study, f"{step_prefix}%")

    def _entries(self, test: str, value: str, left_out: str = "") -> list[Entry]:
        query = f"""SELECT pseudonym, study, pilot, record FROM participants
            LEFT JOIN steps ON participant = pseudonym AND record NOT LIKE ?
            WHERE {test} ORDER BY participants.rowid, number"""
        entries: dict[str, Entry] = {}
        for pseudonym, study, pilot, record in self._db.execute(query, (left_out, value)).fetchall():
            entry = entries.setdefault(pseudonym, Entry(pseudonym, study, bool(pilot), []))
            if record is not None:
                entry.steps.append(record)
        return list(entries.values())

    def recruits(self, **equal: str) -> list[Recruit]:
        """Those with these values in the fields of `Recruit`."""
        tests = " AND ".join(f"{field} = :{field}" for field in equal)
        return [Recruit(*row) for row in self._db.execute(f"SELECT * FROM recruits WHERE {tests}", equal)]

    def played(self, pseudonym: str) -> dict[str, Played]:
        """The participant's sessions, by part."""
        query = f"""SELECT run_key, id, endings.record,
            (SELECT json_extract(record, '$.at') FROM attempts
                WHERE rowid = (SELECT max(rowid) FROM attempts WHERE session = sessions.number) AND json_valid(record))
            FROM sessions LEFT JOIN endings ON endings.session = sessions.number WHERE {OWN_SESSIONS}"""
        return {
            key.partition("/")[2]: Played(session, msgspec.json.decode(ending, type=Ending) if ending else None, at)
            for key, session, ending, at in self._db.execute(query, {"pseudonym": pseudonym})
        }

    def end_sessions(self, pseudonym: str, ending: Ending) -> None:
        """Those that have ended keep their own ending."""
        query = f"INSERT OR IGNORE INTO endings SELECT number, :ending FROM sessions WHERE {OWN_SESSIONS}"
        self._db.execute(query, {"pseudonym": pseudonym, "ending": msgspec.json.encode(ending).decode()})

    def erased(self, study: str) -> int:
        """How many participants have been erased, pilots apart."""
        query = "SELECT count(*) FROM erasures WHERE study = ? AND NOT pilot"
        return int(self._db.execute(query, (study,)).fetchone()[0])
