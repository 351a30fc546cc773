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

    def _entries(self, test: str, value: str) -> list[Entry]:
        query = f"""SELECT pseudonym, study, pilot, (SELECT json_group_array(record) FROM
                (SELECT record FROM steps WHERE participant = pseudonym ORDER BY number))
            FROM participants WHERE {test} ORDER BY rowid"""
        return [
            Entry(pseudonym, study, bool(pilot), msgspec.json.decode(steps))
            for pseudonym, study, pilot, steps in self._db.execute(query, (value,)).fetchall()
        ]

    def steps_of_types(self, study: str, pilot: bool, *types: str) -> list[tuple[str, str]]:
        """Pseudonyms and records, in order. As one row, since after each row a thread waits for the interpreter."""
        tests = " OR ".join(["record GLOB ?"] * len(types))
        query = f"""SELECT group_concat(line, char(10)) FROM (
            SELECT participant || ' ' || record AS line FROM steps WHERE ({tests})
            AND +participant IN (SELECT pseudonym FROM participants WHERE study = ? AND pilot = ?) ORDER BY rowid)"""
        (found,) = self._db.execute(query, (*(f'{{"type":"{each}"*' for each in types), study, pilot)).fetchone()
        return [line.partition(" ")[::2] for line in found.split("\n")] if found else []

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

    def last_asked(self, session: str, chair: str) -> str | None:
        """When that chair's latest attempt was logged."""
        # An ask's key is a JSON array that begins with its chair.
        query = """SELECT json_extract(record, '$.at') FROM attempts WHERE json_valid(record) AND rowid = (
            SELECT max(rowid) FROM attempts WHERE session = (SELECT number FROM sessions WHERE id = :session)
            AND ask > '[' || json_quote(:chair) || ',' AND ask < '[' || json_quote(:chair) || '-')"""
        return next((at for (at,) in self._db.execute(query, {"session": session, "chair": chair})), None)

    def count_sessions(self, owner: str) -> int:
        """Those whose run key `run_key` made for this owner."""
        query = f"SELECT count(*) FROM sessions WHERE {OWN_SESSIONS}"
        return int(self._db.execute(query, {"pseudonym": owner}).fetchone()[0])

    def erasures(self) -> int:
        """From any study. It tells a server that its tables may have changed."""
        return int(self._db.execute("SELECT count(*) FROM erasures").fetchone()[0])

    def end_sessions(self, pseudonym: str, ending: Ending) -> None:
        """Those that have ended keep their own ending."""
        query = f"INSERT OR IGNORE INTO endings SELECT number, :ending FROM sessions WHERE {OWN_SESSIONS}"
        self._db.execute(query, {"pseudonym": pseudonym, "ending": msgspec.json.encode(ending).decode()})

    def erased(self, study: str) -> int:
        """How many participants have been erased, pilots apart."""
        query = "SELECT count(*) FROM erasures WHERE study = ? AND NOT pilot"
        return int(self._db.execute(query, (study,)).fetchone()[0])
