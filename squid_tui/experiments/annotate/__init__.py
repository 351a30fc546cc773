"""`annotate`: a model, or the user, labels reasoning and messages by a rubric."""
