"""What the map shows of a position. templates/map.html draws it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import dist
from typing import NamedTuple

from squid_tui.games.welfare_diplomacy.web.geometry import Geometry, Point, geometry_of
from welfare_diplomacy.events import PhaseResolved
from welfare_diplomacy.rules import Action, Position, Unit, Variant, from_canonical

# An arrow stops this far from a unit's middle.
_CLEARANCE = 17


class Piece(NamedTuple):
    power: str
    unit: Unit
    at: Point
    is_dislodged: bool


class Arrow(NamedTuple):
    path: str
    has_failed: bool


@dataclass(frozen=True)
class Scene:
    position: Position
    variant: Variant
    # The phases that led to it, the latest last.
    recent: Sequence[PhaseResolved] = ()

    @property
    def geometry(self) -> Geometry:
        return geometry_of(self.position.board)

    @property
    def prefix(self) -> str:
        """For the ids of shapes, since a replay can hold two boards."""
        return f"{self.position.board.name}-" if self.geometry.roads else ""

    @property
    def pieces(self) -> Iterator[Piece]:
        places = self.geometry.places
        for power, units in self.position.units.items():
            yield from (Piece(power, unit, places[unit.location], False) for unit in units)
        for power, unit, _ in self.position.dislodged:
            x, y = places[unit.location]
            yield Piece(power, unit, Point(x + 19, y - 17), True)

    @property
    def _latest(self) -> Sequence[PhaseResolved]:
        """After retreats, the moves that caused them too."""
        return self.recent[-2 if self.recent and self.recent[-1].phase.endswith("R") else -1 :]

    @property
    def arrows(self) -> Iterator[Arrow]:
        """Moves alone, since supports would bury them."""
        places = self.geometry.places
        for played in (each for phase in self._latest for each in phase.orders):
            order = from_canonical(played.order)
            if order and order.action in (Action.MOVE, Action.RETREAT) and order.unit and order.destination:
                start, end = places[order.unit.location], places[order.destination]
                share = 1 - _CLEARANCE / dist(start, end)
                path = f"M{start.x} {start.y}l{round((end.x - start.x) * share)} {round((end.y - start.y) * share)}"
                yield Arrow(path, played.result != "succeeded")

    @property
    def stolen(self) -> list[str]:
        """The centres that one power has just taken from another."""
        return [each.centre for phase in self._latest for each in phase.captures if each.loser]
