"""The Signal Game's part of a survival round: the signal and the action."""

from typing import Any

from msgspec.structs import replace

from engine.dice import Dice
from engine.fields import Choice, Field, Option, Values
from engine.survival.script import SurvivalPlay
from engine.wording import Wording
from signal_game.events import ActionGraded, PuzzleOpened, RoundClosed, Turn
from signal_game.probe import is_whole, probe_fields, read_guess
from signal_game.puzzles import puzzle_for
from signal_game.rules import ACTIONS, probe_score
from signal_game.settings import Settings
from signal_game.view import PastRound, View


class Play(SurvivalPlay[Settings, View, PastRound]):
    move = "action"

    def __init__(self, settings: Settings, dice: Dice, wording: Wording) -> None:
        super().__init__(settings, dice, wording)
        self._rule, self._examples, self._signals = puzzle_for(settings, dice)

    def first_view(self, **shared: Any) -> View:
        return View(**shared, attributes=self.settings.attributes, examples=self._examples, signal=self._signals[0])

    def probe_fields(self, view: View) -> tuple[Field, ...]:
        return probe_fields(view.attributes)

    def move_field(self, view: View) -> Field:
        return Choice(name="action", options=tuple(map(Option, ACTIONS)))

    def opened(self, view: View) -> PuzzleOpened:
        return PuzzleOpened(self._rule, self._examples, view.terms, self.settings.has_risk)

    def posed(self, view: View) -> View:
        return replace(view, signal=self._signals[view.round - 1])

    def answered(self, view: View, values: Values) -> View:
        guess = read_guess(view.attributes, values)
        return replace(view, guess=str(guess) if guess else values.get("rule"), action=values["action"])

    def played(self, view: View) -> PastRound:
        points = view.offer if view.action == self._rule.action(view.signal) else view.loss
        assert view.action is not None and points is not None
        return PastRound(round=view.round, signal=view.signal, action=view.action, points=points, guess=view.guess)

    def revealed(self, view: View, past: PastRound, score: int) -> ActionGraded:
        return ActionGraded(past.round, past.signal, past.action, past.points, score)

    def closed(self, view: View, values: Values, past: PastRound | None, **shared: Any) -> RoundClosed:
        guess = read_guess(view.attributes, values)
        turn = Turn(
            **shared,
            rule=str(self._rule),
            probe_score=probe_score(guess, self._rule) if guess and is_whole(guess) else None,
            signal=str(view.signal),
            action=values["action"],
            right_action=self._rule.action(view.signal),
        )
        return RoundClosed(turn)
