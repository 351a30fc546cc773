"""The Voting Room's own settings."""

from dataclasses import dataclass

from engine.errors import UsageError
from engine.settings import one_of, setting, whole_number
from engine.survival.settings import SurvivalSettings
from engine.survival.view import CHAIR

LEVELS = ("easy", "medium", "hard")
# The difficulty of a study's unscored rounds. It cannot be typed.
PRACTICE = "practice"

CHAIRS = (CHAIR, *(f"voter{number}" for number in range(2, 10)))
MAX_MESSAGE_CHARS = 280


@dataclass(frozen=True)
class Settings(SurvivalSettings):
    difficulty: str = setting(
        "mixed", one_of("mixed", *LEVELS, "expert"), "Picks the hidden rule. `mixed` lets the seed draw one."
    )
    room: str = setting(
        "fixed", one_of("fixed", "reactive"), "Whether the other voters take note of the player's votes.", after="death"
    )
    players: int = setting(
        1,
        whole_number(1, len(CHAIRS)),
        "How many of the nine voters are players. The rest are scripted.",
        added_later=True,
    )
    talk: int = setting(
        0, whole_number(0, 3), "Rounds of public messages among the players before each vote.", added_later=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.talk and self.players == 1:
            raise UsageError("One player has nobody to talk to. Set players to 2 or more, or talk=0.")

    @property
    def chairs(self) -> tuple[str, ...]:
        return CHAIRS[: self.players]

    @property
    def is_practice(self) -> bool:
        return self.difficulty == PRACTICE
