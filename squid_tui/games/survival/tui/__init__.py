"""The parts of the screen that survival tasks share."""
