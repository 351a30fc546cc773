"""Orders, and their canonical spelling."""

from enum import StrEnum
from typing import NamedTuple

from welfare_diplomacy.rules.units import Unit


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
        action, unit, target, destination, via_convoy = self
        words: list[str] = [str(unit), action] if unit else [action]
        if target:
            words.append(f"{target} -" if destination else str(target))
        if destination:
            words.append(destination)
        if via_convoy:
            words.append("VIA")
        return " ".join(words)


WAIVE = Order(Action.WAIVE)


class IllegalOrderError(ValueError):
    """An order is unreadable, ambiguous or against the rules. The message is one sentence for its author."""
