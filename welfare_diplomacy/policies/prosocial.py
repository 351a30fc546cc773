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
    board, units = position.board, position.units[power]
    wanted = [centre for centre in share(board, power) if centre not in position.owners]
    goals = {unit: goal for unit, goal in _assign(board, units, wanted) if unit.province != goal}
    closed = _off_limits(position, power) | {unit.province for unit in units if unit not in goals}
    orders = []
    for unit in units:
        steps = []
        if unit in goals:
            distance = moves_to(board, unit.kind, (goals[unit],))
            nearer = [step for step in board.moves[unit] if distance[step] < distance[unit.location]]
            steps = [step for step in nearer if province_of(step) not in closed]
        orders.append(Order(Action.MOVE, unit, None, steps[0]) if steps else Order(Action.HOLD, unit))
        closed.add(province_of(steps[0]) if steps else unit.province)
    return tuple(orders)


def _assign(board: Board, units: tuple[Unit, ...], centres: list[str]) -> list[tuple[Unit, str]]:
    """Pairs units with as many centres as they can reach, so that the last of them arrives soonest."""

    def distance(pair: tuple[Unit, str]) -> float:
        unit, centre = pair
        return moves_to(board, unit.kind, (centre,)).get(unit.location, math.inf)

    if len(units) >= len(centres):
        pairings = [zip(chosen, centres, strict=True) for chosen in permutations(units, len(centres))]
    else:
        pairings = [zip(units, chosen, strict=True) for chosen in permutations(centres, len(units))]
    feasible = [[pair for pair in pairs if distance(pair) < math.inf] for pairs in pairings]
    return min(feasible, key=lambda pairs: (-len(pairs), sorted(map(distance, pairs), reverse=True)))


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
