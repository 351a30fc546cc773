"""Whether a retreat, build or disband is legal."""

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.checks import (
    describe,
    neighbour,
    no_such_coast,
    of_named_kind,
    own_unit,
    which_coast,
)
from welfare_diplomacy.rules.grammar import Draft, Mention
from welfare_diplomacy.rules.options import buildable, winter_options
from welfare_diplomacy.rules.orders import Action, IllegalOrderError, Order
from welfare_diplomacy.rules.phases import Variant
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.units import Unit, UnitKind, province_of


def read_retreat(position: Position, power: str, mention: Mention, draft: Draft) -> Order:
    board = position.board
    for owner, unit, retreats in position.dislodged:
        if (owner, unit.province) == (power, mention.province):
            of_named_kind(board, unit, mention)
            if draft.destination is None:
                return Order(Action.DISBAND, unit)
            if draft.via_convoy:
                raise IllegalOrderError("A unit cannot retreat by convoy.")
            destination = neighbour(board, unit, draft.destination)
            if destination not in retreats:
                raise _closed(position, unit, province_of(destination))
            return Order(Action.RETREAT, unit, None, destination)
    raise IllegalOrderError(f"You have no dislodged unit in {board.name_of(mention.province)}.")


def _closed(position: Position, unit: Unit, province: str) -> IllegalOrderError:
    board = position.board
    occupied = province in position.unit_at
    why = "it is occupied" if occupied else "the attack came from there or a standoff left it empty"
    return IllegalOrderError(f"The {describe(board, unit)} cannot retreat to {board.name_of(province)}, because {why}.")


def read_disband(position: Position, power: str, mention: Mention, variant: Variant) -> Order:
    unit = own_unit(position, power, mention)
    if not winter_options(position, power, variant).may_disband:
        raise IllegalOrderError("In this variant you can only disband when you have more units than centres.")
    return Order(Action.DISBAND, unit)


def read_build(position: Position, power: str, mention: Mention, variant: Variant) -> Order:
    home, name = mention.province, position.board.name_of(mention.province)
    if home not in position.board.homes[power]:
        raise IllegalOrderError(f"You can only build in your own home centres, and {name} is not one.")
    if position.owners.get(home) != power:
        raise IllegalOrderError(f"You cannot build in {name}, because you no longer own it.")
    if home in position.unit_at:
        raise IllegalOrderError(f"You cannot build in {name}, because a unit is already there.")
    if not winter_options(position, power, variant).may_build:
        raise IllegalOrderError("You can only build when you have fewer units than centres.")
    return Order(Action.BUILD, _new_unit(position.board, mention))


def _new_unit(board: Board, mention: Mention) -> Unit:
    kind, home, location = mention
    possible = buildable(board, home)
    if kind is UnitKind.ARMY or (kind is None and len(possible) == 1):
        return Unit.at(UnitKind.ARMY, home)
    if kind is None and location == home:
        raise IllegalOrderError(f"Say whether to build an army or a fleet in {board.name_of(home)}.")
    fleet = Unit.at(UnitKind.FLEET, location)
    if fleet in possible:
        return fleet
    if len(possible) == 1:
        raise IllegalOrderError(f"A fleet cannot be built in {board.name_of(home)}, which is inland.")
    if location == home:
        raise which_coast(board, board.provinces[home].coasts)
    raise no_such_coast(board, location)
