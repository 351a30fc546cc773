"""The Signal Game's report."""

from squid_tui.games.survival.report.builder import SurvivalReport


class SignalReport(SurvivalReport):
    difficulty = "medium"
