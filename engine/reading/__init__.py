"""Reads a model's reply into an ask's fields. In doubt it reads nothing, so that the model is asked again."""
