"""Chains of fleets at sea, along which an army can be convoyed."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.units import province_of

Routes = Mapping[str, frozenset[str]]
"""From one shore: each destination, and the seas on some chain to it that has no fleet to spare."""


def fleets_by_shore(board: Board, fleets: frozenset[str]) -> dict[str, frozenset[str]]:
    """Each shore that these fleets at sea touch, and all the fleets linked to it."""
    # Routes depend only on the linked fleets, and those recur far more often than whole positions do,
    # so they make the better cache key.
    touched: dict[str, frozenset[str]] = {}
    for group in _linked_groups(board, fleets):
        for shore in _shores(board, group):
            touched[shore] = touched[shore] | group if shore in touched else group
    return touched


@lru_cache(maxsize=8192)
def routes_from(board: Board, fleets: frozenset[str], origin: str) -> Routes:
    shores = {sea: _shores(board, frozenset([sea])) for sea in fleets}
    first_links = {sea for sea in fleets if origin in shores[sea]}
    found: dict[str, set[str]] = {}

    def extend(chain: tuple[str, ...], passed: frozenset[str], shortcuts: set[str]) -> None:
        # A fleet would be spare if a later one touched the origin or an earlier link, or if an earlier one
        # touched the destination.
        last = chain[-1]
        for destination in shores[last] - passed:
            found.setdefault(destination, set()).update(chain)
        onward = fleets.intersection(board.fleet_adjacency[last])
        for sea in onward - shortcuts:
            extend((*chain, sea), passed | shores[last], shortcuts | onward)

    for sea in first_links:
        extend((sea,), frozenset([origin]), first_links)
    return MappingProxyType({destination: frozenset(found[destination]) for destination in sorted(found)})


def _linked_groups(board: Board, fleets: frozenset[str]) -> list[frozenset[str]]:
    groups = []
    ungrouped = set(fleets)
    while ungrouped:
        group = [ungrouped.pop()]
        for sea in group:
            linked = ungrouped.intersection(board.fleet_adjacency[sea])
            ungrouped -= linked
            group.extend(linked)
        groups.append(frozenset(group))
    return groups


@lru_cache(maxsize=2048)
def _shores(board: Board, seas: frozenset[str]) -> frozenset[str]:
    return frozenset(province_of(near) for sea in seas for near in board.fleet_adjacency[sea]) - board.seas
