"""Welfare Diplomacy's measures."""
