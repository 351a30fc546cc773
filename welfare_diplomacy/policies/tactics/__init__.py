"""How to get what a policy wants. The policy says what that is, as `Aims`."""

from welfare_diplomacy.policies.tactics.duties import Aims, Duty, Tuning
from welfare_diplomacy.policies.tactics.forecast import manners
from welfare_diplomacy.policies.tactics.muster import muster
from welfare_diplomacy.policies.tactics.retreats import retreat
from welfare_diplomacy.policies.tactics.search import manoeuvre
from welfare_diplomacy.policies.tactics.travel import FAR, Roads, falls_missed, threat, threats

__all__ = [
    "FAR",
    "Aims",
    "Duty",
    "Roads",
    "Tuning",
    "falls_missed",
    "manners",
    "manoeuvre",
    "muster",
    "retreat",
    "threat",
    "threats",
]
