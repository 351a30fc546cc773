"""The screen on which a session is played or watched, and the base classes of a game's board."""
