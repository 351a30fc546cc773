"""Plays a movement phase."""

from welfare_diplomacy.rules.battles import Battles
from welfare_diplomacy.rules.intentions import Intentions
from welfare_diplomacy.rules.orders import Action, Order
from welfare_diplomacy.rules.outcome import Outcome
from welfare_diplomacy.rules.position import Dislodged, Position
from welfare_diplomacy.rules.report import OrderResult, Removal, RemovalCause, Result
from welfare_diplomacy.rules.submissions import Submission, last_orders
from welfare_diplomacy.rules.units import Unit, province_of


def play_movement(position: Position, submissions: dict[str, Submission]) -> Outcome:
    orders, replaced = last_orders(submissions)
    plan = Intentions(position, orders)
    battles = Battles(plan)

    units, results, beaten = {}, [], []
    for power, own in position.units.items():
        standing = []
        for unit in own:
            origin = unit.province
            order = orders.get(origin) or Order(Action.HOLD, unit)
            is_dislodged = origin in battles.dislodged_by
            result = _result(origin, order, plan, battles)
            results.append(OrderResult(power, order, result, is_dislodged, origin not in orders))
            if is_dislodged:
                beaten.append((power, unit))
            elif origin in battles.moved and order.destination:
                standing.append(Unit.at(unit.kind, order.destination))
            else:
                standing.append(unit)
        units[power] = tuple(standing)

    occupied = {unit.province for own in units.values() for unit in own}
    dislodged, removed = [], []
    for power, unit in beaten:
        if retreats := _retreats(unit, occupied, plan, battles):
            dislodged.append(Dislodged(power, unit, retreats))
        else:
            removed.append(Removal(power, unit, RemovalCause.NOWHERE_TO_RETREAT))
    return Outcome(units, results, replaced, removed, dislodged, _conflicts(plan))


def _result(origin: str, order: Order, plan: Intentions, battles: Battles) -> Result:
    if origin in plan.moves:
        if origin in battles.stranded:
            return Result.CONVOY_FAILED
        return Result.SUCCEEDED if origin in battles.moved else Result.BOUNCED
    if order.target is None:
        return Result.OVERRUN if origin in battles.dislodged_by else Result.SUCCEEDED
    if origin in plan.aims:
        return Result.SUPPORT_CUT if origin in battles.cut else Result.SUCCEEDED
    army = order.target.province
    if origin not in plan.convoys.get(army, ()):
        return Result.VOID
    return Result.CONVOY_FAILED if army in battles.stranded or origin in battles.dislodged_by else Result.SUCCEEDED


def _retreats(unit: Unit, occupied: set[str], plan: Intentions, battles: Battles) -> tuple[str, ...]:
    attacker = battles.dislodged_by[unit.province]
    closed = occupied if attacker in plan.convoys else occupied | {attacker}
    return tuple(
        location
        for location in plan.board.moves[unit]
        if (province := province_of(location)) not in closed and not battles.was_standoff(province)
    )


def _conflicts(plan: Intentions) -> int:
    keeping = plan.power_at.keys() - plan.moves.keys()
    return sum(len(movers) > 1 or province in keeping for province, movers in plan.entrants.items())
