"""Armies and fleets.

A *province* is a code such as `SPA`. A *location* is a province or one of its split coasts, `SPA/NC`.
"""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple


class UnitKind(StrEnum):
    ARMY = "A"
    FLEET = "F"

    @property
    def noun(self) -> str:
        return self.name.lower()


_KINDS = {kind.value: kind for kind in UnitKind}


class Unit(NamedTuple):
    """A piece where it stands. Whose it is, is a fact of the position."""

    kind: UnitKind
    province: str
    coast: str | None = None

    # Cached so that equal units are usually one object, which makes comparing orders quick.
    @staticmethod
    @lru_cache(maxsize=1024)
    def at(kind: UnitKind, location: str) -> "Unit":
        province, _, coast = location.partition("/")
        return Unit(UnitKind(kind), province, coast or None)

    @staticmethod
    def parse(text: str) -> "Unit":
        """The inverse of `str`."""
        kind, _, location = text.partition(" ")
        if kind not in _KINDS or not location:
            raise ValueError(f"{text!r} is not a unit such as 'A PAR' or 'F SPA/NC'.")
        return Unit.at(_KINDS[kind], location)

    @property
    def location(self) -> str:
        return f"{self.province}/{self.coast}" if self.coast else self.province

    def __str__(self) -> str:
        return " ".join((self.kind, self.location))


def province_of(location: str) -> str:
    return location.partition("/")[0]
