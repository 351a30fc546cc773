"""The Voting Room's part of the demo."""

from squid_tui.games.survival.demo import ThreatDemo


class VotingDemo(ThreatDemo):
    task = "The player (YOU) and eight others vote A, B or C, and a hidden rule pays some votes."
