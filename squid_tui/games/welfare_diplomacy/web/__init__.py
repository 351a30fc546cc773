"""Welfare Diplomacy in a browser."""
