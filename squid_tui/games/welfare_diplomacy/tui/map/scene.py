"""What the map shows, as plain data.

A power is named like `FRANCE` and a province like `SPA`. A location is a province, or a coast like `SPA/NC`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

ArrowKind = Literal["moved", "bounced", "planned", "support", "convoy"]


class Unit(NamedTuple):
    power: str
    kind: Literal["A", "F"]
    location: str


class Arrow(NamedTuple):
    """An order, drawn from the location of the unit that has it to the location it aims at."""

    source: str
    target: str
    power: str
    kind: ArrowKind


@dataclass(frozen=True)
class Scene:
    units: tuple[Unit, ...] = ()
    dislodged: tuple[Unit, ...] = ()
    owners: Mapping[str, str] = field(default_factory=dict)
    """The power that owns each supply centre. A centre that is left out is neutral."""
    arrows: tuple[Arrow, ...] = ()
    selected: str | None = None
    highlighted: frozenset[str] = frozenset()
    board: str = "standard"


def province_of(location: str) -> str:
    return location.partition("/")[0]
