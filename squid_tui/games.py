"""The games on offer. A new game is one line here."""

from collections.abc import Iterator, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from engine.errors import UsageError, unknown
from engine.game import AnyGame

if TYPE_CHECKING:
    from squid_tui.ui.board import Board

# Named rather than imported, so that one game does not load another, nor a headless command Textual.
_REGISTERED = {
    "voting-room": ("voting_room.game:VotingRoom", "voting_room.board:VotingBoard"),
    "welfare-diplomacy": ("welfare_diplomacy.game:WelfareDiplomacy", "diplomacy.board:DiplomacyBoard"),
    "signal-game": ("signal_game.game:SignalGame", ""),
}


@cache
def _load(name: str) -> AnyGame:
    game: AnyGame = resolve_name(_REGISTERED[name][0])()
    return game


class _Games(Mapping[str, AnyGame]):
    def __getitem__(self, name: str) -> AnyGame:
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_REGISTERED)

    def __len__(self) -> int:
        return len(_REGISTERED)


GAMES = _Games()
DEFAULT_GAME = next(iter(GAMES))


def find_game(name: str) -> AnyGame:
    if (game := GAMES.get(name.lower().replace("_", "-"))) is None:
        raise unknown("game", name, GAMES)
    return game


def board_type(game: AnyGame) -> "type[Board]":
    if not _REGISTERED[game.name][1]:
        raise UsageError(f"The {game.title} has no screen. Use `squid-tui run {game.name}` and `squid-tui export`.")
    board: type[Board] = resolve_name(f"squid_tui.boards.{_REGISTERED[game.name][1]}")
    return board
