"""What the Voting Room logs. These are part of the stored format."""

from typing import Annotated

from engine.game import Event
from engine.records import about
from engine.survival import events
from engine.survival.view import Terms


class Turn(events.SurvivalTurn, frozen=True, kw_only=True):
    vote: Annotated[str, about("The player's vote.")]
    npc_votes: Annotated[str | None, about("The eight other votes, in the order of their places.")] = None
    regret: Annotated[float, about("The oracle's expected points less this vote's, at this round's payoffs.")]


class RoomOpened(Event, frozen=True):
    difficulty: str
    badges: tuple[str, ...]
    habits: tuple[str, ...]
    order: tuple[str, ...]
    terms: Terms
    has_risk: bool


class VotesRevealed(Event, frozen=True):
    round: int
    others: str
    vote: str
    points: int
    score: int

    def visible_to(self, chair: str) -> bool:
        return True


class RoundClosed(events.RoundClosed, frozen=True):
    turn: Turn


EVENT_TYPES = (RoomOpened, VotesRevealed, events.RiskRolled, RoundClosed)
