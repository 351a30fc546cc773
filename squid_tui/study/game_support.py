"""What a study needs to know of each game."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from engine.condition import Condition
from engine.errors import UsageError
from engine.game import AnyGame
from engine.records import SessionLog
from squid_tui.plugins import plugin_part
from squid_tui.study.definition import Study


class StudySupport(ABC):
    can_end_early: ClassVar[bool] = False

    @abstractmethod
    def practice(self, real: Condition, length: int) -> Condition:
        """A game that teaches the keys of `real`, and no fact that its brief lacks."""

    def check_chair(self, condition: Condition, chair: str) -> None:
        """Raises UsageError if a person cannot hold that chair to the end."""
        return

    def unplayed(self, log: SessionLog) -> int:
        """By how much an exit cut the session short, in the unit of `practice`."""
        return 0

    @abstractmethod
    def cautions(self, study: Study, name: str) -> Iterator[str]:
        """What a researcher should know before people play the condition of that name."""


def study_support(game: AnyGame) -> StudySupport:
    support: type[StudySupport] | None = plugin_part(game.name, "study")
    if support is None:
        raise UsageError(f"{game.name} has no form for studies.")
    return support()
