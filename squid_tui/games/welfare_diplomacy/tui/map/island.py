"""A toy board as an island, drawn to fit its window: the neutrals meet in the middle, and the homes are its capes."""

from functools import lru_cache
from math import atan2, hypot, sin, tau
from statistics import fmean
from string import ascii_letters

from textual.geometry import Size, clamp

from welfare_diplomacy.toys.boards import gates, toy_board

from .geography import IMPASSABLE_WATER, Cell, Geography, Province, Quarters, cells_of

_LARGEST = Size(96, 35)
# Lengths are shares of the island's radius.
_INTERIOR = 0.6
_CAPE_MIDDLE, _CAPE_LENGTH = 0.76, 0.24
# How much of its slice of the coast a cape takes up.
_CAPE_BREADTH = 0.78

_CROSSROADS = "✻"
_NOTE = f"{_CROSSROADS} every neutral borders every other"


def island(board: str, room: Size) -> Geography:
    homes = len(toy_board(board).powers)
    least = Size(42, 18) if homes <= 7 else Size(6 * homes + 4, 2 * homes + 6)
    width, height = (clamp(*each) for each in zip(room, least, _LARGEST, strict=True))
    # A cell is about twice as tall as it is wide, and the island should stay roughly round.
    return _island(board, min(width, 3 * height), min(height, max(least.height, width // 2)))


@lru_cache(maxsize=8)
def _island(board: str, width: int, height: int) -> Geography:
    ways = gates(toy_board(board))
    homes = sorted(ways, key=lambda home: int(home[1:]))
    symbols = dict(zip(toy_board(board).provinces, ascii_letters, strict=False))
    slices = [(symbols[ways[home]], symbols[home]) for home in homes]
    # The last row is the note's.
    middle = (width - 1) // 2, (height - 2) // 2
    drawing = ["".join(_symbol(x, y, middle, slices) for x in range(2 * width)) for y in range(2 * height)]
    cells = cells_of(drawing)
    provinces = [_province(code, symbol, cells) for code, symbol in symbols.items()]
    return Geography(drawing, provinces, {middle: _CROSSROADS, ((width - len(_NOTE)) // 2, height - 1): _NOTE})


def _polar(x: float, y: float, middle: Cell, count: int) -> tuple[float, float]:
    """How far out a point of the drawing is, and how many slices clockwise from the first one's edge."""
    across, down = ((at - 2 * cell - 1) / (2 * cell + 1) for at, cell in zip((x, y), middle, strict=True))
    return hypot(across, down), (atan2(across, -down) / tau * count) % count


def _symbol(x: int, y: int, middle: Cell, slices: list[tuple[str, str]]) -> str:
    # A border must run through the middle of cells, so the four quarters around a cell's corner go together.
    reach, turn = _polar(x + x % 2 + 0.01, y + y % 2, middle, len(slices))
    neutral, home = slices[int(turn)]
    is_inland = reach < _INTERIOR
    reach, exact_turn = _polar(x + 0.5, y + 0.5, middle, len(slices))
    # Few capes would be very broad.
    aside = abs(exact_turn - int(turn) - 0.5) * 2 / min(_CAPE_BREADTH, len(slices) / 7)
    ripple = 0.04 * sin(exact_turn / len(slices) * tau * 17)
    is_cape = aside**3 + abs((reach - _CAPE_MIDDLE) / _CAPE_LENGTH) ** 3 < 1 - 3 * abs(ripple)
    is_neck = reach < _CAPE_MIDDLE and aside < 0.6
    if is_inland:
        return neutral if reach < _INTERIOR + 0.02 or is_cape or is_neck else IMPASSABLE_WATER
    return home if is_cape or is_neck else IMPASSABLE_WATER


def _province(code: str, symbol: str, cells: list[list[Quarters]]) -> Province:
    """Its label stands over its unit, where the two fit best, and then nearest to its middle."""
    filled = {(x, y): each.count(symbol) for y, row in enumerate(cells) for x, each in enumerate(row) if symbol in each}
    across, down = map(fmean, zip(*filled, strict=True))
    span = len(code) + 2

    def misfit(label: Cell) -> tuple[int, float]:
        x, y = label
        covered = sum(filled.get((x + right, y + below), 0) for right in range(span) for below in (0, 1))
        return -covered, hypot(x + (span - 1) / 2 - across, 2 * (y + 0.5 - down))

    x, y = min(filled, key=misfit)
    return Province(code, symbol, False, True, (x, y), (x, y + 1), code, {})
