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
        # The probe may stay, since the brief gives the form of the rule.
        return replace(unscored(settings, length), probe=settings.probe, incentive=notice)
