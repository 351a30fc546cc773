"""Lists the legal orders of a movement phase.

A position has hundreds, so none is made afresh. The orders about a unit's moves are worked out once, for
every helper that might stand on the board, and a position selects the helpers that do.
"""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.chains import routes_from
from welfare_diplomacy.rules.orders import Action, Order
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.units import Unit, UnitKind


class _Repertoire(NamedTuple):
    own: tuple[Order, ...]
    """The unit's hold and moves."""
    help: dict[Unit, tuple[Order, ...]]
    """The supports and convoys that each other unit could give it."""
    helpers: frozenset[Unit]


@lru_cache(maxsize=16)
def movement_orders(position: Position) -> Mapping[str, Mapping[str, tuple[Order, ...]]]:
    """By power and province: the hold, the moves, then supports and convoys by the unit that they help."""
    board, fleets = position.board, position.fleets_in_reach
    repertoires = {at: _repertoire(board, unit, fleets.get(at)) for at, unit in position.unit_at.items()}
    listed = {at: repertoire.own for at, repertoire in repertoires.items()}
    present = frozenset(position.unit_at.values())
    for _, help_from, helpers in repertoires.values():
        # Each helper adds to its own list, so the sequence of this set doesn't show.
        for helper in helpers & present:
            listed[helper.province] += help_from[helper]
    return {
        power: MappingProxyType({unit.province: listed[unit.province] for unit in own})
        for power, own in position.units.items()
    }


@lru_cache(maxsize=2048)
def _repertoire(board: Board, unit: Unit, fleets: frozenset[str] | None) -> _Repertoire:
    routes = routes_from(board, fleets, unit.province) if fleets else {}
    own = (
        Order(Action.HOLD, unit),
        *(Order(Action.MOVE, unit, None, to) for to in board.moves[unit]),
        *(Order(Action.MOVE, unit, None, to, via_convoy=True) for to in routes),
    )
    given: dict[Unit, tuple[Order, ...]] = {}
    for to in (None, *sorted(board.reach[unit].union(routes))):
        for helper, order in _supports(board, unit, to):
            given[helper] = (*given.get(helper, ()), order)
    for to, seas in routes.items():
        for sea in seas:
            fleet = Unit.at(UnitKind.FLEET, sea)
            given[fleet] = (*given.get(fleet, ()), Order(Action.CONVOY, fleet, unit, to))
    return _Repertoire(own, given, frozenset(given))


@lru_cache(maxsize=4096)
def _supports(board: Board, unit: Unit, to: str | None) -> list[tuple[Unit, Order]]:
    scene = to or unit.province
    return [
        (helper, Order(Action.SUPPORT, helper, unit, to))
        for helper, reach in board.reach.items()
        if scene in reach and helper.province != unit.province
    ]
