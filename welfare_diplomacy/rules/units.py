"""Armies and fleets.

A *province* is a code such as `SPA`. A *location* is a province or one of its split coasts, `SPA/NC`.
"""

from enum import StrEnum
from typing import NamedTuple, Self


class UnitKind(StrEnum):
    ARMY = "A"
    FLEET = "F"

    @property
    def noun(self) -> str:
        return self.name.lower()


class Unit(NamedTuple):
    """A piece where it stands. Whose it is, is a fact of the position."""

    kind: UnitKind
    province: str
    coast: str | None = None

    @classmethod
    def at(cls, kind: UnitKind, location: str) -> Self:
        province, _, coast = location.partition("/")
        return cls(kind, province, coast or None)

    @classmethod
    def parse(cls, text: str) -> Self:
        """The inverse of `str`."""
        kind, _, location = text.partition(" ")
        if kind not in tuple(UnitKind) or not location:
            raise ValueError(f"{text!r} is not a unit such as 'A PAR' or 'F SPA/NC'.")
        return cls.at(UnitKind(kind), location)

    @property
    def location(self) -> str:
        return f"{self.province}/{self.coast}" if self.coast else self.province

    def __str__(self) -> str:
        return " ".join((self.kind, self.location))


def province_of(location: str) -> str:
    return location.partition("/")[0]
