"""The Voting Room on screen."""
