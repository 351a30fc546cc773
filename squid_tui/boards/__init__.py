"""One board for each game."""
