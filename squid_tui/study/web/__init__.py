"""A study in the browser: one process a participant, drawn by textual-serve's terminal."""
