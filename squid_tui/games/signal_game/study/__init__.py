"""The Signal Game in a study."""

from dataclasses import replace

from signal_game.settings import Settings
from squid_tui.games.survival.study import SurvivalStudy, unscored


class SignalStudy(SurvivalStudy):
    def practice_settings(self, settings: Settings, length: int) -> Settings:
        _ = self.translations(settings).gettext
        notice = _(
            "PRACTICE: these points are worth nothing. This rule, these examples and these points tell you nothing "
            "about a real game."
        )
        # The difficulty stays, since the brief gives the form of the rule, and the probe asks for that form.
        return replace(
            unscored(settings, length), difficulty=settings.difficulty, probe=settings.probe, incentive=notice
        )
