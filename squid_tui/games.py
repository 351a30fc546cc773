"""The games on offer. A new game is one line here."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from engine.errors import unknown
from engine.game import AnyGame
from voting_room.game import VotingRoom
from welfare_diplomacy.game import WelfareDiplomacy

if TYPE_CHECKING:
    from squid_tui.ui.board import Board

# Boards are named rather than imported, so that headless commands never load Textual.
_BOARDS: dict[AnyGame, str] = {
    VotingRoom(): "squid_tui.boards.voting_room.board:VotingBoard",
    WelfareDiplomacy(): "squid_tui.boards.diplomacy.board:DiplomacyBoard",
}

GAMES = {game.name: game for game in _BOARDS}
DEFAULT_GAME = next(iter(GAMES))


def find_game(name: str) -> AnyGame:
    if (game := GAMES.get(name.lower().replace("_", "-"))) is None:
        raise unknown("game", name, GAMES)
    return game


def board_type(game: AnyGame) -> "type[Board]":
    board: type[Board] = resolve_name(_BOARDS[game])
    return board
