"""Widgets, colours and key handling that every screen shares."""
