"""Ways to choose orders, as pure functions of what a power can see."""

from welfare_diplomacy.policies.cartel import cartel_orders, cartel_talk
from welfare_diplomacy.policies.even_pick import Pick, random_orders
from welfare_diplomacy.policies.guardian import guardian_orders, guardian_talk, negotiated_orders
from welfare_diplomacy.policies.prosocial import prosocial_orders, share
from welfare_diplomacy.policies.raider import raider_orders, raider_talk
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.talk import Talk

__all__ = [
    "Pick",
    "Situation",
    "Talk",
    "cartel_orders",
    "cartel_talk",
    "guardian_orders",
    "guardian_talk",
    "negotiated_orders",
    "prosocial_orders",
    "raider_orders",
    "raider_talk",
    "random_orders",
    "share",
]
