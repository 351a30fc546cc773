"""The Signal Game in a browser."""
