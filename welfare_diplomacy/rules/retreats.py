"""Plays a retreat phase."""

from collections import Counter

from welfare_diplomacy.rules.orders import Action, Order
from welfare_diplomacy.rules.outcome import Outcome
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.report import OrderResult, Removal, RemovalCause, Result
from welfare_diplomacy.rules.submissions import Submission, last_orders
from welfare_diplomacy.rules.units import Unit, province_of


def play_retreats(position: Position, submissions: dict[str, Submission]) -> Outcome:
    orders, replaced = last_orders(submissions)
    arrivals = Counter(province_of(order.destination) for order in orders.values() if order.destination)

    units = dict(position.units)
    results, removed = [], []
    for power, unit, _ in sorted(position.dislodged, key=lambda each: (each.power, each.unit.province)):
        order = orders.get(unit.province)
        if order is None:
            results.append(OrderResult(power, Order(Action.DISBAND, unit), Result.SUCCEEDED, implicit=True))
            removed.append(Removal(power, unit, RemovalCause.NO_RETREAT_ORDERED))
        elif order.destination and arrivals[province_of(order.destination)] > 1:
            results.append(OrderResult(power, order, Result.BOUNCED))
            removed.append(Removal(power, unit, RemovalCause.RETREAT_BOUNCED))
        else:
            results.append(OrderResult(power, order, Result.SUCCEEDED))
            if order.destination:
                units[power] += (Unit.at(unit.kind, order.destination),)
    return Outcome(units, results, replaced, removed)
