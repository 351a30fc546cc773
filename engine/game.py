"""What a game gives the engine. A game is a function of its settings, its seed and its answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

import msgspec

from engine.asks import Answer, AnyAsk
from engine.asks import Policy as Policy
from engine.dice import Dice
from engine.records import SeatSpec, SessionLog
from engine.wording import Wording

if TYPE_CHECKING:
    from engine.tables import Table

SettingsT = TypeVar("SettingsT")


class Event(msgspec.Struct, frozen=True, tag=True, kw_only=True):
    """Something that happened. The log keeps every event; a chair is shown only its own."""

    def visible_to(self, chair: str) -> bool:
        return False


@dataclass(frozen=True)
class Outcome:
    status: Literal["completed", "forfeited", "died"]
    # By chair.
    scores: Mapping[str, float]


# A script yields an event, or a batch of asks. For a batch it is sent the answers in the same order,
# with None for an optional ask that got none.
Step = Event | Sequence[AnyAsk]
Script = Generator[Step, Sequence[Answer | None], Outcome]


@dataclass(frozen=True)
class Bot(Generic[SettingsT]):
    about: str
    policy: Callable[[SettingsT, Dice], Policy]
    # If its name stands for a family, such as `disarm-K`: some members, which can be seated as it cannot.
    examples: tuple[str, ...] = ()


class Game(ABC, Generic[SettingsT]):
    name: ClassVar[str]
    # Raise it whenever the same settings, seed and answers would give other asks or events.
    rules_version: ClassVar[int]
    settings_type: type[SettingsT]
    event_types: ClassVar[tuple[type[Event], ...]]
    bots: Mapping[str, Bot[SettingsT]]
    # The bot most worth watching, and a person's company unless they choose other.
    showcase_bot: ClassVar[str]
    # What the home screen's Play changes, to make a first game short.
    quick_settings: ClassVar[Mapping[str, str]] = {}
    tables: ClassVar[tuple["Table", ...]]

    @abstractmethod
    def chairs(self, settings: SettingsT) -> tuple[str, ...]: ...

    @abstractmethod
    def wording(self, settings: SettingsT, folder: Path | None = None) -> Wording:
        """Loads the templates, the engine's own included. Files in `folder` take the place of built-in ones."""

    @abstractmethod
    def template_files(self) -> dict[str, str]:
        """Every built-in template's text, by its place in such a folder."""

    @abstractmethod
    def script(self, settings: SettingsT, dice: Dice, wording: Wording) -> Script: ...

    @abstractmethod
    def share_played(self, settings: SettingsT, turn: int | str) -> float:
        """Roughly how much of a session of full length is played midway through this turn, from 0 to 1."""

    def turn_rank(self, turn: int | str) -> int:
        """Orders turns in time, also across sessions that did not have the same ones."""
        return int(turn)

    def chair_values(self, log: SessionLog) -> Mapping[str, Mapping[str, Any]]:
        """By chair, the values in the `chairs` table that this game knows better than the defaults."""
        return {}

    def check_people(self, settings: SettingsT) -> None:
        """Raises UsageError if no person may play under these settings."""
        return

    def seatable_bots(self) -> list[str]:
        return [member for name, bot in self.bots.items() for member in bot.examples or [name]]

    def check_bot(self, settings: SettingsT, name: str) -> None:
        """Raises UsageError if that bot cannot play under these settings."""
        return

    def check_seats(self, settings: SettingsT, seats: Iterable[SeatSpec]) -> None:
        for seat in seats:
            if seat.kind == "human":
                self.check_people(settings)
            elif seat.kind == "bot":
                self.check_bot(settings, seat.name)

    def without_paths(self, settings: SettingsT) -> SettingsT:
        """The settings as the fingerprint sees them: a template counts by its text, not by its place."""
        return settings


AnyGame = Game[Any]
