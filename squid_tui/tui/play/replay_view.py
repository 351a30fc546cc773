"""What a replay needs of a game: pictures and facts by turn, from a session's log alone."""

from abc import ABC, abstractmethod
from typing import ClassVar

from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from engine.records import Attempt, SessionLog

Turn = int | str


class ReplayView(ABC):
    """It never runs the rules, so it serves sessions of older rules versions too."""

    # The facts of a turn in which two players differ by a move, rather than by an opinion.
    moves: ClassVar[tuple[str, ...]]
    # The kinds of ask that people and models both answer.
    shared_asks: ClassVar[tuple[str, ...]]

    def __init__(self, log: SessionLog) -> None:
        self.log = log

    @abstractmethod
    def title(self, turn: Turn) -> str: ...

    @abstractmethod
    def picture(self, turn: Turn, *, is_over: bool, hidden: bool, room: Size) -> list[Strip]:
        """The board during the turn, or after it. It may be larger than `room`."""

    @abstractmethod
    def outcome(self, turn: Turn, *, hidden: bool) -> Text | None:
        """What came of the turn; None if it was not played out."""

    @abstractmethod
    def facts(self, turn: Turn) -> dict[str, str] | None:
        """The player's turn as a row of a comparison; None if it was not played out."""

    def overheard(self, attempt: Attempt) -> Text:
        """What the player could know of another chair's answer."""
        return Text()


def is_unmasked(log: SessionLog, chair: str, *, hidden: bool) -> bool:
    """Until the end it is a hidden fact, since the player may yet resume."""
    return hidden or log.ending is not None or chair in log.header.player_chairs
