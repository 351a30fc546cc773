"""Checks that several kinds of order share. Each raises IllegalOrderError with its reason."""

from collections.abc import Sequence

from welfare_diplomacy.rules.board import Board, Terrain
from welfare_diplomacy.rules.grammar import Mention
from welfare_diplomacy.rules.orders import IllegalOrderError
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.units import Unit, UnitKind, province_of
from welfare_diplomacy.rules.words import COAST_NAMES


def describe(board: Board, unit: Unit) -> str:
    """For the middle of a sentence, after "the"."""
    if unit.coast:
        return f"fleet on the {COAST_NAMES[unit.coast]} coast of {board.name_of(unit.province)}"
    return f"{unit.kind.noun} in {board.name_of(unit.province)}"


def named_unit(position: Position, mention: Mention) -> Unit:
    unit = position.unit_at.get(mention.province)
    if unit is None:
        raise IllegalOrderError(f"There is no unit in {position.board.name_of(mention.province)}.")
    return of_named_kind(position.board, unit, mention)


def own_unit(position: Position, power: str, mention: Mention) -> Unit:
    owner = position.power_at.get(mention.province, power)
    if owner != power:
        place = position.board.name_of(mention.province)
        raise IllegalOrderError(f"The unit in {place} belongs to {owner.title()}, not to you.")
    return named_unit(position, mention)


def of_named_kind(board: Board, unit: Unit, mention: Mention) -> Unit:
    if mention.kind and mention.kind is not unit.kind:
        truth = "an army, not a fleet" if unit.kind is UnitKind.ARMY else "a fleet, not an army"
        raise IllegalOrderError(f"The unit in {board.name_of(unit.province)} is {truth}.")
    return unit


def neighbour(board: Board, unit: Unit, destination: str) -> str:
    """The location that the unit enters by one step toward the destination as written."""
    if destination in board.moves[unit]:
        return destination
    province = province_of(destination)
    entries = [location for location in board.moves[unit] if province_of(location) == province]
    if not entries:
        raise IllegalOrderError(f"The {describe(board, unit)} {why_out_of_reach(board, unit, province)}.")
    if unit.kind is UnitKind.ARMY or (destination == province and len(entries) == 1):
        return entries[0]
    if destination == province:
        raise which_coast(board, entries)
    if destination not in board.fleet_adjacency:
        raise no_such_coast(board, destination)
    raise IllegalOrderError(f"The {describe(board, unit)} cannot reach that coast, only {entries[0]}.")


def why_out_of_reach(board: Board, unit: Unit, province: str) -> str:
    """The rest of a sentence about a unit that cannot step into a province."""
    name, terrain = board.name_of(province), board.provinces[province].terrain
    if province == unit.province:
        return "cannot move to where it already is"
    if unit.kind is UnitKind.ARMY:
        if terrain is Terrain.SEA:
            return f"cannot enter {name}, because an army cannot go to sea"
    elif terrain is Terrain.INLAND:
        return f"cannot enter {name}, because a fleet cannot go inland"
    elif unit.coast or province in board.army_adjacency.get(unit.province, ()):
        return f"cannot reach {name}, because a fleet moves only to the next place along its own coast"
    return f"is not next to {name}"


def which_coast(board: Board, coasts: Sequence[str]) -> IllegalOrderError:
    return IllegalOrderError(f"Say which coast of {board.name_of(coasts[0])} you mean: {' or '.join(coasts)}.")


def no_such_coast(board: Board, location: str) -> IllegalOrderError:
    side = COAST_NAMES[location.partition("/")[2]]
    return IllegalOrderError(f"{board.name_of(location)} has no separate {side} coast.")
