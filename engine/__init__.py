"""Asks, answers, dice, the one loop, seats and the store. It knows no game."""
