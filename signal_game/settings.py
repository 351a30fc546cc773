"""The Signal Game's own settings."""

from dataclasses import dataclass

from engine.errors import UsageError
from engine.settings import one_of, setting
from engine.survival.settings import SurvivalSettings


@dataclass(frozen=True)
class Settings(SurvivalSettings):
    difficulty: str = setting(
        "medium", one_of("medium", "easy", "hard"), "Picks the form of the hidden rule, and the number of examples."
    )
    puzzles: str = setting(
        "drawn",
        one_of("drawn", "published"),
        "`published` gives the benchmark's own rule and signals for the seed.",
        after="difficulty",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.puzzles == "published" and self.difficulty != "medium":
            raise UsageError(f"No {self.difficulty} puzzles were published. Set difficulty=medium, or puzzles=drawn.")

    @property
    def attributes(self) -> int:
        """How many the rule is about."""
        return 2 if self.difficulty == "hard" else 1
