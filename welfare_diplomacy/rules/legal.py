"""Lists the legal orders: exactly those that `read_order` can return, but for an idle WAIVE."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.options import buildable, winter_options
from welfare_diplomacy.rules.orders import WAIVE, Action, Order
from welfare_diplomacy.rules.phases import PhaseKind, Variant
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.units import Unit

LegalOrders = Mapping[str, tuple[Order, ...]]


def legal_orders(position: Position, power: str, variant: Variant) -> LegalOrders:
    """Province to the orders for it, alphabetically by province; empty if the power has nothing to order.

    In winter a unit lists its disband, and an open home its builds and WAIVE. Each is legal alone;
    `preview_winter` says what they do together.
    """
    match position.phase.kind:
        case PhaseKind.MOVEMENT:
            return _movement_orders(position)[power]
        case PhaseKind.RETREAT:
            orders = _retreat_orders(position, power)
        case PhaseKind.ADJUSTMENT:
            orders = _winter_orders(position, power, variant)
    return MappingProxyType(dict(sorted(orders.items())))


def _retreat_orders(position: Position, power: str) -> LegalOrders:
    return {
        unit.province: (
            *(Order(Action.RETREAT, unit, None, to) for to in retreats),
            Order(Action.DISBAND, unit),
        )
        for owner, unit, retreats in position.dislodged
        if owner == power
    }


def _winter_orders(position: Position, power: str, variant: Variant) -> LegalOrders:
    options = winter_options(position, power, variant)
    orders = {
        home: (*(Order(Action.BUILD, unit) for unit in buildable(position.board, home)), WAIVE)
        for home in options.open_homes
    }
    if options.may_disband:
        orders |= {unit.province: (Order(Action.DISBAND, unit),) for unit in position.units[power]}
    return orders


@lru_cache(maxsize=64)
def _movement_orders(position: Position) -> dict[str, LegalOrders]:
    board, unit_at = position.board, position.unit_at
    by_sea = _orders_by_sea(position)
    table: dict[str, LegalOrders] = {}
    for power, own in position.units.items():
        listed = {}
        for unit in own:
            alone, supports = _orders_by_land(board, unit)
            orders = list(alone)
            for province, other, for_other in supports:
                if province in unit_at and unit_at[province] == other:
                    orders += for_other
            listed[unit.province] = (*orders, *by_sea[unit.province])
        table[power] = MappingProxyType(listed)
    return table


@lru_cache(maxsize=1024)
def _orders_by_land(
    board: Board, unit: Unit
) -> tuple[tuple[Order, ...], tuple[tuple[str, Unit, tuple[Order, ...]], ...]]:
    """What needs no convoy: the unit's hold and moves, and its supports for each unit that might exist."""
    alone = (Order(Action.HOLD, unit), *(Order(Action.MOVE, unit, None, to) for to in board.moves[unit]))
    reach = board.reach[unit]
    supports = []
    for other, other_reach in board.reach.items():
        orders = [Order(Action.SUPPORT, unit, other)] if other.province in reach else []
        orders += [Order(Action.SUPPORT, unit, other, to) for to in sorted(reach & other_reach)]
        if orders and other.province != unit.province:
            supports.append((other.province, other, tuple(orders)))
    return alone, tuple(sorted(supports, key=lambda entry: entry[0]))


def _orders_by_sea(position: Position) -> dict[str, list[Order]]:
    """By province: moves by convoy, convoys, and supports for moves that only a convoy allows."""
    unit_at, reach = position.unit_at, position.board.reach
    move, convoy, support = Action.MOVE, Action.CONVOY, Action.SUPPORT
    orders: dict[str, list[Order]] = {province: [] for province in unit_at}
    landings: dict[str, list[Unit]] = {}
    for origin, routes in position.convoy_routes.items():
        army = unit_at[origin]
        walks = reach[army]
        for to, fleets in routes.items():
            orders[origin].append(Order(move, army, None, to, True))
            for sea in fleets:
                orders[sea].append(Order(convoy, unit_at[sea], army, to))
            if to not in walks:
                landings.setdefault(to, []).append(army)
    for province, unit in unit_at.items():
        for to in sorted(reach[unit].intersection(landings)):
            orders[province] += [Order(support, unit, army, to) for army in landings[to] if army is not unit]
    return orders
