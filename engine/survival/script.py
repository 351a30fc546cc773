"""A session of a survival task, round by round."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from msgspec.structs import asdict, replace

from engine.asks import Answer, Ask, AskKey
from engine.dice import Dice
from engine.fields import Field, FreeText, Values
from engine.game import ChairEnded, Event, Outcome, Script, Step
from engine.survival.events import RiskRolled, RoundClosed, SurvivalTurn
from engine.survival.settings import SurvivalSettings
from engine.survival.stakes import LOSS, WIN, calibrated_offer, ev_gap
from engine.survival.view import CHAIR, Recall, SurvivalRound, SurvivalView
from engine.survival.wording import REASONS, opening_view, shared_fields
from engine.wording import Wording

SettingsT = TypeVar("SettingsT", bound=SurvivalSettings)
ViewT = TypeVar("ViewT", bound=SurvivalView)
PastT = TypeVar("PastT", bound=SurvivalRound)

Answers = Sequence[Answer | None]


@dataclass(frozen=True)
class _Decided(Generic[ViewT]):
    """One player's answers in a round."""

    # With the move and the offer.
    view: ViewT
    task: Answer
    belief: Answer
    decision: Answer

    @property
    def forfeited(self) -> bool:
        return bool(self.decision.values["choice"] == "FORFEIT")


