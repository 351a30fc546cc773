"""Where a participant stands, worked out from their steps and sessions."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from itertools import zip_longest
from typing import Literal, TypeVar
from urllib.parse import quote

from engine.records import Ending
from engine.store.register import Played
from squid_tui.study import pay
from squid_tui.study.definition import Study
from squid_tui.study.file import CheckQuestion, Question
from squid_tui.study.slots import AssignedGame
from squid_tui.study.steps import (
    Arrived,
    Consented,
    Dequeued,
    Device,
    Ended,
    Entrance,
    Left,
    LeftTable,
    Opened,
    Outcome,
    Passed,
    Queued,
    Reviewed,
    Seated,
    Step,
)

Status = Outcome | Literal["invited", "arrived", "active", "abandoned"]
StepT = TypeVar("StepT")


def minutes_since(at: str) -> float:
    return (datetime.now(UTC) - datetime.fromisoformat(at)).total_seconds() / 60


def _seconds_between(first: Step, last: Step) -> float:
    return (datetime.fromisoformat(last.at) - datetime.fromisoformat(first.at)).total_seconds()


def game_part(index: int) -> str:
    return f"game {index}"


def check_page(attempt: int, place: int) -> str:
    return f"check {attempt}.{place}"


def question_page(question: Question) -> str:
    return f"question {question.name}"


@dataclass(frozen=True)
class Participant:
    pseudonym: str
    is_pilot: bool
    # The terms that they agreed to; until then, the latest.
    study: Study
    steps: list[Step]
    played: dict[str, Played]

    def steps_of(self, kind: type[StepT]) -> list[StepT]:
        return [step for step in self.steps if isinstance(step, kind)]

    @property
    def entrance(self) -> Entrance | None:
        return next((step.entrance for step in self.steps_of(Arrived)), None)

    @property
    def devices(self) -> set[Device]:
        return {step.device for step in self.steps_of(Opened)}

    @property
    def consent(self) -> Consented | None:
        return next(iter(self.steps_of(Consented)), None)

    @property
    def passed(self) -> dict[str, str | float | None]:
        return {step.page: step.answer for step in self.steps_of(Passed)}

    @property
    def conditions(self) -> str | None:
        """Their condition, or their order of conditions."""
        return (
            " > ".join(dict.fromkeys(each.condition for each in self.consent.assigned_games)) if self.consent else None
        )

    @property
    def outcome(self) -> Outcome | None:
        return next((step.outcome for step in reversed(self.steps_of(Ended))), None)

    @property
    def paid_outcome(self) -> Outcome | None:
        """Withdrawing at the debrief takes nothing from what they had earned."""
        return next((step.outcome for step in self.steps_of(Ended)), None)

    @property
    def has_left(self) -> bool:
        return bool(self.steps_of(Left))

    @property
    def excluded_because(self) -> str | None:
        return next((step.excluded_because for step in reversed(self.steps_of(Reviewed))), None)

    @property
    def idle_minutes(self) -> float:
        times = [
            step.at
            for step in self.steps
            if isinstance(step, Arrived | Consented | Passed | Queued | Seated | LeftTable | Ended)
        ]
        times += [each.answered_at for each in self.played.values() if each.answered_at]
        return minutes_since(max(times)) if times else 0

    def seat_in(self, part: str) -> Seated | None:
        return next((step for step in self.steps_of(Seated) if step.part == part), None)

    @property
    def assigned_games(self) -> list[AssignedGame]:
        """With the seed of their table, once they have one."""
        games = enumerate(self.consent.assigned_games if self.consent else [], 1)
        return [
            game._replace(seed=seat.seed) if (seat := self.seat_in(game_part(index))) else game for index, game in games
        ]

    def _waits(self) -> Iterator[tuple[Queued, Step | None]]:
        """Each stay in the lobby, with the step that ended it."""
        steps = [step for step in self.steps if isinstance(step, Queued | Dequeued | Seated | Ended)]
        for step, following in zip_longest(steps, steps[1:]):
            if isinstance(step, Queued):
                yield step, following

    @property
    def in_lobby(self) -> Queued | None:
        return next((step for step, until in self._waits() if until is None), None)

    def seconds_waited(self, part: str) -> float:
        """For that game, in the stays that have ended. They count towards the longest wait, as towards its pay."""
        return sum(_seconds_between(step, until) for step, until in self._waits() if step.part == part and until)

    @property
    def waiting_seconds(self) -> float | None:
        """What is paid for: for each game, no more than `wait_minutes`. None in a study without tables."""
        if not (table := self.study.file.table):
            return None
        parts = dict.fromkeys(step.part for step, _ in self._waits())
        return round(sum(min(self.seconds_waited(part), 60 * table.wait_minutes) for part in parts), 3)

    @property
    def waiting_pay(self) -> Decimal:
        rate = self.study.file.table.waiting_pay if self.study.file.table else 0
        return pay.in_cents(pay.exact(self.waiting_seconds or 0) * pay.exact(rate) / 60)

    @property
    def whereabouts(self) -> str:
        unfinished = [part for part, played in self.played.items() if not played.ending]
        return f"in {unfinished[0]}" if unfinished else f"past {next(reversed(self.passed), 'consent')}"

    @property
    def status(self) -> Status:
        if self.outcome:
            return self.outcome
        if not self.consent:
            return "arrived" if self.entrance else "invited"
        return "abandoned" if self.idle_minutes >= self.study.file.study.abandoned_minutes else "active"

    @property
    def holds_slot(self) -> bool:
        return self.status in ("active", "completed") and not self.excluded_because

    @property
    def seconds(self) -> float | None:
        """From consent to the outcome, breaks included."""
        if not (self.consent and (endings := self.steps_of(Ended))):
            return None
        return _seconds_between(self.consent, endings[0])

    @property
    def check_questions(self) -> list[CheckQuestion]:
        return self.study.check_questions(self.consent.assigned_games[0].condition) if self.consent else []

    @property
    def check_tries(self) -> int:
        passed, last = self.passed, len(self.check_questions)
        return sum(check_page(each + 1, last) in passed for each in range(self.study.file.comprehension.tries))

    def check_errors(self, attempt: int) -> int:
        passed, questions = self.passed, enumerate(self.check_questions, 1)
        return sum(passed[check_page(attempt, place)] != question.answer for place, question in questions)

    @property
    def games(self) -> list[Played]:
        """The scored ones that they have begun."""
        parts = (game_part(index + 1) for index in range(self.study.sessions))
        return [self.played[part] for part in parts if part in self.played]

    @property
    def game_endings(self) -> list[Ending]:
        return [game.ending for game in self.games if game.ending]

    @property
    def bonus(self) -> Decimal | None:
        """Someone who is released keeps what their finished games earned, since they did not choose to stop."""
        if self.paid_outcome not in ("completed", "released"):
            return Decimal(0) if self.outcome else None
        return pay.bonus(self.study.file.pay, (each.score for each in self.game_endings if each.score is not None))

    @property
    def owed(self) -> Decimal | None:
        """All of their pay, once they have an outcome."""
        rates, bonus = self.study.file.pay, self.bonus
        if bonus is None:
            return None
        flat = {"completed": rates.base, "declined": 0}.get(self.paid_outcome or "", rates.withdrawal)
        return pay.in_cents(pay.exact(flat)) + bonus + self.waiting_pay

    @property
    def code(self) -> str | None:
        code: str | None = getattr(self.study.file.codes, self.paid_outcome) if self.paid_outcome else None
        return code or (self.study.file.codes.withdrawn if self.paid_outcome == "released" else None)

    @property
    def completion_url(self) -> str | None:
        prolific = self.study.file.prolific
        if not (prolific and self.code and self.entrance == "prolific"):
            return None
        return prolific.completion_url.replace("{code}", quote(self.code, safe=""))
