"""The Voting Room's measures."""
