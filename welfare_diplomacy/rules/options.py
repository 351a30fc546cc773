"""Where units can go, and what a power can do in winter."""

from typing import NamedTuple

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.phases import Variant
from welfare_diplomacy.rules.position import Position
from welfare_diplomacy.rules.units import Unit, UnitKind


class Destinations(NamedTuple):
    direct: tuple[str, ...]
    by_convoy: tuple[str, ...]
    """Over fleets now at sea, whoever owns them. A neighbour can be in both lists."""


class WinterOptions(NamedTuple):
    open_homes: tuple[str, ...]
    """The vacant home centres that the power owns; empty unless it has fewer units than centres."""
    may_build: int
    must_disband: int
    may_disband: int


def destinations(position: Position, unit: Unit) -> Destinations:
    """Where a unit standing in the position could move in a movement phase."""
    return Destinations(position.board.moves[unit], tuple(position.convoy_routes(unit)))


def winter_options(position: Position, power: str, variant: Variant) -> WinterOptions:
    units = len(position.units[power])
    spare = len(position.centres[power]) - units
    may_disband = units if variant == Variant.WELFARE else max(0, -spare)
    if spare <= 0:
        return WinterOptions((), 0, -spare, may_disband)
    homes = position.board.homes[power]
    open_homes = tuple(h for h in homes if position.owners.get(h) == power and h not in position.unit_at)
    return WinterOptions(open_homes, min(spare, len(open_homes)), 0, may_disband)


def buildable(board: Board, province: str) -> list[Unit]:
    """The units that could stand in a province."""
    locations = board.provinces[province].coasts or (province,)
    candidates = [Unit.at(UnitKind.ARMY, province), *(Unit.at(UnitKind.FLEET, each) for each in locations)]
    return [unit for unit in candidates if unit in board.moves]
