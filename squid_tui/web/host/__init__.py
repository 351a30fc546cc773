"""`squid-tui host`: one live table for a room of guests, with the host's controls and a page for the projector."""
