"""Chooses a side's retreats."""

from welfare_diplomacy.policies.tactics.duties import Aims, Piece, Postings
from welfare_diplomacy.rules import Action, Order, Position, Season, Unit, province_of


def retreat(position: Position, aims: Aims) -> dict[str, tuple[Order, ...]]:
    """Each unit goes to the best place that no other has taken, and disbands only if there is none."""
    beaten = {Piece(power, unit): places for power, unit, places in position.dislodged if power in aims.roads}
    postings = Postings(aims, list(beaten), position.phase.season)
    orders: dict[str, tuple[Order, ...]] = dict.fromkeys(aims.roads, ())
    taken: set[str] = set()
    for piece in sorted(beaten, key=lambda each: len(beaten[each])):
        power, unit = piece
        worth = {
            place: postings.worth(piece, Unit.at(unit.kind, place))
            + aims.prizes.get((power, province_of(place)), 0) * (position.phase.season is Season.FALL)
            for place in beaten[piece]
            if province_of(place) not in taken | aims.roads[power].closed
        }
        refuge = max(worth, key=worth.__getitem__, default=None)
        if refuge:
            taken.add(province_of(refuge))
        orders[power] += (Order(Action.RETREAT if refuge else Action.DISBAND, unit, None, refuge),)
    return orders
