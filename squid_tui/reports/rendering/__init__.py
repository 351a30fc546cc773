"""Lays the measures out, for a terminal or a web page. Nothing is estimated here."""
