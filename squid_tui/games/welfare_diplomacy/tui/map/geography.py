"""Where everything lies on one map."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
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

    def label_cells(self) -> list[Cell]:
        """The cells of its label at its longest: a selection mark, the code, and an owned centre's mark."""
        column, row = self.label
        return [(column + offset, row) for offset in range(-1, len(self.code) + 2 * self.is_centre)]


def cells_of(drawing: Sequence[str]) -> list[list[Quarters]]:
    pairs = zip(drawing[::2], drawing[1::2], strict=True)
    return [[top[x : x + 2] + bottom[x : x + 2] for x in range(0, len(top), 2)] for top, bottom in pairs]


class Geography:
    """`drawing` has two symbols by two for each cell. `notes` are words on the map, by where they start."""

    def __init__(
        self, drawing: Sequence[str], provinces: Iterable[Province], notes: Mapping[Cell, str] | None = None
    ) -> None:
        self.drawing = drawing
        self.cells = cells_of(drawing)
        self.width, self.height = len(self.cells[0]), len(self.cells)
        self.provinces = {province.code: province for province in provinces}
        self.notes = notes or {}
        self.codes = {province.symbol: code for code, province in self.provinces.items()}
        self.water = frozenset({IMPASSABLE_WATER} | {each.symbol for each in self.provinces.values() if each.is_sea})

    def unit_anchor(self, location: str) -> Cell:
        code = province_of(location)
        province = self.provinces[code]
        return province.unit if location == code else province.coasts[location.removeprefix(f"{code}/")]

    def province_at(self, column: int, row: int) -> str | None:
        """The province that fills most of a cell, or None if the cell is impassable or off the map."""
        if 0 <= column < self.width and 0 <= row < self.height:
            return self._main_provinces[self.cells[row][column]]
        return None

    @cached_property
    def _main_provinces(self) -> dict[Quarters, str | None]:
        # Land wins a tie, being the smaller target.
        return {
            quarters: self.codes.get(max(quarters, key=lambda each: (quarters.count(each), each not in self.water)))
            for quarters in set().union(*self.cells)
        }
