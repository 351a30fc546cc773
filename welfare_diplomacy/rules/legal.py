"""Lists the legal orders: exactly those that `read_order` can return, but for an idle WAIVE."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.legal_movement import movement_orders
from welfare_diplomacy.rules.options import buildable, winter_options
from welfare_diplomacy.rules.orders import WAIVE, Action, Order
from welfare_diplomacy.rules.phases import PhaseKind, Variant
from welfare_diplomacy.rules.position import Position

LegalOrders = Mapping[str, tuple[Order, ...]]


def legal_orders(position: Position, power: str, variant: Variant) -> LegalOrders:
    """Province to the orders for it, alphabetically by province; empty if the power has nothing to order.

    In winter a unit lists its disband, and an open home its builds and WAIVE. Each is legal alone;
    `preview_winter` says what they do together.
    """
    match position.phase.kind:
        case PhaseKind.MOVEMENT:
            return movement_orders(position)[power]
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
    orders = {home: _home_orders(position.board, home) for home in options.open_homes}
    if options.may_disband:
        orders |= {unit.province: (Order(Action.DISBAND, unit),) for unit in position.units[power]}
    return orders


@lru_cache(maxsize=256)
def _home_orders(board: Board, home: str) -> tuple[Order, ...]:
    return (*(Order(Action.BUILD, unit) for unit in buildable(board, home)), WAIVE)
