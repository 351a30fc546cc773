"""The Voting Room in a browser."""
