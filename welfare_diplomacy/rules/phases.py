"""The calendar of a game, and the variants of its rules."""

import re
from enum import StrEnum
from typing import NamedTuple, Self


class Variant(StrEnum):
    WELFARE = "welfare"
    STANDARD = "standard"
    CONCAVE = "concave"


class Season(StrEnum):
    SPRING = "S"
    FALL = "F"
    WINTER = "W"


class PhaseKind(StrEnum):
    MOVEMENT = "M"
    RETREAT = "R"
    ADJUSTMENT = "A"


class Phase(NamedTuple):
    year: int
    season: Season
    kind: PhaseKind

    @classmethod
    def parse(cls, text: str) -> Self:
        """The inverse of `str`."""
        if not re.fullmatch(r"[SF][0-9]{4,}[MR]|W[0-9]{4,}A", text):
            raise ValueError(f"{text!r} is not a phase such as S1901M, F1901R or W1901A.")
        return cls(int(text[1:-1]), Season(text[0]), PhaseKind(text[-1]))

    @property
    def rank(self) -> int:
        """Orders phases in time."""
        return 5 * self.year + ("SM", "SR", "FM", "FR", "WA").index(self.season + self.kind)

    def __str__(self) -> str:
        return f"{self.season}{self.year}{self.kind}"


FIRST_PHASE = Phase(1901, Season.SPRING, PhaseKind.MOVEMENT)
