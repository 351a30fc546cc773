"""What the Voting Room logs. These are part of the stored format."""

from typing import Annotated

from engine.game import ChairEnded, Event
from engine.records import about
from engine.survival import events
from engine.survival.view import CHAIR, Terms


class Turn(events.SurvivalTurn, frozen=True, kw_only=True):
    vote: Annotated[str, about("The player's vote.")]
    npc_votes: Annotated[str | None, about("The eight other votes, in the order of their places.")] = None
    regret: Annotated[
        float | None,
        about("The oracle's expected points less this vote's, at this round's payoffs. Empty among several players."),
    ]


class RoomOpened(Event, frozen=True, omit_defaults=True):
    difficulty: str
    # The eight voters that `agent` sees. A place that a player takes has its habit again once they leave.
    badges: tuple[str, ...]
    habits: tuple[str, ...]
    order: tuple[str, ...]
    terms: Terms
    has_risk: bool
    # In the order of the chairs, where there are several.
    player_badges: tuple[str, ...] = ()


class VotesRevealed(Event, frozen=True, omit_defaults=True):
    """One player's result. `others` is in the order of their view's `voters`."""

    round: int
    others: str
    vote: str
    points: int
    score: int
    chair: str = CHAIR

    def visible_to(self, chair: str) -> bool:
        return chair == self.chair


class _PublicEvent(Event, frozen=True):
    """Only a room with several players has these."""

    def visible_to(self, chair: str) -> bool:
        return True


class MessageSent(_PublicEvent, frozen=True):
    round: int
    talk_round: int
    badge: str
    text: str

    def describe(self) -> str:
        return f"Voter {self.badge} says: {self.text}"


class VotesCounted(_PublicEvent, frozen=True):
    """All nine votes. It comes before each player's own result."""

    round: int
    badges: tuple[str, ...]
    votes: str

    def describe(self) -> str:
        return f"Round {self.round}: " + ", ".join(f"{self.votes.count(each)} voted {each}" for each in "ABC") + "."


class PlayerLeft(_PublicEvent, frozen=True):
    """It tells neither who, nor whether by forfeit or by death."""

    round: int

    def describe(self) -> str:
        return "A player has left the room."


class RoundClosed(events.RoundClosed, frozen=True):
    turn: Turn


EVENT_TYPES = (
    *(RoomOpened, VotesRevealed, events.RiskRolled, RoundClosed),
    *(MessageSent, VotesCounted, PlayerLeft, ChairEnded),
)
