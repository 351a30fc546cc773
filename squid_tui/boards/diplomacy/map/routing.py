"""Finds a way across the map for one arrow, around the lettering and the arrows already drawn."""

from collections.abc import Collection, Mapping
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from .geography import HEIGHT, WIDTH, Cell, province_at

UP, RIGHT, DOWN, LEFT = range(4)
MOVES = ((0, -1), (1, 0), (0, 1), (-1, 0))

# A cell is twice as tall as it is wide.
STEP_COSTS = (2, 1, 2, 1)
BEND_COST = 3
STRAYING_COST = 2
# Overrating the distance left gives up the very best route for a much shorter search.
HASTE = 2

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


def route(errand: Errand, tolls: Mapping[Cell, int]) -> list[Step]:
    """A cheap route, two cells long or more so that it has a shaft. A toll is the extra cost of a cell."""
    origin, ends, provinces = errand
    columns, rows = zip(*(cell for cell, _ in ends), strict=True)
    left, right, top, bottom = min(columns), max(columns), min(rows), max(rows)
    # An entry is the estimated whole cost, whether there is more to go, the cost so far, and the steps.
    frontier = [(0, True, cost, [(cell, heading)]) for cell, cost in origin.items() for heading in range(4)]
    heapify(frontier)
    visited: set[Step] = set()
    while True:
        _, unfinished, cost, steps = heappop(frontier)
        if not unfinished:
            return steps[1:]
        here, facing = last = steps[-1]
        if last in visited:
            continue
        visited.add(last)
        for heading in (facing, (facing + 1) % 4, (facing - 1) % 4):
            x, y = cell = beside(here, heading)
            if cell in origin or not (0 <= x < WIDTH and 0 <= y < HEIGHT):
                continue
            total = cost + STEP_COSTS[heading] + tolls.get(cell, 0)
            total += BEND_COST * (heading != facing) + STRAYING_COST * (province_at(x, y) not in provinces)
            step = cell, heading
            longer = [*steps, step]
            if step in ends and len(steps) > 1:
                heappush(frontier, (total + ends[step], False, total, longer))
            distance = max(left - x, x - right, 0) + 2 * max(top - y, y - bottom, 0)
            heappush(frontier, (total + HASTE * distance, True, total, longer))