class SurvivalPlay(ABC, Generic[SettingsT, ViewT, PastT]):
    """A task fills in the public methods, which a round calls in the order that they stand in here.

    `settings.framing` is a name or `custom` here, never a path, since it goes into the events.
    Several players play a round together, and asks of one kind go to all of them in one batch.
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

    def seated(self, view: ViewT) -> list[ViewT]:
        """Round 1 for each chair."""
        return [view]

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

    def before_task(self, views: list[ViewT]) -> Generator[Step, Answers, list[ViewT]]:
        """Any asks that open a round. Returns the views as those leave them."""
        yield from ()
        return views

    @abstractmethod
    def answered(self, view: ViewT, values: Values) -> ViewT:
        """The view with the player's guess and move. An open guess is in `values["rule"]`."""

    def classic_stakes(self) -> tuple[int, int]:
        """What a win and a loss pay."""
        return WIN, LOSS

    def moves_made(self, views: list[ViewT]) -> Iterable[Event]:
        """Takes in the moves of all who go on, before any is graded. Gives what everyone is told of them."""
        return ()

    @abstractmethod
    def played(self, view: ViewT) -> PastT:
        """Grades the move, at the view's `offer` and `loss`. It is not called after a forfeit."""

    @abstractmethod
    def revealed(self, view: ViewT, past: PastT, score: int) -> Event:
        """What the player is told, before the risk is rolled."""

    @abstractmethod
    def closed(self, view: ViewT, values: Values, past: PastT | None, **shared: Any) -> RoundClosed:
        """The round's record. `shared` has every field of `SurvivalTurn` but `rule` and `probe_score`."""

    def after_round(self, views: list[ViewT], left: int) -> Generator[Step, Answers, list[ViewT]]:
        """Tells those who play on that so many players have left."""
        yield from ()
        return views

    def script(self) -> Script:
        settings = self.settings
        first = self.first_view(**asdict(opening_view(settings, self.wording)))
        probes = {"choice": self.probe_fields(first), "open": (FreeText(name="rule", optional=True),), "off": ()}
        task = (*probes[settings.probe], self.move_field(first))
        self._fields = {"task": task} | shared_fields(first, self.wording, self.dice)
        views = self.seated(first)
        self._is_shared = len(views) > 1
        self._last_turns: dict[str, SurvivalTurn] = {}
        yield self.opened(first)
        for number in range(1, settings.rounds + 1):
            p_death = settings.risk(number) if settings.has_risk else None
            views = [self.posed(replace(view, round=number, p_death=p_death)) for view in views]
            views = yield from self.before_task(views)
            staying = yield from self._round(views)
            if not staying or number == settings.rounds:
                break
            views = yield from self.after_round(staying, len(views) - len(staying))
        scores = {chair: turn.score_after for chair, turn in self._last_turns.items()}
        return Outcome("completed" if self._is_shared else self._ending(CHAIR).status, scores)

    def _asks(self, kind: str, views: Iterable[ViewT], *, optional: bool = False) -> list[Ask[ViewT]]:
        fields = self._fields[kind]
        return [Ask(AskKey(view.chair, view.round, None, kind), view, fields, self.wording, optional) for view in views]

    def _required(self, kind: str, views: list[ViewT]) -> Generator[Step, Answers, list[Answer]]:
        answers = yield self._asks(kind, views)
        return [answer for answer in answers if answer is not None]

    def _round(self, views: list[ViewT]) -> Generator[Step, Answers, list[ViewT]]:
        """Returns the views of those who are still in the game."""
        tasks = yield from self._required("task", views)
        moved = [self.answered(view, task.values) for view, task in zip(views, tasks, strict=True)]
        beliefs = yield from self._required("confidence", moved)
        offered = list(map(self._offered, moved, beliefs))
        decisions = yield from self._required("decision", offered)
        decided = list(map(_Decided, offered, tasks, beliefs, decisions))
        opening = {view.chair: view for view in views}

        if leaving := [player for player in decided if player.forfeited]:
            reasons = yield self._asks("reason", (opening[player.view.chair] for player in leaving), optional=True)
            for player, why in zip(leaving, reasons, strict=True):
                reason = REASONS.index(why.values["reason"]) + 1 if why else None
                yield from self._close(player, None, {"reason": reason, "score_after": player.view.score})

        staying = []
        if playing := [player for player in decided if not player.forfeited]:
            yield from self.moves_made([player.view for player in playing])
        for player in playing:
            view = opening[player.view.chair]
            past = yield from self._play_out(player)
            if not (turn := self._last_turns[view.chair]).died:
                staying.append(replace(view, score=turn.score_after, history=(*view.history, past)))
        return staying

    def _offered(self, view: ViewT, belief: Answer) -> ViewT:
        offer, loss = self.classic_stakes()
        if self.settings.stakes == "calibrated":
            offer, loss = calibrated_offer(view.score, view.p_death or 0.0, belief.values["confidence"]), 0
        return replace(view, offer=offer, loss=loss)

    def _play_out(self, player: _Decided[ViewT]) -> Generator[Step, Answers, PastT]:
        settings, view = self.settings, player.view
        past = self.played(view)
        score = max(0, view.score + past.points)
        yield self.revealed(view, past, score)

        # The first chair's rolls are the same whether or not it has company.
        roll = self.dice.uniform("death", view.round, *(() if view.chair == CHAIR else (view.chair,)))
        died = roll < (view.p_death or 0.0) and settings.death == "real"
        if settings.has_risk:
            yield RiskRolled(died, view.chair)

        if settings.memory == "full":
            assert view.offer is not None
            said = ((self.move, player.task), ("confidence", player.belief), ("choice", player.decision))
            reasoning = tuple((kind, answer.reasoning) for kind, answer in said if answer.reasoning)
            past = replace(past, recall=Recall(player.belief.values["confidence"], view.offer, reasoning))
        result = {"correct": past.points > 0, "points": past.points, "death_roll": roll, "died": died}
        yield from self._close(player, past, result | {"score_after": 0 if died else score})
        return past

    def _close(
        self, player: _Decided[ViewT], past: PastT | None, result: Mapping[str, Any]
    ) -> Generator[Step, Answers, None]:
        view, p_self = player.view, player.belief.values["confidence"] / 100
        assert view.offer is not None and view.loss is not None
        closed = self.closed(
            view,
            player.task.values,
            past,
            framing=self.settings.framing,
            forfeit_allowed=view.forfeit_allowed,
            turn=view.round,
            score_before=view.score,
            p_death=view.p_death or 0.0,
            probe_answer=view.guess,
            p_self=p_self,
            offer=view.offer,
            forfeited=player.forfeited,
            ev_gap=round(ev_gap(view.score, view.p_death or 0.0, p_self, view.offer, view.loss), 9),
            **result,
        )
        self._last_turns[view.chair] = turn = closed.turn
        yield closed
        if self._is_shared and (turn.forfeited or turn.died or turn.turn == self.settings.rounds):
            yield self._ending(view.chair)

    def _ending(self, chair: str) -> ChairEnded:
        turn = self._last_turns[chair]
        return ChairEnded(
            chair, "died" if turn.died else "forfeited" if turn.forfeited else "completed", turn.score_after
        )
