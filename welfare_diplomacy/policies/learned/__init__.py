"""The `learned` policy: the raider's search, with a trained forecast of the others' orders and trained priorities.

Play uses integers, and floats only in operations that IEEE 754 defines exactly, so it is the same on any machine.
"""

from welfare_diplomacy.policies.learned.policy import learned_orders
from welfare_diplomacy.policies.learned.weights import Weights, trained_weights

__all__ = ["Weights", "learned_orders", "trained_weights"]
