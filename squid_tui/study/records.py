"""Studies and participants as one of the store's transactions sees them."""

import sqlite3

import msgspec

from engine.errors import UsageError
from engine.store.register import Entry, Played, Register
from squid_tui.study.definition import Study
from squid_tui.study.state import Participant
from squid_tui.study.steps import Consented, Step, decode_step


class NoSuchParticipant(UsageError):
    pass


class Records(Register):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self._versions: dict[int, Study] = {}

    def version(self, number: int) -> Study:
        if number not in self._versions:
            self._versions[number] = msgspec.json.decode(self.terms(number), type=Study)
        return self._versions[number]

    def current(self, name: str) -> tuple[int, Study]:
        if (number := self.latest_terms(name)) is None:
            raise UsageError(
                f"The store has no study named {name}. Start it with `study lab` or `study serve`, or name its "
                "store with --db."
            )
        return number, self.version(number)

    def adopt(self, study: Study) -> None:
        """Exclusions are kept with the participants, so that erasing one leaves no trace in the terms."""
        kept = msgspec.structs.replace(study, file=msgspec.structs.replace(study.file, exclude={}))
        if (number := self.latest_terms(study.name)) is None or self.version(number) != kept:
            self.add_terms(study.name, msgspec.json.encode(kept).decode())

    def note(self, pseudonym: str, step: Step) -> None:
        self.add_step(pseudonym, msgspec.json.encode(step).decode())

    def participant(self, pseudonym: str) -> Participant:
        if (entry := self.entry(pseudonym)) is None:
            raise NoSuchParticipant("This study holds no data of yours. It has been erased.")
        return self._participant(entry)

    def participants(self, name: str) -> list[Participant]:
        return list(map(self._participant, self.entries(name)))

    def held_slots(self, name: str, *, pilot: bool) -> list[int]:
        """Every arrival asks this, so a person's pages and games are read only if they may have abandoned the study."""
        entries = (each for each in self.entries_without(name, '{"type":"Passed"') if each.pilot == pilot)
        outlines = (self._participant(entry, played={}) for entry in entries if entry.steps)
        people = (self.participant(each.pseudonym) if each.status == "abandoned" else each for each in outlines)
        return [each.consent.slot for each in people if each.consent and each.holds_slot]

    def _participant(self, entry: Entry, played: dict[str, Played] | None = None) -> Participant:
        steps = list(map(decode_step, entry.steps))
        agreed = next((step.terms for step in steps if isinstance(step, Consented)), None)
        study = self.version(agreed) if agreed else self.current(entry.study)[1]
        played = self.played(entry.pseudonym) if played is None else played
        return Participant(entry.pseudonym, entry.pilot, study, steps, played)
