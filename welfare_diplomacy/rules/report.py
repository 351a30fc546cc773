"""What happened in a phase."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from welfare_diplomacy.rules.orders import Order
from welfare_diplomacy.rules.phases import Phase
from welfare_diplomacy.rules.units import Unit


class Result(StrEnum):
    SUCCEEDED = "succeeded"
    """For a support or a convoy: it was given, whatever became of the unit it helped."""
    BOUNCED = "bounced"
    SUPPORT_CUT = "support cut"
    VOID = "void"
    """A support or convoy for something that the other unit did not do."""
    CONVOY_FAILED = "convoy failed"
    """The army had no whole chain, or this fleet was dislodged from it."""
    OVERRUN = "overrun"
    """A hold whose unit was dislodged."""


class OrderResult(NamedTuple):
    power: str
    order: Order
    result: Result
    dislodged: bool = False
    implicit: bool = False
    """Supplied for a unit without a legal order: a hold, or in a retreat phase a disband."""


class Rejection(NamedTuple):
    power: str
    text: str
    reason: str


class OrderCount(NamedTuple):
    given: int
    legal: int
    """Legal when read alone, so this includes the unused."""


class RemovalCause(StrEnum):
    NOWHERE_TO_RETREAT = "nowhere to retreat"
    NO_RETREAT_ORDERED = "no retreat ordered"
    RETREAT_BOUNCED = "retreat bounced"
    SURPLUS = "more units than centres"


class Removal(NamedTuple):
    power: str
    unit: Unit
    cause: RemovalCause


class CentreChange(NamedTuple):
    centre: str
    loser: str | None
    """None if nobody owned it."""
    gainer: str


@dataclass(frozen=True)
class Report:
    phase: Phase
    """The phase that was played."""
    results: tuple[OrderResult, ...]
    """The orders that counted: by power, then by province, or in winter as given."""
    illegal: tuple[Rejection, ...]
    unused: tuple[Rejection, ...]
    """Legal orders that did not count: replaced by a later one, or ruled out by earlier winter orders."""
    counts: Mapping[str, OrderCount]
    """For every power."""
    removed: tuple[Removal, ...]
    """Units that left the board without an order to disband."""
    centre_changes: tuple[CentreChange, ...]
    conflicts: int | None
    """Provinces that two or more units tried to enter or keep; None outside a movement phase."""
    welfare_earned: Mapping[str, int] | None
    """For every power; None outside a winter under `welfare`."""
    winner: str | None
    """Under `standard`, who owns more than half of the centres as the fall ends."""
