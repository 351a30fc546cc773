"""Orders, and their canonical spelling."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from welfare_diplomacy.rules.units import Unit

MAX_ORDER_LENGTH = 200
"""In characters; the longest order in full names takes about half of it."""


class Action(StrEnum):
    """What an order does. The value is its sign in the canonical spelling."""

    HOLD = "H"
    MOVE = "-"
    SUPPORT = "S"
    CONVOY = "C"
    RETREAT = "R"
    DISBAND = "D"
    BUILD = "B"
    WAIVE = "WAIVE"


class Order(NamedTuple):
    action: Action
    unit: Unit | None = None
    """The unit ordered or built; None only in WAIVE."""
    target: Unit | None = None
    """The unit supported or convoyed."""
    destination: str | None = None
    """Where the unit, or else the target, is to go. Only a fleet's own move or retreat names a coast."""
    via_convoy: bool = False

    def __str__(self) -> str:
        return _spell(self)


@lru_cache(maxsize=16384)
def _spell(order: Order) -> str:
    action, unit, target, destination, via_convoy = order
    words: list[str] = [str(unit), action] if unit else [action]
    if target:
        words.append(f"{target} -" if destination else str(target))
    if destination:
        words.append(destination)
    if via_convoy:
        words.append("VIA")
    return " ".join(words)


WAIVE = Order(Action.WAIVE)

_CANONICAL = re.compile(r"([AF] \S+) (?:([HDB])|([-R]) (\S+)( VIA)?|([SC]) ([AF] \S+)(?: - (\S+))?)")


@lru_cache(maxsize=16384)
def from_canonical(text: str) -> Order | None:
    """The inverse of `str`, with nothing checked against a board; None for any other spelling."""
    found = _CANONICAL.fullmatch(text)
    if not found:
        return WAIVE if text == Action.WAIVE else None
    unit, alone, moving, to, via, helping, target, target_to = found.groups()
    action = Action(alone or moving or helping)
    return Order(action, Unit.parse(unit), Unit.parse(target) if target else None, to or target_to, bool(via))


class IllegalOrderError(ValueError):
    """An order is unreadable, ambiguous or against the rules. The message is one sentence for its author."""
