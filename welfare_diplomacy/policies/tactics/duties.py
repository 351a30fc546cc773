"""What a side wants done, and which unit is to do each thing."""

from collections.abc import Mapping, Sequence
from math import fsum
from typing import NamedTuple

from welfare_diplomacy.policies.tactics.travel import FAR, Roads, falls_missed
from welfare_diplomacy.rules import Season, Unit

# Worth is counted in centres. A duty done a year later is worth this share,
_A_YEAR_LATER = 0.6
# and within a year, nearer is a little better, since the way may be barred.
_A_MOVE_FARTHER = 0.9
# Duties given to other units still draw a unit a little, so that it ends up where there is more to do.
_PULL_OF_THE_REST = 0.02
_SWAPPING_PASSES = 3
MARGIN = 1e-9
"""A smaller gain is rounding, which must not decide anything."""


class Piece(NamedTuple):
    power: str
    unit: Unit


class Duty(NamedTuple):
    """Work for one unit."""

    province: str
    worth: float
    beside: bool = False
    """Standing next to the province will do."""
    powers: tuple[str, ...] | None = None
    """Who may do it, if not the whole side."""


class Aims(NamedTuple):
    """All that a side of one or more powers wants."""

    roads: Mapping[str, Roads]
    """For each power of the side."""
    duties: Sequence[Duty]
    prizes: Mapping[tuple[str, str], float]
    """What it is worth that a power ends the fall in a province."""
    stakes: Mapping[str, float]
    """What it costs that anyone else ends the fall in a province."""

    def moves(self, piece: Piece, duty: Duty) -> int:
        if duty.powers is not None and piece.power not in duty.powers:
            return FAR
        return self.roads[piece.power].moves(piece.unit, duty.province, beside=duty.beside)


class Postings:
    """Gives each piece a duty, and so a worth to each place where it might stand."""

    def __init__(self, aims: Aims, pieces: Sequence[Piece], next_season: Season) -> None:
        self._aims = aims
        self._now = _discounts(next_season)
        # After a fall, standing on the spot has already paid its prize; `_now` is for before the move.
        self._after = _discounts(Season.FALL if next_season is Season.SPRING else Season.SPRING)
        self._is_fall = next_season is Season.FALL
        table = [[duty.worth * self._now[aims.moves(piece, duty)] for duty in aims.duties] for piece in pieces]
        self._duty = {pieces[row]: aims.duties[column] for row, column in match(table).items()}

    def worth(self, piece: Piece, moved: Unit) -> float:
        aims, there = self._aims, Piece(piece.power, moved)
        rest = fsum(duty.worth * self._after[aims.moves(there, duty)] for duty in aims.duties)
        duty = self._duty.get(piece)
        return _PULL_OF_THE_REST * rest + (duty.worth * self._after[aims.moves(there, duty)] if duty else 0)


def _discounts(next_season: Season) -> list[float]:
    shares = [_A_YEAR_LATER ** falls_missed(moves, next_season) * _A_MOVE_FARTHER**moves for moves in range(FAR)]
    return [*shares, *[0.0] * FAR]


def match(table: Sequence[Sequence[float]]) -> dict[int, int]:
    """Row to column, each used once at most, for a high total of positive cells: best first, then swaps."""
    ranked = [sorted((c for c, cell in enumerate(row) if cell > 0), key=lambda c: -row[c]) for row in table]
    chosen: dict[int, int] = {}
    holder: dict[int, int] = {}
    for row, column in sorted(((r, c) for r, cs in enumerate(ranked) for c in cs), key=lambda rc: -table[rc[0]][rc[1]]):
        if row not in chosen and column not in holder:
            chosen[row], holder[column] = column, row

    def cell(row: int | None, column: int | None) -> float:
        return 0 if row is None or column is None else table[row][column]

    for _ in range(_SWAPPING_PASSES):
        for row, columns in enumerate(ranked):
            for column in columns:
                old, rival = chosen.get(row), holder.get(column)
                if column == old:
                    break
                fallback = None
                if rival is not None:
                    fallback = next((c for c in ranked[rival] if c == old or c not in holder), None)
                if cell(row, column) + cell(rival, fallback) > cell(row, old) + cell(rival, column) + MARGIN:
                    chosen = {r: c for r, c in chosen.items() if r != rival} | {row: column}
                    if rival is not None and fallback is not None:
                        chosen[rival] = fallback
                    holder = {c: r for r, c in chosen.items()}
                    break
    return chosen
