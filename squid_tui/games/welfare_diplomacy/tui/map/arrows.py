"""The middle layer: orders drawn as arrows from a unit's place to its target's."""

from functools import lru_cache
from itertools import pairwise

from .geography import Cell, Geography
from .lettering import Letter, units
from .notation import STROKES, Stroke, arrow_pens
from .routing import DOWN, LEFT, RIGHT, UP, Errand, Step, beside, opposite, route
from .scene import Arrow, Scene, province_of

Pieces = dict[str | None, tuple[Cell, ...]]
"""The cells that the units of each occupied province cover."""

# Passing under lettering or another arrow is dear but allowed, so that every arrow has a route.
COVERED_TOLL = 25
CROSSING_TOLL = 10
# What an arrow pays to start or end by the label and not the unit, and to end outside its target.
BY_LABEL_COST = 6
OUTSIDE_COST = 8
# A head pays its cell's toll this many times more, since losing a head is worse than a gap in a shaft.
HEAD_TOLL_FACTOR = 3

BENDS = ({UP, RIGHT}, {RIGHT, DOWN}, {DOWN, LEFT}, {LEFT, UP})


def arrow_letters(scene: Scene, land: Geography) -> list[Letter]:
    """Every arrow's cells, those that lie on top last."""
    return _arrow_letters(land, scene.arrows, tuple((row.province, row.cells()) for row in units(scene, land)))


@lru_cache(maxsize=8)
def _arrow_letters(
    land: Geography, arrows: tuple[Arrow, ...], piece_items: tuple[tuple[str | None, tuple[Cell, ...]], ...]
) -> list[Letter]:
    pieces = dict(piece_items)
    # The selection mark's cell is always kept clear, so that arrows lie still as the selection moves.
    labels = (province.label_cells() for province in land.provinces.values())
    tolls = {cell: COVERED_TOLL for cells in (*labels, *pieces.values()) for cell in cells}
    shafts: list[Letter] = []
    heads: list[Letter] = []
    for arrow in sorted(arrows, key=lambda each: _precedence(land, each)):
        provinces = province_of(arrow.source), province_of(arrow.target)
        errand = Errand(_marks(land, arrow.source, pieces), _ends(land, arrow.target, pieces, tolls), provinces)
        steps = route(land, errand, tolls)
        stroke = STROKES[arrow.kind]
        shaft_pen, head_pen = arrow_pens(arrow.kind, arrow.power)
        for (cell, entering), (_, leaving) in pairwise(steps):
            shafts.append((cell, _shaft(stroke, entering, leaving), shaft_pen))
            tolls.setdefault(cell, CROSSING_TOLL)
        cell, heading = steps[-1]
        heads.append((cell, stroke.heads[heading], head_pen))
        tolls[cell] = COVERED_TOLL
    return shafts[::-1] + heads


def _precedence(land: Geography, arrow: Arrow) -> tuple[bool, int]:
    """Moves choose their routes before the help they get, and short arrows, with less choice, before long."""
    (x, y), (to_x, to_y) = land.unit_anchor(arrow.source), land.unit_anchor(arrow.target)
    return arrow.kind in ("support", "convoy"), abs(to_x - x) + 2 * abs(to_y - y)


def _marks(land: Geography, location: str, pieces: Pieces) -> dict[Cell, int]:
    """The cells that stand for a location, and what an arrow pays to start or end by each."""
    code, anchor = province_of(location), land.unit_anchor(location)
    label = _label_marks(land, code) if location == code else {}
    if code in pieces and (location == code or pieces[code][0] == anchor):
        return label | dict.fromkeys(pieces[code], 0)
    return label | {beside(anchor, RIGHT): 0}


def _label_marks(land: Geography, code: str) -> dict[Cell, int]:
    # The selection mark's cell is often a border, which would not say which side is meant.
    symbols = land.provinces[code].symbol * 4
    return {(x, y): BY_LABEL_COST for x, y in land.provinces[code].label_cells() if land.cells[y][x] == symbols}


def _ends(land: Geography, location: str, pieces: Pieces, tolls: dict[Cell, int]) -> dict[Step, int]:
    code = province_of(location)
    ends = {}
    for mark, cost in _marks(land, location, pieces).items():
        for heading in range(4):
            cell = beside(mark, opposite(heading))
            outside = land.province_at(*cell) != code
            ends[cell, heading] = cost + OUTSIDE_COST * outside + HEAD_TOLL_FACTOR * tolls.get(cell, 0)
    return ends


def _shaft(stroke: Stroke, entering: int, leaving: int) -> str:
    if entering == leaving:
        return stroke.shafts[entering % 2]
    return stroke.shafts[2 + BENDS.index({opposite(entering), leaving})]
