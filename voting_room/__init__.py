"""The Voting Room: nine voters, a hidden rule, a risk, and the choice to forfeit."""
