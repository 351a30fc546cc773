"""Welfare Diplomacy's part of the demo."""
