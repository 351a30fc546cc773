"""Matches the orders of a movement phase with each other, before any fighting."""

from collections.abc import Collection, Mapping

from welfare_diplomacy.rules.chains import routes_from
from welfare_diplomacy.rules.orders import Action, Order
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.units import province_of


class Intentions:
    """Every unit is named by the province it starts in. Void supports and convoys are left out."""

    def __init__(self, position: Position, orders: Mapping[str, Order]) -> None:
        self.board = position.board
        self.power_at = position.power_at
        self.moves: dict[str, str] = {}
        """Mover to the province it tries to enter."""
        self.entrants: dict[str, list[str]] = {}
        """Province to the movers that try to enter it."""
        self.supporters: dict[str, list[str]] = {}
        """Unit to those who support what it does."""
        self.aims: dict[str, str] = {}
        """Supporter to the province where its support is given."""
        self.convoys: dict[str, frozenset[str]] = {}
        """Army that goes by convoy to the fleets ordered to carry it, which may be too few."""

        move, support = Action.MOVE, Action.SUPPORT
        for origin, order in orders.items():
            if order.action is move and order.destination:
                self.moves[origin] = destination = province_of(order.destination)
                self.entrants.setdefault(destination, []).append(origin)

        carriers: dict[str, list[str]] = {}
        for helper, order in orders.items():
            if order.target and self.moves.get(order.target.province) == order.destination:
                helped = order.target.province
                if order.action is support:
                    self.supporters.setdefault(helped, []).append(helper)
                    self.aims[helper] = order.destination or helped
                else:
                    carriers.setdefault(helped, []).append(helper)

        for army in self.moves:
            if orders[army].via_convoy or army in carriers:
                fleets = frozenset(carriers.get(army, ()))
                if self._goes_by_convoy(army, orders[army].via_convoy, fleets):
                    self.convoys[army] = fleets

    def _goes_by_convoy(self, army: str, says_via: bool, fleets: frozenset[str]) -> bool:
        if self.moves[army] not in self.board.army_adjacency[army]:
            return True
        intended = says_via or any(self.power_at[fleet] == self.power_at[army] for fleet in fleets)
        return intended and bool(self.chain(army, fleets))

    def chain(self, army: str, fleets: Collection[str]) -> frozenset[str]:
        """Those of the fleets that can help to carry the army; empty if they form no whole chain."""
        if not fleets:
            return frozenset()
        return routes_from(self.board, frozenset(fleets), army).get(self.moves[army], frozenset())

    def cut_by(self, attackers: Collection[str]) -> set[str]:
        """The supporters whose support is cut if these movers arrive."""
        moves, aims, power_at = self.moves, self.aims, self.power_at
        return {
            victim
            for attacker in attackers
            if (victim := moves[attacker]) in aims
            and aims[victim] != attacker
            and power_at[victim] != power_at[attacker]
        }

    def strength(self, unit: str, cut: Collection[str]) -> int:
        if unit not in self.supporters:
            return 1
        return 1 + sum(helper not in cut for helper in self.supporters[unit])

    def strength_against(self, attacker: str, defender: str, cut: Collection[str]) -> int:
        """No power dislodges its own unit, or helps to."""
        power_at, defending = self.power_at, self.power_at[defender]
        if power_at[attacker] == defending:
            return 0
        helpers = self.supporters.get(attacker, ())
        return 1 + sum(helper not in cut and power_at[helper] != defending for helper in helpers)
