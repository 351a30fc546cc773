"""The state of a game between two phases."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from types import MappingProxyType
from typing import NamedTuple

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.chains import Routes, fleets_by_shore, routes_from
from welfare_diplomacy.rules.phases import FIRST_PHASE, Phase
from welfare_diplomacy.rules.units import Unit, UnitKind

_province = attrgetter("province")


class Dislodged(NamedTuple):
    power: str
    unit: Unit
    retreats: tuple[str, ...]
    """The locations it may retreat to."""


@dataclass(frozen=True)
class Position:
    """Mappings are copied and made read-only, and those by power list every power.

    The constructor trusts its arguments; `position_from_data` checks them.
    """

    board: Board
    phase: Phase
    units: Mapping[str, tuple[Unit, ...]]
    """Each power's units by province code, without the dislodged."""
    owners: Mapping[str, str]
    """Centre to power; a centre that nobody owns is absent."""
    dislodged: tuple[Dislodged, ...] = ()
    welfare_points: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        powers = self.board.powers
        units = {power: tuple(sorted(self.units.get(power, ()), key=_province)) for power in powers}
        points = {power: self.welfare_points.get(power, 0) for power in powers}
        object.__setattr__(self, "units", MappingProxyType(units))
        object.__setattr__(self, "owners", MappingProxyType(dict(self.owners.items())))
        object.__setattr__(self, "dislodged", tuple(sorted(self.dislodged)))
        object.__setattr__(self, "welfare_points", MappingProxyType(points))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.phase, *self.units.values()))

    @cached_property
    def unit_at(self) -> Mapping[str, Unit]:
        """Province to the unit standing in it."""
        return MappingProxyType({unit.province: unit for own in self.units.values() for unit in own})

    @cached_property
    def power_at(self) -> Mapping[str, str]:
        """Province to the power whose unit stands in it."""
        return MappingProxyType({unit.province: power for power, own in self.units.items() for unit in own})

    @cached_property
    def centres(self) -> Mapping[str, tuple[str, ...]]:
        """Power to the centres it owns."""
        owned: dict[str, list[str]] = {power: [] for power in self.board.powers}
        for centre, power in self.owners.items():
            owned[power].append(centre)
        return MappingProxyType({power: tuple(sorted(own)) for power, own in owned.items()})

    @cached_property
    def fleets_in_reach(self) -> Mapping[str, frozenset[str]]:
        """An army's province to the seas with fleets that are linked to it, if there are any."""
        unit_at, army = self.unit_at, UnitKind.ARMY
        shores = fleets_by_shore(self.board, self.board.seas.intersection(unit_at))
        return MappingProxyType({at: shores[at] for at, unit in unit_at.items() if unit.kind is army and at in shores})

    def convoy_routes(self, unit: Unit) -> Routes:
        """Where fleets now at sea could carry a unit, whoever owns them."""
        fleets = self.fleets_in_reach.get(unit.province)
        return routes_from(self.board, fleets, unit.province) if fleets else {}


def opening(board: Board) -> Position:
    owners = {centre: power for power, homes in board.homes.items() for centre in homes}
    return Position(board, FIRST_PHASE, board.opening_units, owners)
