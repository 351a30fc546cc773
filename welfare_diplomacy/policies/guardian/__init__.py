"""The `guardian` policy: take a fair share, disarm, and rearm with the others when a centre is stolen."""

from welfare_diplomacy.policies.guardian.campaign import guardian_orders

__all__ = ["guardian_orders"]
