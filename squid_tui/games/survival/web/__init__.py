"""What the survival tasks share in a browser."""
