"""Looks back on logged sessions, one or two at a time. Nothing here calls a model or runs the rules."""
