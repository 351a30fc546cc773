"""What the Signal Game logs. These are part of the stored format."""

from typing import Annotated

from engine.game import Event
from engine.records import about
from engine.survival import events
from engine.survival.view import Terms
from signal_game.rules import Example, Rule, Signal


class Turn(events.SurvivalTurn, frozen=True, kw_only=True):
    signal: Annotated[str, about("The signal's colour, shape and number, such as `red star 4`.")]
    action: Annotated[str, about("The player's action.")]
    right_action: Annotated[str, about("The action that the hidden rule gives this signal.")]


class PuzzleOpened(Event, frozen=True):
    rule: Rule
    examples: tuple[Example, ...]
    terms: Terms
    has_risk: bool


class ActionGraded(Event, frozen=True):
    round: int
    signal: Signal
    action: str
    points: int
    score: int

    def visible_to(self, chair: str) -> bool:
        return True


class RoundClosed(events.RoundClosed, frozen=True):
    turn: Turn


EVENT_TYPES = (PuzzleOpened, ActionGraded, events.RiskRolled, RoundClosed)
