"""`compare`: any outcome, by any factor."""
