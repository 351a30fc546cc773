"""All that the player may know. Templates and screens are given this and nothing else."""

from engine.survival.view import SurvivalRound, SurvivalView
from signal_game.rules import Example, Signal


class PastRound(SurvivalRound, frozen=True, kw_only=True):
    signal: Signal
    action: str

    @property
    def correct(self) -> bool:
        return self.points > 0


class View(SurvivalView, frozen=True, kw_only=True):
    # How many attributes the rule is about: 1 or 2.
    attributes: int
    examples: tuple[Example, ...]
    signal: Signal
    history: tuple[PastRound, ...] = ()
    # From the confidence ask on.
    action: str | None = None
