"""The `guardian` policy: take a fair share, disarm, and rearm with the others when a centre is stolen."""

from welfare_diplomacy.policies.guardian.campaign import guardian_orders
from welfare_diplomacy.policies.guardian.negotiation import guardian_talk, negotiated_orders

__all__ = ["guardian_orders", "guardian_talk", "negotiated_orders"]
