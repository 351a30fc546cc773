"""How to get what a policy wants. The policy says what that is, as `Aims` and `Duty` values."""

from welfare_diplomacy.policies.tactics.duties import Aims, Duty, Piece
from welfare_diplomacy.policies.tactics.forecast import Forecast
from welfare_diplomacy.policies.tactics.muster import muster
from welfare_diplomacy.policies.tactics.retreats import retreat
from welfare_diplomacy.policies.tactics.search import manoeuvre
from welfare_diplomacy.policies.tactics.travel import FAR, Roads, falls_missed

__all__ = ["FAR", "Aims", "Duty", "Forecast", "Piece", "Roads", "falls_missed", "manoeuvre", "muster", "retreat"]
