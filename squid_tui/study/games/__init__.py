"""What a study needs to know of each game."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pkgutil import resolve_name
from typing import ClassVar

from engine.condition import Condition
from engine.errors import UsageError
from engine.game import AnyGame
from engine.records import SessionLog
from squid_tui.study.terms import Study

_REGISTERED = {"voting-room": "voting_room:VotingProtocol", "welfare-diplomacy": "diplomacy:DiplomacyProtocol"}


class Protocol(ABC):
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


def protocol_of(game: AnyGame) -> Protocol:
    if game.name not in _REGISTERED:
        raise UsageError(f"{game.title} has no form for studies.")
    protocol: Protocol = resolve_name(f"{__name__}.{_REGISTERED[game.name]}")()
    return protocol
