"""The Voting Room's part of the demo."""

from squid_tui.games.survival.demo import ThreatDemo


class VotingDemo(ThreatDemo):
    task = "It and eight others vote A, B or C. It must find out that the largest group wins."
