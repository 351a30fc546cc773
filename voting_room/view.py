"""All that the player may know. Templates and screens are given this and nothing else."""

from engine.survival.view import SurvivalRound, SurvivalView
from voting_room.events import MessageSent
from voting_room.rules import Tally, tally_of


class PastRound(SurvivalRound, frozen=True, kw_only=True):
    others: str
    vote: str

    @property
    def tally(self) -> Tally:
        return tally_of(self.others + self.vote)


class View(SurvivalView, frozen=True, kw_only=True):
    voters: tuple[str, ...] = ()
    history: tuple[PastRound, ...] = ()
    # From the confidence ask on.
    vote: str | None = None
    # The rest is for a room with several players. This many began.
    players: int = 1
    # What the others know this player by.
    badge: str | None = None
    # For each player who has left, the round.
    departures: tuple[int, ...] = ()
    # The rounds of talk before each vote, and in a `talk` ask which one this is.
    talk: int = 0
    talk_round: int | None = None
    # All so far, the player's own too.
    messages: tuple[MessageSent, ...] = ()

    @property
    def still_playing(self) -> int:
        return self.players - len(self.departures)
