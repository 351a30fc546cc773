"""What a side wants done, and which unit is to do each thing."""

from collections.abc import Mapping, Sequence
from math import fsum
from typing import NamedTuple

from welfare_diplomacy.policies.tactics.travel import FAR, Roads, falls_missed
from welfare_diplomacy.rules import Season, Unit

_YEARS_LATER = tuple(0.6**years for years in range(FAR))
_MOVES_FARTHER = tuple(0.9**moves for moves in range(FAR))
_SWAPPING_PASSES = 3
MARGIN = 1e-9
"""A smaller gain is rounding, which must not decide anything."""


class Tuning(NamedTuple):
    """How the tactician weighs one thing against another. Worth is counted in centres."""

    years_later: Sequence[float] = _YEARS_LATER
    """The share of a duty's worth that is left when it is done so many years later."""
    moves_farther: Sequence[float] = _MOVES_FARTHER
    """Within a year, nearer is a little better, since the way may be barred."""
    pull_of_the_rest: float = 0.02
    """Duties given to other units still draw a unit a little, so that it ends up where there is more to do."""
    spring_prize: float = 0.15
    """Nothing changes hands in spring, but whoever stands in a centre then is hard to shift by the fall."""
    spring_stake: float = 0.5
    dislodgement: float = 0.25
    """A dislodged unit loses a move or two, and sometimes its life."""
    passes: int = 100
    """The most times that the search goes through every unit's tasks. It stops sooner if a pass gains nothing."""


class Piece(NamedTuple):
    power: str
    unit: Unit


class Duty(NamedTuple):
    """Work for one unit."""

    province: str
    worth: float
    beside: bool = False
    """The work is done from next door, so being in the province is no better."""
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
    tuning: Tuning = Tuning()

    def moves(self, piece: Piece) -> list[int]:
        """To each duty. Giving support takes a move, just as entering does."""
        moves = self.roads[piece.power].moves(piece.unit)
        return [
            max(beside, moves[province]) if province in moves and (powers is None or piece.power in powers) else FAR
            for province, _, beside, powers in self.duties
        ]


class Postings:
    """Gives each piece a duty, and so a worth to each place where it might stand."""

    def __init__(self, aims: Aims, pieces: Sequence[Piece], next_season: Season) -> None:
        self._aims = aims
        before = _discounts(aims.tuning, next_season)
        self._after = _discounts(aims.tuning, Season.FALL if next_season is Season.SPRING else Season.SPRING)
        self._duty = {pieces[row]: duty for row, duty in match([self._worths(p, before) for p in pieces]).items()}

    def worth(self, piece: Piece, moved: Unit) -> float:
        worths = self._worths(Piece(piece.power, moved), self._after)
        pull = self._aims.tuning.pull_of_the_rest * fsum(worths)
        return pull + (worths[self._duty[piece]] if piece in self._duty else 0)

    def _worths(self, piece: Piece, discounts: Sequence[float]) -> list[float]:
        distances = self._aims.moves(piece)
        return [duty.worth * discounts[moves] for duty, moves in zip(self._aims.duties, distances, strict=True)]


def _discounts(tuning: Tuning, next_season: Season) -> list[float]:
    shares = [tuning.years_later[falls_missed(n, next_season)] * tuning.moves_farther[n] for n in range(FAR)]
    return [*shares, 0.0]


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
