"""All that the player may know. Templates and screens are given this and nothing else."""

from engine.survival.view import SurvivalRound, SurvivalView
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
