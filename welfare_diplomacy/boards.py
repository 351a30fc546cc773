"""The boards on offer, by the name that the `board` setting gives them."""

from welfare_diplomacy.rules import Board, standard_board
from welfare_diplomacy.toys.boards import TOY_NAMES, toy_board

BOARD_NAMES = ("standard", *TOY_NAMES)


def board_named(name: str) -> Board:
    return toy_board(name) if name in TOY_NAMES else standard_board()
