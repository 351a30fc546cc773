"""Boards small enough to reason about, the `disarm-K` policy for them, and a search for ways to cheat it."""
