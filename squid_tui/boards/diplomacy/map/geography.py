"""Where everything lies, read from `europe.txt` and its key, `provinces.txt`."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .scene import province_of

Cell = tuple[int, int]
"""A column and a row of the map."""

Quarters = str
"""The symbols of one cell: top left, top right, bottom left, bottom right."""

IMPASSABLE_LAND = ".#"
IMPASSABLE_WATER = "~"


class Province(NamedTuple):
    code: str
    symbol: str
    is_sea: bool
    is_centre: bool
    label: Cell
    unit: Cell
    tinted_by: str | None
    coasts: Mapping[str, Cell]


def _lines(name: str) -> list[str]:
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()


def _cell(text: str) -> Cell:
    column, row = text.split(",")
    return int(column), int(row)


def _province(line: str) -> Province:
    code, symbol, kind, label, unit, tint, *coasts = line.split()
    return Province(
        code=code,
        symbol=symbol,
        is_sea=kind == "sea",
        is_centre=kind == "centre",
        label=_cell(label),
        unit=_cell(unit),
        tinted_by=None if tint == "-" else tint,
        coasts={coast[:2]: _cell(coast[3:]) for coast in coasts},
    )


def _quarters(top: str, bottom: str) -> list[Quarters]:
    return [top[x : x + 2] + bottom[x : x + 2] for x in range(0, len(top), 2)]


DRAWING = _lines("europe.txt")
CELLS = [_quarters(top, bottom) for top, bottom in zip(DRAWING[::2], DRAWING[1::2], strict=True)]
WIDTH, HEIGHT = len(CELLS[0]), len(CELLS)

PROVINCES = {line[:3]: _province(line) for line in _lines("provinces.txt") if not line.startswith("#")}
CODES = {province.symbol: code for code, province in PROVINCES.items()}
WATER = {IMPASSABLE_WATER} | {province.symbol for province in PROVINCES.values() if province.is_sea}


def unit_anchor(location: str) -> Cell:
    code = province_of(location)
    province = PROVINCES[code]
    return province.unit if location == code else province.coasts[location.removeprefix(f"{code}/")]


def province_at(column: int, row: int) -> str | None:
    """The province that fills most of a cell, or None if the cell is impassable or off the map."""
    if 0 <= column < WIDTH and 0 <= row < HEIGHT:
        return _main_province(CELLS[row][column])
    return None


@cache
def _main_province(quarters: Quarters) -> str | None:
    # Land wins a tie, being the smaller target.
    return CODES.get(max(quarters, key=lambda symbol: (quarters.count(symbol), symbol not in WATER)))
