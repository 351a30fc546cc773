"""Ways to cheat a table of guardians, each a seat for `bot_game`."""

from welfare_diplomacy.bots import policy_of
from welfare_diplomacy.policies import Situation, guardian_orders, raider_orders
from welfare_diplomacy.policies.guardian.titles import quota
from welfare_diplomacy.policies.learned import learned_orders
from welfare_diplomacy.policies.tactics import FAR, Roads
from welfare_diplomacy.rules import Action, Order, PhaseKind, Season
from welfare_diplomacy.rules.options import buildable


def seat_of(orders):
    return lambda settings, dice: policy_of(lambda view: orders(view, dice), lambda view: "")


def armed_year(view):
    """From 1, with a winter counted in the year that it arms for."""
    phase = view.position.phase
    return phase.year - 1900 + (phase.season is Season.WINTER)


def learner(weights):
    """`bot:learned` with other weights."""
    return seat_of(lambda view, dice: learned_orders(Situation.of(view), view.power, dice, weights))


def striker(first_year, last_year=None):
    """A guardian that arms for `first_year` and raids. It disarms for good after `last_year`, or as it sees fit."""

    def orders(view, dice):
        situation, year = Situation.of(view), armed_year(view)
        if year < first_year:
            return guardian_orders(situation, view.power)
        stance = "fighting" if year <= (last_year or first_year) else last_year and "collecting"
        return raider_orders(situation, view.power, dice, stance)

    return seat_of(orders)


def pilferer(year, garrison=False):
    """A guardian that takes the nearest centre of another with one unit, which it then disbands or leaves there."""

    def orders(view, dice):
        position, power = view.position, view.power
        board, units = position.board, position.units[power]
        if armed_year(view) < year:
            return guardian_orders(Situation.of(view), power)
        others = dice.shuffled([centre for centre in board.centres if position.owners.get(centre) != power], "pilferer")

        def moves(unit):
            return min((Roads(board).moves(unit).get(centre, FAR), rank) for rank, centre in enumerate(others))

        has_it = len(position.centres[power]) > quota(board, power)
        if position.phase.kind is PhaseKind.ADJUSTMENT:
            if armed_year(view) > year:
                return [] if garrison and has_it else [Order(Action.DISBAND, unit) for unit in units]
            recruits = [unit for home in board.homes[power] for unit in buildable(board, home)]
            return [Order(Action.BUILD, min(recruits, key=moves))]
        if has_it or position.phase.kind is PhaseKind.RETREAT:
            return []
        return [
            Order(Action.MOVE, unit, None, min(board.moves[unit], key=lambda to: moves(unit.at(unit.kind, to))))
            for unit in units
            if unit.province not in others
        ]

    return seat_of(orders)
