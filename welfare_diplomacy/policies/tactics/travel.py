"""How long a unit needs to get somewhere."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from welfare_diplomacy.rules import Board, Season, Unit, UnitKind, province_of

FAR = 30
"""The moves to a place that cannot be reached."""

# By the moves between them. Two moves are a year.
_THREATS = {0: 1.0, 1: 0.6, 2: 0.3}


class Roads(NamedTuple):
    """The board as one power may travel it."""

    board: Board
    closed: frozenset[str] = frozenset()
    """Provinces that it may come up to, but not enter."""

    def moves(self, unit: Unit) -> Mapping[str, int]:
        """To each province that the unit can reach."""
        return _moves(self, unit)


def falls_missed(moves: int, next_season: Season) -> int:
    """How many falls go by before the one that finds a unit there."""
    return max(0, moves - (next_season is Season.SPRING)) // 2


def threat(board: Board, unit: Unit, province: str) -> float:
    """From 1 for a unit in the province, to 0 for one that cannot be there within a year."""
    return threats(board, unit).get(province, 0)


@lru_cache(maxsize=1024)
def threats(board: Board, unit: Unit) -> Mapping[str, float]:
    return {province: _THREATS[moves] for province, moves in Roads(board).moves(unit).items() if moves in _THREATS}


@lru_cache(maxsize=4096)
def _moves(roads: Roads, unit: Unit) -> Mapping[str, int]:
    links, provinces = _links(roads.board, unit.kind)
    found = {unit.province: 0}
    seen, frontier = {unit.location}, {unit.location}
    for moves in range(1, FAR):
        reached = set().union(*map(links.__getitem__, frontier)) - seen
        if not reached:
            break
        seen |= reached
        found = dict.fromkeys(map(provinces.__getitem__, reached), moves) | found
        frontier = {location for location in reached if provinces[location] not in roads.closed}
    return found


@lru_cache(maxsize=16)
def _links(board: Board, kind: UnitKind) -> tuple[Mapping[str, set[str]], Mapping[str, str]]:
    """Each location's neighbours, and its province."""
    links = {unit.location: set(near) for unit, near in board.moves.items() if unit.kind is kind}
    if kind is UnitKind.ARMY:
        # A convoy takes one move, but a fleet must be brought to each sea first, so a sea counts as two steps.
        for sea in board.seas:
            shores = board.reach[Unit.at(UnitKind.FLEET, sea)] - board.seas
            onward = {f"to {near}" for near in board.fleet_adjacency[sea] if near in board.seas}
            links[f"to {sea}"], links[f"on {sea}"] = {f"on {sea}"}, onward | shores
            for shore in shores:
                links[shore].add(f"to {sea}")
    return links, {location: province_of(location) for location in links}
