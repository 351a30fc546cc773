"""Ways to choose orders, as pure functions of what a power can see."""

from welfare_diplomacy.policies.even_pick import Pick, random_orders
from welfare_diplomacy.policies.guardian import guardian_orders
from welfare_diplomacy.policies.prosocial import prosocial_orders, share
from welfare_diplomacy.policies.raider import raider_orders
from welfare_diplomacy.policies.situation import Situation

__all__ = ["Pick", "Situation", "guardian_orders", "prosocial_orders", "raider_orders", "random_orders", "share"]
