"""The `random` policy."""

from collections.abc import Callable

from welfare_diplomacy.rules import Action, Order, PhaseKind, Position, Variant, legal_orders

Pick = Callable[[str, int], int]
"""Draws evenly from range(n) for a key. The key is a province, so the caller adds the phase and power."""


def random_orders(position: Position, power: str, variant: Variant, pick: Pick) -> tuple[Order, ...]:
    """An even pick in each province. Winter may mix builds and disbands; the rules keep the first kind."""
    is_winter = position.phase.kind is PhaseKind.ADJUSTMENT
    orders = []
    for province, choices in legal_orders(position, power, variant).items():
        # Keeping a unit through winter takes no order, so it is one more choice than is listed.
        may_keep = is_winter and choices[0].action is Action.DISBAND
        drawn = pick(province, len(choices) + may_keep)
        if drawn < len(choices):
            orders.append(choices[drawn])
    return tuple(orders)
