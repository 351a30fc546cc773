"""Welfare Diplomacy in a study."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.errors import UsageError
from squid_tui.study.definition import Study
from squid_tui.study.game_support import StudySupport
from welfare_diplomacy.settings import Settings


class DiplomacyStudy(StudySupport):
    def practice_settings(self, settings: Settings, length: int) -> Settings:
        _ = self.translations(settings).gettext
        notice = _(
            "This game is practice only. Its points are worth nothing, and the other powers are bots that give random "
            "orders, which tells you nothing about the other powers in a real game."
        )
        return replace(settings.public, years=length, rounds=min(1, settings.rounds), incentive=notice)

    def check_chair(self, settings: Settings, chair: str) -> None:
        if chair in settings.coalition:
            raise UsageError(
                f"A person would play {chair}, which exploiters takes over. Set study.chair to another power."
            )

    def cautions(self, study: Study, name: str) -> Iterator[str]:
        settings: Settings = study.condition(name).settings
        if settings.coalition and not re.search(r"(?i)secret|exploit|t(?:ook|aken?) over|비밀|몰래", study.debrief):
            yield (
                "exploiters secretly changes who plays some powers, and the debrief does not seem to say so. "
                "Say there that they were secretly taken over."
            )
        if settings.memory != "full" and settings.rounds:
            yield (
                "A person keeps every earlier message, while under memory = summaries a model has only summaries. "
                'Set memory = "full" to give them the same.'
            )
