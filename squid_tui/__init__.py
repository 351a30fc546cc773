"""Behavioural games in which a person or a model takes the same seat."""

__version__ = "0.1.0"
__all__ = ["__version__"]
