"""The round that survival tasks share: a task, then confidence, an offer, the decision to go on, and a risk."""
