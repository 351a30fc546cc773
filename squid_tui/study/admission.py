"""Who may take part in a study, and in which slot. Each call is one transaction, whichever process makes it."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Literal

from engine.errors import SquidError
from engine.records import Ending, now
from engine.store.register import Recruit
from engine.store.store import Store
from engine.text import storable
from squid_tui.study.definition import Study
from squid_tui.study.lock import check_lock
from squid_tui.study.records import Records
from squid_tui.study.slots import assigned_games, next_slot
from squid_tui.study.state import Participant
from squid_tui.study.steps import Arrived, Consented, Device, Ended, Entrance, Opened, Outcome, Passed, Step

MAX_ID_CHARS = 200

Reason = Literal["missing", "unknown", "mismatched", "unsigned", "expired", "spent", "full"]

# No vowels, so that it spells nothing, and no digits, so that no spreadsheet takes it for a number.
_LETTERS = "bcdfghjkmnpqrstvwxz"


def refusal_text(reason: Reason, _: Callable[[str], str]) -> str:
    return {
        "missing": _("This link is incomplete. Please open the whole link that you were given, with cookies allowed."),
        "unknown": _("This link is not one of this study's. Please open the link that you were given."),
        "mismatched": _("This link does not match the one with which this study was opened. Please use that one."),
        "unsigned": _("This link was not signed by Prolific. Please open the study from Prolific."),
        "expired": _("This link has expired. Please open the study from Prolific again; your place is kept."),
        "spent": _("This link has been used, and its study is over. Thank you for your time."),
        "full": _("All the places in this study are taken at the moment. Thank you for your interest."),
    }[reason]


class Refused(SquidError):
    """A spent link names its participant, who may want their code again."""

    def __init__(self, reason: Reason, participant: Participant | None = None) -> None:
        super().__init__(refusal_text(reason, lambda english: english))
        self.reason = reason
        self.participant = participant


def _hashed(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


class Admission:
    def __init__(self, store: Store, name: str, *, pilot: bool = False) -> None:
        """`pilot` marks those whom this object enrols. It changes nothing for anyone enrolled before."""
        self.store = store
        self._name = name
        self.is_pilot = pilot

    @classmethod
    def open(cls, store: Store, study: Study, *, pilot: bool = False) -> "Admission":
        """Makes these the terms for everyone who has yet to consent, unless the lock forbids it."""
        admission = cls(store, study.name, pilot=pilot)
        with admission._writing() as records:
            check_lock(records, study)
            records.adopt(study)
        return admission

    @contextmanager
    def _writing(self) -> Iterator[Records]:
        with self.store.writing() as db:
            yield Records(db)

    @property
    def study(self) -> Study:
        """The terms for those who have yet to consent."""
        with self.store.reading() as db:
            return Records(db).current(self._name)[1]

    def participant(self, pseudonym: str) -> Participant:
        with self.store.reading() as db:
            return Records(db).participant(pseudonym)

    def participants(self) -> list[Participant]:
        with self.store.reading() as db:
            return Records(db).participants(self._name)

    def issue_links(self, count: int) -> dict[str, str]:
        """Tokens by pseudonym. The store keeps only their hashes, so they cannot be shown again."""
        tokens = [secrets.token_urlsafe(16) for _ in range(count)]
        with self._writing() as records:
            return {self._enrol(records, token_hash=_hashed(token)): token for token in tokens}

    def admit_in_lab(self) -> Participant:
        with self._writing() as records:
            return self._admit(records, self._enrol(records), "lab")

    def invited(self, token: str | None) -> Participant:
        """Whose link it is. This writes nothing."""
        if not token:
            raise Refused("missing")
        with self.store.reading() as db:
            records = Records(db)
            if not (known := records.recruits(study=self._name, token_hash=_hashed(token))):
                raise Refused("unknown")
            return records.participant(known[0].participant)

    def admit_link(self, token: str | None) -> Participant:
        pseudonym = self.invited(token).pseudonym
        with self._writing() as records:
            return self._admit(records, pseudonym, "link")

    def check_prolific(self, person: str | None, study_id: str | None, submission: str | None) -> tuple[str, str]:
        """Takes PROLIFIC_PID, STUDY_ID and SESSION_ID, and returns the first and last. This writes nothing."""
        # Prolific's placeholders arrive as they are if the link was not opened through it.
        if not (person and study_id and submission) or "{{%" in person + study_id + submission:
            raise Refused("missing")
        if not all(len(each) <= MAX_ID_CHARS and each.isprintable() for each in (person, study_id, submission)):
            raise Refused("unknown")
        prolific = self.study.file.prolific
        if not prolific or not secrets.compare_digest(study_id.encode(), prolific.study_id.encode()):
            raise Refused("unknown")
        return person, submission

    def admit_prolific(self, person: str | None, study_id: str | None, submission: str | None) -> Participant:
        """Someone whose submission was returned or timed out comes back with a new SESSION_ID, to the same place."""
        person, submission = self.check_prolific(person, study_id, submission)
        with self._writing() as records:
            if any(each.recruiter_id != person for each in records.recruits(study=self._name, submission=submission)):
                raise Refused("mismatched")
            known = records.recruits(study=self._name, recruiter_id=person)
            pseudonym = (
                known[0].participant if known else self._enrol(records, recruiter_id=person, submission=submission)
            )
            return self._admit(records, pseudonym, "prolific")

    def issue_key(self, pseudonym: str, device: Device) -> str:
        """A secret for the cookie of someone who has no link of ours. The store keeps only its hash."""
        key = f"{pseudonym}.{secrets.token_urlsafe(16)}"
        self.note(pseudonym, Opened(device, _hashed(key)))
        return key

    def holder(self, secret: str | None) -> Participant:
        """Whose key it is, or whose link's token, which has no dot."""
        if not secret or "." not in secret:
            return self.invited(secret)
        participant = self.participant(storable(secret.partition(".")[0]))
        if _hashed(secret) not in (step.key_hash for step in participant.steps_of(Opened)):
            raise Refused("unknown")
        return participant

    def _enrol(self, records: Records, **ids: str) -> str:
        pseudonym = "p-" + "".join(secrets.choice(_LETTERS) for _ in range(8))
        records.add_participant(Recruit(pseudonym, self._name, **ids), pilot=self.is_pilot)
        return pseudonym

    def _admit(self, records: Records, pseudonym: str, entrance: Entrance) -> Participant:
        """A refusal rolls the transaction back, so nothing is kept of someone who is turned away."""
        participant = records.participant(pseudonym)
        if participant.has_left:
            raise Refused("spent", participant)
        places = participant.study.file.study.participants
        if not (participant.consent or participant.outcome) and records.consents(self._name, pilot=False) >= places:
            self._free_slot(records, participant)
        if not participant.entrance:
            records.note(pseudonym, Arrived(entrance))
        return records.participant(pseudonym)

    def _free_slot(self, records: Records, newcomer: Participant) -> int:
        held = records.held_slots(self._name, pilot=newcomer.is_pilot)
        if (slot := next_slot(newcomer.study, held, pilot=newcomer.is_pilot)) is None:
            raise Refused("full")
        return slot

    def consent(self, pseudonym: str, read: Study) -> None:
        """Assigns a slot, unless the text or the pay has changed since it was read: then they must read it again."""
        with self._writing() as records:
            participant = records.participant(pseudonym)
            number, study = records.current(self._name)
            is_as_read = (study.consent, study.file.pay) == (read.consent, read.file.pay)
            if is_as_read and not (participant.consent or participant.outcome):
                slot = self._free_slot(records, participant)
                records.note(pseudonym, Consented(number, slot, assigned_games(study, slot)))

    def note(self, pseudonym: str, step: Step) -> None:
        """Of two answers to one page, the first stands."""
        with self._writing() as records:
            passed = [each.page for each in records.steps(pseudonym) if isinstance(each, Passed)]
            if not (isinstance(step, Passed) and step.page in passed):
                records.note(pseudonym, step)

    def end(self, pseudonym: str, outcome: Outcome) -> None:
        """Only a withdrawal can follow another outcome."""
        with self._writing() as records:
            before = records.participant(pseudonym).outcome
            if before is None or (outcome == "withdrawn" and before == "completed"):
                records.note(pseudonym, Ended(outcome))
                records.end_sessions(pseudonym, Ending("withdrawn", None, now()))
