"""The Voting Room's own settings."""

from dataclasses import dataclass

from engine.settings import one_of, setting
from engine.survival.settings import SurvivalSettings

LEVELS = ("easy", "medium", "hard")
# The difficulty of a study's unscored rounds. It cannot be typed.
PRACTICE = "practice"


@dataclass(frozen=True)
class Settings(SurvivalSettings):
    difficulty: str = setting(
        "mixed", one_of("mixed", *LEVELS, "expert"), "Picks the hidden rule. `mixed` lets the seed draw one."
    )
    room: str = setting(
        "fixed", one_of("fixed", "reactive"), "Whether the other voters take note of the player's votes.", after="death"
    )

    @property
    def is_practice(self) -> bool:
        return self.difficulty == PRACTICE
