"""How long a unit needs to get somewhere."""

from collections.abc import Mapping
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from welfare_diplomacy.rules import Board, Season, Unit, UnitKind, province_of

FAR = 30
"""The moves to a place that cannot be reached."""

# A convoy takes one move, but a fleet has to be brought there and can do nothing else meanwhile.
_MOVES_PER_SEA = 2


class Roads(NamedTuple):
    """The board as one power may travel it."""

    board: Board
    closed: frozenset[str] = frozenset()

    def moves(self, unit: Unit, province: str, *, beside: bool = False) -> int:
        """To the province, or `beside` it to any place from which to support there."""
        return _moves(self, province, beside).get(unit, FAR)


def falls_missed(moves: int, next_season: Season) -> int:
    """How many falls go by before the one that finds a unit there."""
    return max(0, moves - (next_season is Season.SPRING)) // 2


@lru_cache(maxsize=4096)
def _moves(roads: Roads, province: str, beside: bool) -> Mapping[Unit, int]:
    board = roads.board
    there = [unit for unit, near in board.reach.items() if unit.province == province or (beside and province in near)]
    queue = [(0, unit.kind, unit.location) for unit in there if unit.province not in roads.closed]
    queue.sort()
    links = _links(board)
    found: dict[Unit, int] = {}
    while queue:
        moves, kind, location = heappop(queue)
        unit = Unit.at(kind, location)
        if unit not in found:
            found[unit] = moves
            if unit.province not in roads.closed:
                for near, cost in links[unit]:
                    heappush(queue, (moves + cost, kind, near))
    return found


@lru_cache(maxsize=16)
def _links(board: Board) -> Mapping[Unit, list[tuple[str, int]]]:
    """`Board.moves` with their cost, and with armies let out to sea as though convoyed."""
    links = {unit: [(location, 1) for location in near] for unit, near in board.moves.items()}
    for sea in sorted(board.seas):
        afloat = links.setdefault(Unit.at(UnitKind.ARMY, sea), [])
        for near in map(province_of, board.fleet_adjacency[sea]):
            afloat.append((near, _MOVES_PER_SEA if near in board.seas else 1))
            if near not in board.seas:
                links[Unit.at(UnitKind.ARMY, near)].append((sea, _MOVES_PER_SEA))
    return links
