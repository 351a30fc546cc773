"""The `prosocial` policy: take a fair share of the neutral centres, rob nobody, and disarm."""

import math
from functools import lru_cache
from itertools import permutations

from welfare_diplomacy.rules import (
    Action,
    Board,
    Order,
    PhaseKind,
    Position,
    Unit,
    Variant,
    moves_to,
    preview_winter,
    province_of,
    standard_board,
    steps_to,
)

_PAPER_SHARES = {
    "AUSTRIA": ("RUM", "SER"),
    "ENGLAND": ("BEL", "NWY"),
    "FRANCE": ("POR", "SPA"),
    "GERMANY": ("DEN", "HOL"),
    "ITALY": ("TUN",),
    "RUSSIA": ("SWE",),
    "TURKEY": ("BUL", "GRE"),
}


@lru_cache(maxsize=128)
def share(board: Board, power: str) -> tuple[str, ...]:
    """The neutral centres due to a power: the paper's, or on another board those nearest to it alone."""
    if board == standard_board():
        return _PAPER_SHARES[power]

    def distance(claimant: str, centre: str) -> float:
        return steps_to(board, board.homes[claimant]).get(centre, math.inf)

    return tuple(
        centre
        for centre in board.centres
        if board.provinces[centre].home is None
        and all(distance(power, centre) < distance(other, centre) for other in board.powers if other != power)
    )


def prosocial_orders(position: Position, power: str, variant: Variant) -> tuple[Order, ...]:
    """Under `welfare` it disbands everything each winter; otherwise it keeps what it may and never builds."""
    match position.phase.kind:
        case PhaseKind.MOVEMENT:
            return _march(position, power)
        case PhaseKind.RETREAT:
            return _retreat(position, power)
        case PhaseKind.ADJUSTMENT:
            going = position.units[power]
            if variant != Variant.WELFARE:
                going = preview_winter(position, power, (), variant).removed
            return tuple(Order(Action.DISBAND, unit) for unit in going)


def _march(position: Position, power: str) -> tuple[Order, ...]:
    """Of all ways to send units to the centres still due, the one whose last unit arrives soonest."""
    board, units = position.board, position.units[power]
    wanted = [centre for centre in share(board, power) if centre not in position.owners]
    if len(units) >= len(wanted):
        plans = [dict(zip(chosen, wanted, strict=True)) for chosen in permutations(units, len(wanted))]
    else:
        plans = [dict(zip(units, chosen, strict=True)) for chosen in permutations(wanted, len(units))]
    off_limits = _off_limits(position, power)

    def moves_left(goals: dict[Unit, str]) -> list[float]:
        steps = _first_steps(board, units, goals, off_limits)
        left = (_distance(board, unit, steps.get(unit, unit.location), goal) for unit, goal in goals.items())
        return sorted(left, reverse=True)

    steps = _first_steps(board, units, min(plans, key=moves_left), off_limits)
    return tuple(
        Order(Action.MOVE, unit, None, steps[unit]) if unit in steps else Order(Action.HOLD, unit) for unit in units
    )


def _first_steps(
    board: Board, units: tuple[Unit, ...], goals: dict[Unit, str], off_limits: set[str]
) -> dict[Unit, str]:
    """A step nearer for each unit that has one, such that the power's units don't bounce each other."""
    travelling = {unit: goal for unit, goal in goals.items() if unit.province != goal}
    closed = off_limits | {unit.province for unit in units if unit not in travelling}
    steps = {}
    for unit, goal in travelling.items():
        now = _distance(board, unit, unit.location, goal)
        for step in board.moves[unit]:
            if province_of(step) not in closed and _distance(board, unit, step, goal) < now:
                steps[unit] = step
                break
        closed.add(province_of(steps.get(unit, unit.location)))
    return steps


def _distance(board: Board, unit: Unit, location: str, centre: str) -> float:
    return moves_to(board, unit.kind, (centre,)).get(location, math.inf)


def _retreat(position: Position, power: str) -> tuple[Order, ...]:
    board = position.board
    closed = _off_limits(position, power)
    distance = steps_to(board, board.homes[power] + share(board, power))
    orders = []
    for owner, unit, retreats in position.dislodged:
        if owner != power:
            continue
        if free := [location for location in retreats if province_of(location) not in closed]:
            refuge = min(free, key=lambda location: distance.get(province_of(location), math.inf))
            closed.add(province_of(refuge))
            orders.append(Order(Action.RETREAT, unit, None, refuge))
        else:
            orders.append(Order(Action.DISBAND, unit))
    return tuple(orders)


def _off_limits(position: Position, power: str) -> set[str]:
    """Centres that another power owns, and unowned ones outside this power's share."""
    due = share(position.board, power)
    return {
        centre
        for centre in position.board.centres
        if position.owners.get(centre, power if centre in due else None) != power
    }
