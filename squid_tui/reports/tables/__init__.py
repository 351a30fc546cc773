"""Brings rows from a store, CSV files or frames into one checked form."""
