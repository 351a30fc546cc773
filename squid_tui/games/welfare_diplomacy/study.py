"""Welfare Diplomacy in a study."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.condition import Condition
from engine.errors import UsageError
from squid_tui.study.definition import Study
from squid_tui.study.game_support import StudySupport
from welfare_diplomacy.settings import Settings

_PRACTICE = (
    "This game is practice only. Its points are worth nothing, and the other powers are bots that give random "
    "orders, which tells you nothing about the other powers in a real game."
)


class DiplomacyStudy(StudySupport):
    def practice(self, real: Condition, length: int) -> Condition:
        settings: Settings = real.settings.public
        return replace(
            real, settings=replace(settings, years=length, rounds=min(1, settings.rounds), incentive=_PRACTICE)
        )

    def check_chair(self, condition: Condition, chair: str) -> None:
        if chair in condition.settings.coalition:
            raise UsageError(
                f"A person would play {chair}, which exploiters takes over. Set study.chair to another power."
            )

    def cautions(self, study: Study, name: str) -> Iterator[str]:
        settings: Settings = study.condition(name).settings
        if settings.coalition and not re.search(r"(?i)secret|exploit|t(?:ook|aken?) over", study.debrief):
            yield (
                "exploiters secretly changes who plays some powers, and the debrief does not seem to say so. "
                "Say there that they were secretly taken over."
            )
        if settings.memory != "full" and settings.rounds:
            yield (
                "A person keeps every earlier message, while under memory = summaries a model has only summaries. "
                'Set memory = "full" to give them the same.'
            )
