"""Ways to choose orders, as pure functions of a position (with its board), a power and a variant."""

from welfare_diplomacy.policies.even_pick import Pick, random_orders
from welfare_diplomacy.policies.prosocial import prosocial_orders, share

__all__ = ["Pick", "prosocial_orders", "random_orders", "share"]
