"""Holds a power to its pledges. `pledges` are always the power's own, and in force."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from welfare_diplomacy.events import Pledge, Refusal
from welfare_diplomacy.pledges.breaches import breaks
from welfare_diplomacy.rules import Action, Order, PhaseKind, Position, Variant, from_canonical, preview_winter
from welfare_diplomacy.rules.winter import farthest_first


class BoundOrders(NamedTuple):
    orders: list[Order]
    refused: list[Refusal]


def _pledged(pledges: Iterable[Pledge]) -> list[Order]:
    return list(dict.fromkeys(filter(None, (from_canonical(each.order) for each in pledges if each.order))))


def bind(
    position: Position, power: str, variant: Variant, orders: Iterable[Order], pledges: Sequence[Pledge]
) -> BoundOrders:
    """The pledged orders, and then those of the others that break no pledge.

    The pledged come first because in winter the first order decides between building and disbanding.
    """
    if not pledges:
        return BoundOrders(list(orders), [])
    pledged = _pledged(pledges)
    bound = BoundOrders(list(pledged), [])
    for order in orders:
        if order in pledged:
            continue
        if pledge := _first_broken(position, power, variant, [*bound.orders, order], pledges):
            bound.refused.append(Refusal(str(order), f"It would break your pledge to {pledge.terms}."))
        else:
            bound.orders.append(order)
    return bound


def _first_broken(
    position: Position, power: str, variant: Variant, orders: Sequence[Order], pledges: Sequence[Pledge]
) -> Pledge | None:
    """A pledge that the last of these orders would break."""
    last = orders[-1]
    units = len(preview_winter(position, power, orders, variant).units) if last.action is Action.BUILD else 0
    for pledge in pledges:
        if breaks(last, pledge) or (pledge.units_at_most is not None and units > pledge.units_at_most):
            return pledge
    return None


def enforce(
    position: Position, power: str, variant: Variant, orders: Iterable[Order], pledges: Sequence[Pledge]
) -> list[Order]:
    """Final orders that keep every pledge: units over a pledged number disband, the farthest from home first."""
    final = bind(position, power, variant, orders, pledges).orders
    limits = [each.units_at_most for each in pledges if each.units_at_most is not None]
    if not limits or position.phase.kind is not PhaseKind.ADJUSTMENT:
        return final
    winter = preview_winter(position, power, final, variant)
    if (excess := len(winter.units) - min(limits)) <= 0:
        return final
    going = [*winter.removed, *farthest_first(position.board, power, winter.units)[:excess]]
    return [*winter.orders, *(Order(Action.DISBAND, unit) for unit in going)]


def contradiction(position: Position, variant: Variant, new: Pledge, pledges: Sequence[Pledge]) -> str | None:
    """Why the new pledge could not be kept together with the others."""
    together = [*pledges, new]
    orders = _pledged(together)
    for count in range(1, len(orders) + 1):
        if broken := _first_broken(position, new.sender, variant, orders[:count], together):
            other = next(each for each in together if each.order == str(orders[count - 1])) if broken == new else broken
            return f"It contradicts your pledge to {other.terms}."
    if position.phase.kind is PhaseKind.ADJUSTMENT:
        for unused in preview_winter(position, new.sender, orders, variant).unused:
            return f"It contradicts the orders that you have pledged. {unused.reason}"
    return None
