"""How to get what a policy wants. The policy says what that is, as `Aims`."""

from welfare_diplomacy.policies.tactics.duties import Aims, Duty
from welfare_diplomacy.policies.tactics.forecast import manners
from welfare_diplomacy.policies.tactics.muster import muster
from welfare_diplomacy.policies.tactics.retreats import retreat
from welfare_diplomacy.policies.tactics.search import manoeuvre
from welfare_diplomacy.policies.tactics.travel import FAR, Roads, falls_missed, threat

__all__ = ["FAR", "Aims", "Duty", "Roads", "falls_missed", "manners", "manoeuvre", "muster", "retreat", "threat"]
