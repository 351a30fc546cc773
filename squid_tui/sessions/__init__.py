"""Seating, starting, resuming and forking sessions: what every front end calls."""
