"""Distances on an empty board."""

from collections import deque
from collections.abc import Iterable, Mapping
from functools import lru_cache
from types import MappingProxyType

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.units import UnitKind, province_of


@lru_cache(maxsize=512)
def moves_to(board: Board, kind: UnitKind, provinces: tuple[str, ...]) -> Mapping[str, int]:
    """Moves without convoy from each location to the nearest of the provinces; absent if there is no way."""
    adjacency = board.army_adjacency if kind == UnitKind.ARMY else board.fleet_adjacency
    return _spread([location for location in adjacency if province_of(location) in provinces], adjacency)


@lru_cache(maxsize=64)
def steps_to(board: Board, provinces: tuple[str, ...]) -> Mapping[str, int]:
    """Steps through land or sea from each province to the nearest of the provinces."""
    touching: dict[str, set[str]] = {code: set() for code in board.provinces}
    for unit, near in board.reach.items():
        touching[unit.province] |= near
    return _spread(provinces, {code: sorted(near) for code, near in touching.items()})


def _spread(starts: Iterable[str], adjacency: Mapping[str, Iterable[str]]) -> Mapping[str, int]:
    distance = dict.fromkeys(starts, 0)
    queue = deque(distance)
    while queue:
        here = queue.popleft()
        for there in adjacency[here]:
            if there not in distance:
                distance[there] = distance[here] + 1
                queue.append(there)
    return MappingProxyType(distance)
