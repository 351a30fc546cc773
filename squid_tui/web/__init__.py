"""The web server and its pages: a third drawing of the same asks, through the same loop."""
