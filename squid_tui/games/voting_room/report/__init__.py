"""What the Voting Room adds to the report of a survival task."""
