"""What a game gives the engine. A game is a function of its settings, its seed and its answers."""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

import msgspec

from engine.asks import Answer, AnyAsk
from engine.asks import Policy as Policy
from engine.dice import Dice
from engine.random_answers import random_policy
from engine.records import SeatSpec, SessionLog
from engine.settings import declared
from engine.template_files import ENGLISH, in_folder, language_folder, language_of, overlaid, packaged
from engine.wording import Wording

if TYPE_CHECKING:
    from engine.tables import Table

SettingsT = TypeVar("SettingsT")


class Event(msgspec.Struct, frozen=True, tag=True, kw_only=True):
    """Something that happened. The log keeps every event; a chair is shown only its own."""

    def visible_to(self, chair: str) -> bool:
        return False

    def describe(self) -> str:
        """In a line of words, for a game that has no board of its own."""
        name = re.sub(r"(?<=.)(?=[A-Z])", " ", type(self).__name__).capitalize()
        facts = (f"{key.replace('_', ' ')} {value}" for key, value in msgspec.structs.asdict(self).items())
        return f"{name}: {', '.join(facts)}".removesuffix(": ")


class ChairEnded(Event, frozen=True):
    """One of several chairs is asked nothing more, though the others may play on."""

    chair: str
    status: Literal["completed", "forfeited", "died"]
    score: float

    def visible_to(self, chair: str) -> bool:
        return chair == self.chair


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


RANDOM_BOT: Bot[Any] = Bot("Gives any legal answer, each as likely as another.", random_policy)


class Game(ABC, Generic[SettingsT]):
    name: ClassVar[str]
    # Raise it whenever the same settings, seed and answers would give other asks or events.
    rules_version: ClassVar[int]
    settings_type: type[SettingsT]
    event_types: ClassVar[tuple[type[Event], ...]] = ()
    # `random` must be among them: it rehearses templates and studies.
    bots: Mapping[str, Bot[SettingsT]] = {"random": RANDOM_BOT}
    # The bot most worth watching, and a person's company unless they choose other.
    showcase_bot: ClassVar[str] = "random"
    # What the home screen's Play changes, to make a first game short.
    quick_settings: ClassVar[Mapping[str, str]] = {}
    tables: ClassVar[tuple["Table", ...]] = ()

    @abstractmethod
    def chairs(self, settings: SettingsT) -> tuple[str, ...]: ...

    @abstractmethod
    def script(self, settings: SettingsT, dice: Dice, wording: Wording) -> Script: ...

    @property
    def languages(self) -> tuple[str, ...]:
        """The values of its `language` setting, if it has one."""
        found = declared(self.settings_type).get("language")
        return found.domain.keywords if found else (ENGLISH,)

    def templates(self, language: str = ENGLISH) -> dict[str, str]:
        """The built-in templates by name: the engine's, and the folder `templates` beside the game's module."""
        own = Path(inspect.getfile(type(self))).with_name("templates")
        return packaged(language=language) | in_folder(own, language)

    def wording(self, settings: SettingsT, folder: Path | None = None) -> Wording:
        """Files in the user's `folder` take the place of built-in ones."""
        language = language_of(settings)
        return Wording(*overlaid(self.templates(language), folder and folder / language_folder(self.name, language)))

    def template_files(self) -> dict[str, str]:
        """Every built-in template's text, by its place in such a folder."""
        return {
            f"{language_folder(self.name, language)}/{name}": text
            for language in self.languages
            for name, text in self.templates(language).items()
        }

    def share_played(self, settings: SettingsT, turn: int | str) -> float:
        """Roughly how much of a session of full length is played midway through this turn, from 0 to 1."""
        return 0.5

    def turn_rank(self, turn: int | str) -> int:
        """Orders turns in time, also across sessions that did not have the same ones."""
        return int(turn)

    def chair_values(self, log: SessionLog) -> Mapping[str, Mapping[str, Any]]:
        """By chair, the values in the `chairs` table that this game knows better than the defaults."""
        return {}

    def kept_answer(self, answered: AnyAsk, ask: AnyAsk) -> dict[str, Any] | None:
        """The values that let a chair's earlier answer stand at a later ask; None if that ask has news for it."""
        return None

    def stand_in_answer(self, ask: AnyAsk, bot: Policy) -> Answer | None:
        """What a bot answers for someone who is absent from a live table: no more than the game needs to go on."""
        return None if ask.optional else bot(ask)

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
