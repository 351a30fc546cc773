"""Finds a way across the map for one arrow, around the lettering and the arrows already drawn."""

from collections.abc import Collection, Mapping
from heapq import heapify, heappop, heappush
from math import inf
from typing import NamedTuple

from .geography import Cell, Geography

UP, RIGHT, DOWN, LEFT = range(4)
MOVES = ((0, -1), (1, 0), (0, 1), (-1, 0))

# A cell is twice as tall as it is wide.
STEP_COSTS = (2, 1, 2, 1)
BEND_COST = 3
STRAYING_COST = 2
# These give up the very best route for a much shorter search: the distance left is overrated, the more
# so from afar, and once a route ends on a free cell only so many more steps are tried.
HASTE = 2.5
AFAR = 20
PATIENCE = 50

Step = tuple[Cell, int]
"""A cell, and the direction in which the arrow enters it."""


class Errand(NamedTuple):
    origin: Mapping[Cell, int]
    """The cells next to which the arrow may start, and what each costs."""
    ends: Mapping[Step, int]
    """The ways in which it may end, and what each costs."""
    provinces: Collection[str]
    """Where it may run without straying."""


def beside(cell: Cell, heading: int) -> Cell:
    return cell[0] + MOVES[heading][0], cell[1] + MOVES[heading][1]


def opposite(heading: int) -> int:
    return (heading + 2) % 4


def route(land: Geography, errand: Errand, tolls: Mapping[Cell, int]) -> tuple[Step, ...]:
    """A cheap route, two cells long or more so that it has a shaft. A toll is the extra cost of a cell."""
    origin, ends, provinces = errand
    columns, rows = zip(*(cell for cell, _ in ends), strict=True)
    left, right, top, bottom = min(columns), max(columns), min(rows), max(rows)
    # An entry is the estimated whole cost, the cost so far, the last step, and the steps before it.
    frontier: list[tuple[float, int, Step, tuple[Step, ...]]] = [
        (0, cost, (cell, heading), ()) for cell, cost in origin.items() for heading in range(4)
    ]
    heapify(frontier)
    visited: set[Step] = set()
    best: tuple[Step, ...] = ()
    best_cost, patience = inf, PATIENCE
    while patience:
        estimate, cost, last, before = heappop(frontier)
        if estimate >= best_cost:
            break
        if last in visited:
            continue
        visited.add(last)
        if best and best[-1][0] not in tolls:
            patience -= 1
        steps = (*before, last)
        here, facing = last
        for heading in (facing, (facing + 1) % 4, (facing - 1) % 4):
            x, y = cell = beside(here, heading)
            if cell in origin or not (0 <= x < land.width and 0 <= y < land.height):
                continue
            step = cell, heading
            total = cost + STEP_COSTS[heading] + tolls.get(cell, 0)
            total += BEND_COST * (heading != facing) + STRAYING_COST * (land.province_at(x, y) not in provinces)
            if before and step in ends and total + ends[step] < best_cost:
                best, best_cost = (*steps, step), total + ends[step]
            distance = max(left - x, x - right, 0) + 2 * max(top - y, y - bottom, 0)
            remaining = HASTE * (distance + max(distance - AFAR, 0))
            heappush(frontier, (total + remaining, total, step, steps))
    return best[1:]
