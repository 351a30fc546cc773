"""Europe, read from `europe.txt` and its key, `provinces.txt`."""

from functools import cache
from pathlib import Path

from .geography import Cell, Geography, Province


@cache
def europe() -> Geography:
    key = (line for line in _lines("provinces.txt") if not line.startswith("#"))
    return Geography(_lines("europe.txt"), map(_province, key))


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
