"""A board as a value, and the way to build one from its borders."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from welfare_diplomacy.rules.units import Unit, UnitKind, province_of

Adjacency = Mapping[str, tuple[str, ...]]


class Terrain(StrEnum):
    INLAND = "inland"
    COASTAL = "coastal"
    SEA = "sea"


class Province(NamedTuple):
    name: str
    terrain: Terrain
    is_centre: bool
    home: str | None
    """The power that may build here."""
    coasts: tuple[str, ...]
    """Its locations if the coast is split, such as `SPA/NC` and `SPA/SC`."""
    aliases: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Board:
    """Made by `build_board`. Powers, provinces and neighbours are in alphabetical order."""

    name: str
    powers: tuple[str, ...]
    provinces: Mapping[str, Province]
    army_adjacency: Adjacency
    fleet_adjacency: Adjacency
    opening_units: Mapping[str, tuple[Unit, ...]]
    nationalities: Mapping[str, str]
    """Power to adjective, since orders may speak of the German army."""

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<Board {self.name}>"

    @cached_property
    def centres(self) -> tuple[str, ...]:
        return tuple(code for code, province in self.provinces.items() if province.is_centre)

    @cached_property
    def homes(self) -> Mapping[str, tuple[str, ...]]:
        return MappingProxyType(
            {power: tuple(c for c in self.centres if self.provinces[c].home == power) for power in self.powers}
        )

    @cached_property
    def seas(self) -> frozenset[str]:
        return frozenset(code for code, province in self.provinces.items() if province.terrain is Terrain.SEA)

    @cached_property
    def moves(self) -> Mapping[Unit, tuple[str, ...]]:
        """Every unit that could stand on the board, and the locations next to it."""
        maps = {UnitKind.ARMY: self.army_adjacency, UnitKind.FLEET: self.fleet_adjacency}
        return MappingProxyType(
            {Unit.at(kind, here): near for kind, adjacency in maps.items() for here, near in adjacency.items()}
        )

    @cached_property
    def reach(self) -> Mapping[Unit, frozenset[str]]:
        """As `moves`, but provinces, whatever the coast."""
        return MappingProxyType({unit: frozenset(map(province_of, near)) for unit, near in self.moves.items()})

    def name_of(self, location: str) -> str:
        return self.provinces[province_of(location)].name


def build_board(
    name: str,
    *,
    names: Mapping[str, Sequence[str]],
    opening_units: Mapping[str, Iterable[str]],
    neutral_centres: Iterable[str],
    army_borders: Iterable[tuple[str, str]],
    fleet_borders: Iterable[tuple[str, str]] = (),
    nationalities: Mapping[str, str] | None = None,
) -> Board:
    """`names` gives each province's full name, then its aliases. A border needs listing only once.

    A power's homes are where its opening units stand. Terrain and coasts follow from the borders.
    """
    armies, fleets = _both_ways(army_borders), _both_ways(fleet_borders)
    units = {power: tuple(map(Unit.parse, opening_units[power])) for power in sorted(opening_units)}
    homes = {unit.province: power for power, own in units.items() for unit in own}
    centres = {*homes, *neutral_centres}
    wet = set(map(province_of, fleets))
    if odd := (set(armies) | wet) ^ set(names) | centres - set(names):
        raise ValueError(f"Every province needs a name and a border, unlike {', '.join(sorted(odd))}.")

    provinces = {}
    for code in sorted(names):
        full_name, *aliases = names[code]
        terrain = Terrain.INLAND if code not in wet else Terrain.COASTAL if code in armies else Terrain.SEA
        coasts = tuple(location for location in fleets if location.startswith(f"{code}/"))
        provinces[code] = Province(full_name, terrain, code in centres, homes.get(code), coasts, tuple(aliases))
    return Board(
        name,
        tuple(units),
        MappingProxyType(provinces),
        armies,
        fleets,
        MappingProxyType(units),
        MappingProxyType(dict(nationalities or {})),
    )


def _both_ways(borders: Iterable[tuple[str, str]]) -> Adjacency:
    near: dict[str, set[str]] = {}
    for one, other in borders:
        near.setdefault(one, set()).add(other)
        near.setdefault(other, set()).add(one)
    return MappingProxyType({location: tuple(sorted(near[location])) for location in sorted(near)})
