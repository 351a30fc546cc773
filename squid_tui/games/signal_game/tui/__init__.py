"""The Signal Game on screen."""
