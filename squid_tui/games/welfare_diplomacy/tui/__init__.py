"""Welfare Diplomacy on screen."""
