"""The Signal Game: a signal, four actions, a hidden rule, a risk, and the choice to forfeit."""
