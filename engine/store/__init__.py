"""The SQLite file that is the record of every session."""
