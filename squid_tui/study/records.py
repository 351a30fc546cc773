"""Studies and participants as one of the store's transactions sees them."""

import sqlite3
from collections import defaultdict

import msgspec

from engine.errors import UsageError
from engine.records import Ending
from engine.store.register import Entry, Played, Register
from squid_tui.study.definition import Study
from squid_tui.study.state import Participant, minutes_since
from squid_tui.study.steps import Consented, LeftTable, Seated, Step, decode_step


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

    def _entry(self, pseudonym: str) -> Entry:
        if (entry := self.entry(pseudonym)) is None:
            raise NoSuchParticipant("This study holds no data of yours. It has been erased.")
        return entry

    def steps(self, pseudonym: str) -> list[Step]:
        return list(map(decode_step, self._entry(pseudonym).steps))

    def participant(self, pseudonym: str) -> Participant:
        return self._participant(self._entry(pseudonym))

    def participants(self, name: str) -> list[Participant]:
        return list(map(self._participant, self.entries(name)))

    def consents(self, name: str, *, pilot: bool) -> int:
        return len(self.steps_of_types(name, pilot, "Consented"))

    def held_slots(self, name: str, *, pilot: bool) -> list[int]:
        """Every consent asks this, so a person's pages and games are read only if they may have abandoned the study."""
        milestones: dict[str, list[Step]] = defaultdict(list)
        for pseudonym, record in self.steps_of_types(name, pilot, "Consented", "Ended", "Reviewed"):
            milestones[pseudonym].append(decode_step(record))
        consents = ((who, step) for who, steps in milestones.items() for step in steps if isinstance(step, Consented))
        return [consent.slot for who, consent in consents if self._holds_slot(who, pilot, consent, milestones[who])]

    def _holds_slot(self, pseudonym: str, pilot: bool, consent: Consented, milestones: list[Step]) -> bool:
        study = self.version(consent.terms)
        if len(milestones) == 1:
            is_recent = minutes_since(consent.at) < study.file.study.abandoned_minutes
            return is_recent or self.participant(pseudonym).holds_slot
        outline = Participant(pseudonym, pilot, study, milestones, {})
        return (self.participant(pseudonym) if outline.status == "abandoned" else outline).holds_slot

    def _participant(self, entry: Entry) -> Participant:
        steps = list(map(decode_step, entry.steps))
        agreed = next((step.terms for step in steps if isinstance(step, Consented)), None)
        study = self.version(agreed) if agreed else self.current(entry.study)[1]
        played = self.played(entry.pseudonym) | self._at_tables(steps)
        return Participant(entry.pseudonym, entry.pilot, study, steps, played)

    def _at_tables(self, steps: list[Step]) -> dict[str, Played]:
        """Their own part of each shared game. Its ending has the score that earns their bonus."""
        endings = {
            step.part: Ending(step.status, step.score if step.paid_score is None else step.paid_score, step.at)
            for step in steps
            if isinstance(step, LeftTable)
        }
        return {
            step.part: Played(step.session, endings.get(step.part), self.last_asked(step.session, step.chair))
            for step in steps
            if isinstance(step, Seated)
        }
