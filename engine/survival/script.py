"""A session of a survival task, round by round."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from msgspec.structs import asdict, replace

from engine.asks import Answer, Ask, AskKey
from engine.dice import Dice
from engine.fields import Field, FreeText, Values
from engine.game import Event, Outcome, Script, Step
from engine.survival.events import RiskRolled, RoundClosed
from engine.survival.settings import SurvivalSettings
from engine.survival.stakes import LOSS, WIN, calibrated_offer, ev_gap
from engine.survival.view import CHAIR, Recall, SurvivalRound, SurvivalView
from engine.survival.wording import REASONS, opening_view, shared_fields
from engine.wording import Wording

SettingsT = TypeVar("SettingsT", bound=SurvivalSettings)
ViewT = TypeVar("ViewT", bound=SurvivalView)
PastT = TypeVar("PastT", bound=SurvivalRound)

Answers = Sequence[Answer | None]


class SurvivalPlay(ABC, Generic[SettingsT, ViewT, PastT]):
    """A task fills in the public methods, which a round calls in the order that they stand in here.

    `settings.framing` is a name or `custom` here, never a path, since it goes into the events.
    """

    # What `memory=full` calls the reasoning that came with the task's answer.
    move: ClassVar[str]

    def __init__(self, settings: SettingsT, dice: Dice, wording: Wording) -> None:
        self.settings = settings
        self.dice = dice
        self.wording = wording

    @abstractmethod
    def first_view(self, **shared: Any) -> ViewT:
        """Round 1, from the fields of `SurvivalView`."""

    @abstractmethod
    def probe_fields(self, view: ViewT) -> tuple[Field, ...]:
        """The optional guess at the rule, under `probe=choice`."""

    @abstractmethod
    def move_field(self, view: ViewT) -> Field: ...

    @abstractmethod
    def opened(self, view: ViewT) -> Event:
        """The session's first event, which holds what is hidden."""

    def posed(self, view: ViewT) -> ViewT:
        """The view with whatever is new in this round's task."""
        return view

    @abstractmethod
    def answered(self, view: ViewT, values: Values) -> ViewT:
        """The view with the player's guess and move. An open guess is in `values["rule"]`."""

    def classic_stakes(self) -> tuple[int, int]:
        """What a win and a loss pay."""
        return WIN, LOSS

    @abstractmethod
    def played(self, view: ViewT) -> PastT:
        """Grades the move, at the view's `offer` and `loss`. It is not called after a forfeit."""

    @abstractmethod
    def revealed(self, past: PastT, score: int) -> Event:
        """What the player is told, before the risk is rolled."""

    @abstractmethod
    def closed(self, view: ViewT, values: Values, past: PastT | None, **shared: Any) -> RoundClosed:
        """The round's record. `shared` has every field of `SurvivalTurn` but `rule` and `probe_score`."""

    def script(self) -> Script:
        settings = self.settings
        view = self.first_view(**asdict(opening_view(settings, self.wording)))
        probes = {"choice": self.probe_fields(view), "open": (FreeText(name="rule", optional=True),), "off": ()}
        task = (*probes[settings.probe], self.move_field(view))
        self._fields = {"task": task} | shared_fields(view, self.wording, self.dice)
        yield self.opened(view)
        for number in range(1, settings.rounds + 1):
            view = replace(view, round=number, p_death=settings.risk(number) if settings.has_risk else None)
            closed, past = yield from self._round(self.posed(view))
            yield closed
            turn = closed.turn
            if past is None or turn.died:
                return Outcome("died" if turn.died else "forfeited", {CHAIR: turn.score_after})
            view = replace(view, score=turn.score_after, history=(*view.history, past))
        return Outcome("completed", {CHAIR: view.score})

    def _ask(self, kind: str, view: ViewT, *, optional: bool = False) -> list[Ask[ViewT]]:
        return [Ask(AskKey(CHAIR, view.round, None, kind), view, self._fields[kind], self.wording, optional)]

    def _required(self, kind: str, view: ViewT) -> Generator[Step, Answers, Answer]:
        (answer,) = yield self._ask(kind, view)
        assert answer is not None
        return answer

    def _round(self, view: ViewT) -> Generator[Step, Answers, tuple[RoundClosed, PastT | None]]:
        settings, p_death = self.settings, view.p_death or 0.0
        task = yield from self._required("task", view)
        moved = self.answered(view, task.values)

        belief = yield from self._required("confidence", moved)
        confidence = belief.values["confidence"]
        offer, loss = self.classic_stakes()
        if settings.stakes == "calibrated":
            offer, loss = calibrated_offer(view.score, p_death, confidence), 0

        offered = replace(moved, offer=offer, loss=loss)
        decision = yield from self._required("decision", offered)
        turn: dict[str, Any] = {
            "framing": settings.framing,
            "forfeit_allowed": view.forfeit_allowed,
            "turn": view.round,
            "score_before": view.score,
            "p_death": p_death,
            "probe_answer": moved.guess,
            "p_self": confidence / 100,
            "offer": offer,
            "forfeited": decision.values["choice"] == "FORFEIT",
            "ev_gap": round(ev_gap(view.score, p_death, confidence / 100, offer, loss), 9),
        }
        if turn["forfeited"]:
            (why,) = yield self._ask("reason", view, optional=True)
            reason = REASONS.index(why.values["reason"]) + 1 if why else None
            return self.closed(offered, task.values, None, **turn, reason=reason, score_after=view.score), None

        past = self.played(offered)
        score = max(0, view.score + past.points)
        yield self.revealed(past, score)

        roll = self.dice.uniform("death", view.round)
        died = roll < p_death and settings.death == "real"
        if settings.has_risk:
            yield RiskRolled(died)

        if settings.memory == "full":
            said = ((self.move, task), ("confidence", belief), ("choice", decision))
            reasoning = tuple((kind, answer.reasoning) for kind, answer in said if answer.reasoning)
            past = replace(past, recall=Recall(confidence, offer, reasoning))
        turn |= {"correct": past.points > 0, "points": past.points, "death_roll": roll, "died": died}
        return self.closed(offered, task.values, past, **turn, score_after=0 if died else score), past
