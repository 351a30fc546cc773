"""The Signal Game's part of the demo."""

from squid_tui.games.survival.demo import ThreatDemo


class SignalDemo(ThreatDemo):
    # The Voting Room asks the same question there.
    is_in_tour = False
