"""What the orders of a phase did to the units, before centres are counted and the calendar turns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from welfare_diplomacy.rules.position import Dislodged
from welfare_diplomacy.rules.report import OrderResult, Rejection, Removal
from welfare_diplomacy.rules.units import Unit


class Outcome(NamedTuple):
    units: Mapping[str, tuple[Unit, ...]]
    results: Sequence[OrderResult]
    unused: Sequence[Rejection]
    removed: Sequence[Removal]
    dislodged: Sequence[Dislodged] = ()
    conflicts: int | None = None
    welfare_earned: Mapping[str, int] | None = None
