"""How a game joins squid-tui: a `GamePlugin`, named in the entry point group `squid_tui.games`.

The names in `__all__` are all that a game in another package may use. docs/plugins.md describes them.
"""

import inspect
import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, distributions, entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

from engine.asks import Answer, Ask, AskKey, Policy
from engine.dice import Dice
from engine.errors import UsageError, unknown
from engine.fields import Choice, FreeText, Option, Percent, WholeNumber
from engine.game import RANDOM_BOT, AnyGame, Bot, Event, Game, Outcome, Script
from engine.records import SessionLog, about
from engine.settings import one_of, probability, sentence, setting, whole_number
from engine.tables import Table
from engine.wording import Wording

if TYPE_CHECKING:
    from squid_tui.reports.game_report import GameReport
    from squid_tui.sessions.conformance import check_game
    from squid_tui.study.game_support import StudySupport
    from squid_tui.tui.demo.story import Demo
    from squid_tui.tui.play.board import Board
    from squid_tui.tui.play.replay_view import KeyMoment, ReplayView
    from squid_tui.web.board import WebBoard
    from squid_tui.web.forms import FormError

# Public names that are imported on first use, since each brings a front end's libraries with it.
_LAZY_NAMES = {
    "GameReport": "squid_tui.reports.game_report",
    "FormError": "squid_tui.web.forms",
    "StudySupport": "squid_tui.study.game_support",
    "WebBoard": "squid_tui.web.board",
    "Board": "squid_tui.tui.play.board",
    "Demo": "squid_tui.tui.demo.story",
    "KeyMoment": "squid_tui.tui.play.replay_view",
    "ReplayView": "squid_tui.tui.play.replay_view",
    "check_game": "squid_tui.sessions.conformance",
}

__all__ = [
    "RANDOM_BOT",
    "Answer",
    "Ask",
    "AskKey",
    "Board",
    "Bot",
    "Choice",
    "Demo",
    "Dice",
    "Event",
    "FormError",
    "FreeText",
    "Game",
    "GamePlugin",
    "GameReport",
    "KeyMoment",
    "Option",
    "Outcome",
    "Percent",
    "Policy",
    "ReplayView",
    "Script",
    "SessionLog",
    "StudySupport",
    "Table",
    "UsageError",
    "WebBoard",
    "WholeNumber",
    "Wording",
    "about",
    "check_game",
    "one_of",
    "probability",
    "sentence",
    "setting",
    "whole_number",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{_LAZY_NAMES[name]}:{name}")


DEFAULT_GAME = "voting-room"
ENTRY_POINT_GROUP = "squid_tui.games"
_OUR_PACKAGE = "squid-tui"

log = logging.getLogger(__name__)

# A class, or its place as "module:Name". A place is imported only when that part is needed, so that one game does
# not load another, nor a command without a screen Textual.
Part = type | str
PartName = Literal["rules", "board", "web_board", "report", "study", "demo", "observe"]


@dataclass(frozen=True)
class GamePlugin:
    """Only `rules` and `title` are needed. A part that is left out gets a plain default, never another game's."""

    rules: Part
    title: str
    tagline: str = ""
    board: Part | None = None
    web_board: Part | None = None
    report: Part | None = None
    study: Part | None = None
    demo: Part | None = None
    # A folder of design files. Each can be run by its name.
    designs: Path | None = None
    # Turns a view into numbers by name, for PettingZoo. Like a class, it can be given by its place.
    observe: Callable[[Any], Mapping[str, float]] | str | None = None


class PluginError(UsageError):
    pass


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module


def _broken(name: str, error: BaseException) -> PluginError:
    cause = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(".")
    package = _package(_entry_points()[name])
    return PluginError(f"The game {name} of the package {package} cannot be loaded ({cause}). Mend or uninstall it.")


@cache
def _entry_points() -> dict[str, EntryPoint]:
    """Ours come first, then the rest. Nothing is imported."""

    def rank(entry: EntryPoint) -> tuple[bool, bool, str]:
        # Ours go by name from the default one on, which keeps released games in their places in menus and columns.
        is_ours = entry.module.startswith("squid_tui.games.")
        return not is_ours, is_ours and entry.name < DEFAULT_GAME, entry.name

    found: dict[str, EntryPoint] = {}
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=rank):
        if (first := found.setdefault(entry.name, entry)) is not entry:
            taken = f"the name {entry.name} is in use by {_package(first)}"
            log.warning("%s", f"The game of the package {_package(entry)} is left out: {taken}.")
    if DEFAULT_GAME not in found:
        raise UsageError(f"No games are registered. Install {_OUR_PACKAGE} again, such as with `pip install -e .`.")
    return found


def game_names() -> list[str]:
    return list(_entry_points())


@cache
def plugin(name: str) -> GamePlugin:
    # Ours win any clash of names, so a game of ours can start without a look at every installed package.
    ours = (each for package in distributions(name=_OUR_PACKAGE) for each in package.entry_points)
    entry = next((each for each in ours if (each.group, each.name) == (ENTRY_POINT_GROUP, name)), None)
    if (entry := entry or _entry_points().get(name)) is None:
        raise unknown("game", name, game_names())
    try:
        found = entry.load()
        if not isinstance(found, GamePlugin):
            raise TypeError(f"{entry.value} is not a GamePlugin")
    except (Exception, SystemExit) as error:
        raise _broken(name, error) from error
    return found


def plugin_part(name: str, part: PartName) -> Any:
    """That part's class, or None if the game has none."""
    given = getattr(plugin(name), part)
    try:
        return resolve_name(given) if isinstance(given, str) else given
    except (Exception, SystemExit) as error:
        raise _broken(name, error) from error


def part_folders(part: type) -> tuple[Path, ...]:
    """Where a part keeps its files: beside its module, then beside those of its base classes."""
    return tuple(dict.fromkeys(Path(inspect.getfile(each)).parent for each in part.__mro__ if each is not object))


@cache
def _rules(name: str) -> AnyGame:
    rules = plugin_part(name, "rules")
    try:
        if not isinstance(game := rules(), Game):
            raise TypeError("its rules are not a Game")
        if game.name != name:
            raise ValueError(f"its rules call it {game.name}, and its entry point {name}")
    except (Exception, SystemExit) as error:
        raise _broken(name, error) from error
    return game


def find_game(name: str) -> AnyGame:
    return _rules(name.lower().replace("_", "-"))


@cache
def plugins() -> dict[str, GamePlugin]:
    """Every plug-in that can be imported. Each other one is reported once."""
    found = {}
    for name in game_names():
        try:
            found[name] = plugin(name)
        except PluginError as error:
            log.warning("%s", error)
    return found


@cache
def _working_games() -> list[str]:
    found = []
    for name in plugins():
        try:
            found.append(_rules(name).name)
        except PluginError as error:
            log.warning("%s", error)
    return found


class _Games(Mapping[str, AnyGame]):
    """The rules of each installed game. Looking one up imports only that one, and iterating imports them all."""

    def __getitem__(self, name: str) -> AnyGame:
        if name != DEFAULT_GAME and name not in _entry_points():
            raise KeyError(name)
        return _rules(name)

    def __contains__(self, name: object) -> bool:
        return name in _working_games()

    def __iter__(self) -> Iterator[str]:
        return iter(_working_games())

    def __len__(self) -> int:
        return len(_working_games())


GAMES = _Games()
