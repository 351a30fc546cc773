"""Whether orders break a pledge."""

from collections.abc import Sequence

from welfare_diplomacy.events import PhaseResolved, Pledge
from welfare_diplomacy.rules import (
    Action,
    Order,
    Phase,
    PhaseKind,
    Position,
    Variant,
    from_canonical,
    preview_winter,
    province_of,
)


def breaks(order: Order, pledge: Pledge) -> bool:
    """Whether this one order goes against the pledge, whatever the power's other orders are."""
    if pledge.order:
        promised = from_canonical(pledge.order)
        assert promised and promised.unit, "it was read as a unit's order"
        return order != promised and order.unit is not None and order.unit.province == promised.unit.province
    # A move, a retreat, and a support or convoy of a move are the orders that have a destination.
    return order.destination is not None and province_of(order.destination) in pledge.keep_out


def _breach(pledge: Pledge, orders: Sequence[Order], units_after_winter: int | None) -> str | None:
    if pledge.units_at_most is not None:
        is_over = units_after_winter is not None and units_after_winter > pledge.units_at_most
        return f"{units_after_winter} unit{'s' * (units_after_winter != 1)}" if is_over else None
    if offending := [str(order) for order in orders if breaks(order, pledge)]:
        return ", ".join(offending)
    return "no such order" if pledge.order and pledge.order not in map(str, orders) else None


def breach_in(resolved: PhaseResolved, pledge: Pledge) -> str | None:
    """What the sender did against the pledge in that phase: its orders, or the number of units that it kept."""
    phase = Phase.parse(resolved.phase)
    if not Phase.parse(pledge.phase).rank <= phase.rank <= Phase.parse(pledge.until).rank:
        return None
    orders = [from_canonical(each.order) for each in resolved.orders if each.power == pledge.sender]
    units = len(resolved.position["units"].get(pledge.sender, ()))
    return _breach(pledge, list(filter(None, orders)), units if phase.kind is PhaseKind.ADJUSTMENT else None)


def would_break(position: Position, variant: Variant, orders: Sequence[Order], pledge: Pledge) -> bool:
    """If these were the sender's final orders in this phase."""
    if position.phase.kind is PhaseKind.ADJUSTMENT:
        winter = preview_winter(position, pledge.sender, orders, variant)
        return bool(_breach(pledge, winter.orders, len(winter.units)))
    ordered = {order.unit for order in orders}
    holds = [Order(Action.HOLD, unit) for unit in position.units[pledge.sender] if unit not in ordered]
    return bool(_breach(pledge, [*orders, *holds], None))
