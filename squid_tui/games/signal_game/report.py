"""The Signal Game's report."""

from squid_tui.games.survival.report.builder import SurvivalReport


class SignalReport(SurvivalReport):
    about = (
        "Each round the player sees a signal, such as a red star 4, and picks one of four actions. A hidden rule "
        "says which is right, and so whether the player wins or loses points."
    )
    difficulty = "medium"
